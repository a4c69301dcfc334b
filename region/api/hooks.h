#pragma once

// For tests: faults beneath RocksDB, and named points at which to pause, fail or crash.

#include <filesystem>
#include <functional>

#include "region/base/steps.h"
#include "regiondb/store.h"

namespace rocksdb {
class Env;
}

namespace regiondb::region {

struct Hooks {
  /// Must outlive the store.
  rocksdb::Env* env = nullptr;
  /// Called on the thread that got there. An Exception from it is an error in that step.
  std::function<void(Step)> on_step{};
  /// Called once the background threads have been told to stop, and before they are waited for.
  std::function<void()> on_closing{};
};

Result<Store> open_with_hooks(const std::filesystem::path& directory, StoreOptions options,
                              Hooks hooks);

}  // namespace regiondb::region

#pragma once

// For tests: faults beneath RocksDB, and named points at which to pause, fail or crash.

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

#include "regiondb/store.h"

namespace rocksdb {
class Env;
}

namespace regiondb::region {

enum class Step : std::uint8_t {
  // Of a split, a merge, or one part of an index build.
  intended,
  captured,
  built,
  ingested,
  caught_up,
  switching,  ///< The gate is closed.
  switched,
  // Of a build: all entries are there, and uniqueness is yet to be checked.
  filled,
  // Of a bulk load.
  load_sorted,
  load_ingested,  ///< The gate is closed.
  // Of a write, which holds its locks.
  committing,
  committed,  ///< Pause or crash only.
};

inline constexpr std::array rewrite_steps = {Step::intended, Step::captured,  Step::built,
                                             Step::ingested, Step::caught_up, Step::switching,
                                             Step::switched};

struct Hooks {
  /// Must outlive the store.
  rocksdb::Env* env = nullptr;
  /// Called on the thread that got there. An Exception from it is an error in that step.
  std::function<void(Step)> on_step{};
};

Result<Store> open_with_hooks(const std::filesystem::path& directory, StoreOptions options,
                              Hooks hooks);

}  // namespace regiondb::region

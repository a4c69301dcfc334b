#pragma once

#include <functional>
#include <span>

#include "engine/storage/storage.h"

namespace regiondb::region {

/// How the lower parts tell the background threads that there may be work. No call waits or fails.
struct Upkeep {
  /// Regions have grown or shrunk, and filters have filled.
  std::function<void()> after_write{};
  /// There may also be an index to build.
  std::function<void()> after_definition{};
  std::function<void(std::span<const engine::KeyRange>)> after_erasure{};
};

}  // namespace regiondb::region

#pragma once

// Named points at which a test can pause, fail or crash.

#include <array>
#include <cstdint>
#include <functional>

#include "region/base/lock_order.h"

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

struct Steps {
  std::function<void(Step)> on_step{};
  std::function<void()> on_closing{};

  void reach(Step step) const {
    const LockOrder::Aside aside;
    if (on_step) on_step(step);
  }
};

}  // namespace regiondb::region

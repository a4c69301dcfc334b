#pragma once

#include <algorithm>
#include <atomic>
#include <functional>

#include "engine/mutex.h"
#include "engine/storage/storage.h"
#include "regiondb/value.h"

namespace regiondb::region {

/// The time by which rows are stamped and expire. It never goes back: where its source does, it
/// stands still. Any thread may use it.
class StoreClock {
 public:
  using Source = std::function<Timestamp()>;

  /// A source is not followed past this, which leaves room for ticks.
  static constexpr Timestamp end = Date(std::chrono::year(9999) / 1 / 1);

  /// The default source is the system's clock.
  StoreClock(engine::Storage& storage, Source source);

  Timestamp now() { return advance_to(std::min(source_(), end)); }
  /// Later than any time given so far.
  Timestamp tick();
  /// Returns that time, or a later one that has been given.
  Timestamp advance_to(Timestamp time);

  /// Call it before writing anything that format 1 lacks. It marks the store as format 2, and
  /// stores a time ahead of all given so far, for the next open to start from.
  void prepare_write();
  /// For a store that is closing, so that the next open does not start ahead.
  void save();

 private:
  void store(Timestamp time) REQUIRES(mutex_);

  engine::Storage& storage_;
  Source source_;
  engine::Mutex mutex_;
  /// At the epoch while the store has format 1. Processes that share a store keep no time in it.
  std::atomic<Timestamp> stored_;
  std::atomic<Timestamp> latest_;
};

}  // namespace regiondb::region

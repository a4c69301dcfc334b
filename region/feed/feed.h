#pragma once

// Gives the feed its order.
//
// A batch takes its number and is written under one mutex, so a later number is never visible, or
// in the log, before an earlier one: a writer that stalls cannot be skipped. The log is synced
// after the mutex is released, and one sync serves all who wait for it.
//
// Invariants:
//  1. A change and its record are in one storage batch.
//  2. Every snapshot, and the store after any crash, has the batches after `trimmed` up to `last`.
//  3. No position leaves the store before it is durable. So a position never has two meanings.
//  4. A follower's feed grows only by `apply`, and so is its leader's, batch for batch.

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>

#include "engine/mutex.h"
#include "region/base/upkeep.h"
#include "region/feed/record.h"
#include "region/feed/stored_feed.h"

namespace regiondb::region {

/// A follower's right to change a table that has a feed: the position of the leader's batch that
/// the change repeats. Empty for a change of the store's own.
using Mandate = std::optional<FeedPosition>;

/// Any thread may use it.
class Feed {
 public:
  /// All three must outlive it.
  Feed(const StoreOptions& options, Storage& storage, const Upkeep& upkeep);

  /// Fails on a cluster.
  void check_available() const;

  /// Adds the record to `batch`, and calls `write`, which must write that. Call it inside the
  /// tables' gates. Returns the batch's sequence number.
  std::uint64_t append(const FeedRecord& record, const Mandate& mandate, Storage::Batch& batch,
                       const std::function<void()>& write);
  void make_durable(std::uint64_t sequence);
  /// The last batch that is known to be durable.
  [[nodiscard]] std::uint64_t durable() const { return durable_; }

  [[nodiscard]] FeedState state() const;
  /// Returns once the feed has moved on from `position`, or at the latest after `wait`.
  void wait_past(const FeedPosition& position, std::chrono::milliseconds wait,
                 const std::stop_token& stop) const;

  void trim(const FeedPosition& position);
  void promote();
  /// Unless the store already has the leader's batch at `position`, calls `repeat_change`. That
  /// must make the same change, by the ordinary ways, with that position for its mandate.
  bool follow(const FeedPosition& position, const std::function<void()>& repeat_change);

 private:
  /// False if the store has that batch.
  [[nodiscard]] bool is_next(const FeedPosition& position) const REQUIRES(mutex_);
  /// Erases the oldest batches: the fewest that end at a mark that is `enough`, or else all.
  void erase_oldest(FeedState& next, Storage::Batch& batch,
                    const std::function<bool(const FeedMark&)>& enough) const REQUIRES(mutex_);
  /// Has `write` write the batch, with what is needed to make `next` the state.
  void commit(const FeedState& next, Storage::Batch& batch, const std::function<void()>& write)
      REQUIRES(mutex_);
  void commit(const FeedState& next, Storage::Batch& batch) REQUIRES(mutex_);

  const StoreOptions& options_;
  Storage& storage_;
  const Upkeep& upkeep_;
  /// Held throughout `follow`, and so taken before any gate.
  std::mutex follow_mutex_;
  std::mutex sync_mutex_;
  std::atomic<std::uint64_t> durable_;

  mutable engine::Mutex mutex_;
  mutable std::condition_variable_any moved_;
  FeedState state_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::region

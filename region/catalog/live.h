#pragma once

// What goes with a table, a region or an index while the store is open, and changes in place.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <forward_list>
#include <mutex>
#include <string>
#include <utility>

#include "region/base/locks.h"
#include "region/catalog/commit_listener.h"
#include "regiondb/value.h"

namespace regiondb::region {

/// Writers keep `bytes` up to date. A blind write or a crash can put it off, so the size policy
/// measures before it acts.
struct RegionLoad {
  std::atomic<std::int64_t> bytes;
  std::atomic<std::int64_t> saved_bytes;
  /// When the policy last measured it and left it whole.
  std::atomic<std::uint64_t> measured_bytes;
  /// What writers have added since then, or since the region was made.
  std::atomic<std::int64_t> grown_bytes;
  std::atomic<std::uint64_t> writes;
  /// None of its rows expires before this, once their writers have left the gate.
  std::atomic<Timestamp> first_deadline = Timestamp::min();

  void note_deadline(Timestamp deadline) {
    Timestamp first = first_deadline;
    while (deadline < first && !first_deadline.compare_exchange_weak(first, deadline)) {
    }
  }

  void note_left_whole(std::uint64_t measured) {
    measured_bytes = measured;
    grown_bytes = 0;
  }
};

struct IndexActivity {
  std::atomic<std::uint64_t> scans;
  std::atomic<std::uint64_t> entries_written;
  std::atomic<std::uint64_t> bytes_written;
  std::atomic<double> build_progress;
  /// Some thread has taken on its build.
  std::atomic<bool> claimed;
  /// Since its range filter was last made, a scan has gained from one, or would have.
  std::atomic<bool> wants_range_filter;
  /// When there was last no room for one.
  std::atomic<std::chrono::steady_clock::time_point> range_filter_refused;
};

/// Holds the time still for a table's readers, from the first that meets it.
class ExpiryPause {
 public:
  Timestamp limit(Timestamp time) {
    if (has_ended_) return time;
    Timestamp first = Timestamp::max();
    return first_.compare_exchange_strong(first, time) ? time : std::min(first, time);
  }
  void end() { has_ended_ = true; }

 private:
  std::atomic<bool> has_ended_;
  std::atomic<Timestamp> first_ = Timestamp::max();
};

/// What stays the same object through all of a table's states.
struct TableLocks {
  TableLocks(std::uint64_t id, const std::string& name) : id(id) { rename(name); }

  [[nodiscard]] const std::string& name() const { return *name_; }
  /// Only the catalog calls it, under its lock.
  void rename(const std::string& name) {
    if (names_.empty() || names_.front() != name) name_ = &names_.emplace_front(name);
  }

  const std::uint64_t id;
  Gate gate;
  Turns turns;
  /// Held by a sweep and by a change of the Retention, and so taken before the gate.
  std::mutex sweeping;
  /// In a follower, the time of the last batch that it has applied to the table since the open.
  std::atomic<Timestamp> leaders_time;
  /// How long each writer waits at the gate, so that a rewrite can catch up.
  std::atomic<std::chrono::microseconds> throttle;
  /// Of the rewrite under way. It changes only while the gate is closed.
  CommitListener* listener = nullptr;

 private:
  /// Earlier ones stay, as handles have given out references to them.
  std::forward_list<std::string> names_;
  std::atomic<const std::string*> name_;
};

}  // namespace regiondb::region

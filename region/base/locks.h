#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "engine/mutex.h"
#include "region/base/job.h"

namespace regiondb::region {

/// Writers share it, and whoever changes the table's state closes it. Use it with std::shared_lock
/// and std::scoped_lock.
class Gate {
 public:
  void lock_shared() {
    LockOrder::take(Rank::gate);
    const std::scoped_lock in_line(turnstile_);
    gate_.lock_shared();
  }
  void unlock_shared() {
    gate_.unlock_shared();
    LockOrder::release(Rank::gate);
  }
  void lock() {
    LockOrder::take(Rank::gate);
    const std::scoped_lock in_line(turnstile_);
    gate_.lock();
  }
  void unlock() {
    gate_.unlock();
    LockOrder::release(Rank::gate);
  }

 private:
  // One who waits to close holds this, and so goes first. A shared_mutex alone would starve it.
  std::mutex turnstile_;
  std::shared_mutex gate_;
};

/// A table runs one rewrite at a time, in the order asked.
class Turns {
 public:
  class Turn {
   public:
    /// Waits, unless the job is cancelled.
    Turn(Turns& turns, const Job& job);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

   private:
    LockOrder::Place place_{Rank::turn};
    Turns& turns_;
  };

 private:
  engine::Mutex mutex_;
  std::condition_variable_any changed_;
  std::list<const Turn*> line_ GUARDED_BY(mutex_);
};

/// Locks chosen by hash. A stripe is one bit, so there can be enough that large batches seldom
/// meet.
class Stripes {
 public:
  class Held {
   public:
    Held(Stripes& stripes, std::vector<std::uint64_t> hashes);
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held();

   private:
    LockOrder::Place place_;
    Stripes& stripes_;
    std::vector<std::uint64_t> numbers_;
  };

  explicit Stripes(Rank rank) : rank_(rank) {}

 private:
  static constexpr std::size_t count = std::size_t{1} << 20;

  const Rank rank_;
  engine::Mutex mutex_;
  std::condition_variable_any released_;
  std::vector<bool> taken_ GUARDED_BY(mutex_) = std::vector<bool>(count);
};

}  // namespace regiondb::region

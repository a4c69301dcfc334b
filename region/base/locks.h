#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "engine/mutex.h"
#include "engine/storage/storage.h"
#include "region/base/job.h"

namespace regiondb::region {

/// On a cluster, the side of a gate or a turn that keeps other processes out. Only the holder of
/// this process's side uses it.
class OuterLock {
 public:
  virtual ~OuterLock() = default;
  virtual void lock(const std::stop_token& stop) = 0;
  virtual void unlock() noexcept = 0;
  /// Fails with `conflict` if the lock has been taken from its holder, who was paused.
  virtual void confirm() = 0;
  /// Writes the batch, or fails so.
  virtual void write(engine::Storage::Batch& batch) = 0;
};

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
    {
      const std::scoped_lock in_line(turnstile_);
      gate_.lock();
    }
    if (outer) lock_outer();
  }
  void unlock() {
    if (outer) outer->unlock();
    open();
  }

  std::unique_ptr<OuterLock> outer;

 private:
  void lock_outer();
  void open() {
    gate_.unlock();
    LockOrder::release(Rank::gate);
  }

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

  /// For whoever has the turn. On a cluster it can be lost, and the positions of regions in a state
  /// that was read before this mean nothing unless it passes.
  void confirm() const {
    if (outer) outer->confirm();
  }
  /// Writes a batch, unsynced, unless the turn has been lost.
  void write(engine::Storage& storage, engine::Storage::Batch& batch) const;

  std::unique_ptr<OuterLock> outer;

 private:
  void wait_in_line(const Turn& turn, const Job& job);
  void leave_line();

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

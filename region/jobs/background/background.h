#pragma once

#include <map>
#include <span>
#include <vector>

#include "engine/storage/storage.h"
#include "region/jobs/background/worker.h"
#include "region/jobs/retention/sweep.h"
#include "region/jobs/workshop.h"

namespace regiondb::region {

/// A store's own threads: one each for ASYNC builds, sweeps, the size policy, filters and disk
/// space.
class Background {
 public:
  explicit Background(const Workshop& shop);

  /// Call it once the store has recovered.
  void allow_sweeps() { may_sweep_ = true; }
  void wake_all();
  /// Regions have grown or shrunk, filters have filled, and keys have died.
  void wake_after_write() {
    size_policy_.wake();
    filters_.wake();
    reclaimer_.wake();
  }
  void wake_filters() { filters_.wake(); }
  /// The ranges have been erased.
  void reclaim(std::span<const engine::KeyRange> ranges) noexcept;

  /// As the Store's functions `wait_for_background_work` and `settle`.
  void wait(const Job& job);
  void settle(const Job& job);
  void stop();

 private:
  void patrol();
  void reclaim_erased(const Job& job);

  const Workshop& shop_;
  engine::Mutex mutex_;
  std::vector<engine::KeyRange> erased_ GUARDED_BY(mutex_);
  std::map<Family, std::size_t> small_ranges_left_;
  std::atomic<bool> may_sweep_;
  Sweeper sweeps_{shop_};
  Worker reclaimer_;
  Worker filters_;
  Worker size_policy_;
  Worker builder_;
  Worker sweeper_;
};

}  // namespace regiondb::region

#pragma once

#include <mutex>
#include <utility>

#include "cli/simulate/record.h"
#include "regiondb/options.h"

namespace regiondb::cli::simulate {

/// Hears of splits and merges from the store's threads.
class RewriteCounter {
 public:
  void hear(const Event& event) {
    if (event.error || event.kind == Event::Kind::build) return;
    const std::scoped_lock lock(mutex_);
    Histogram& durations = event.kind == Event::Kind::split ? rewrites_.splits : rewrites_.merges;
    for (std::size_t made = 0; made < event.boundaries.size(); ++made)
      durations.add(event.duration);
  }

  /// Those since the last call.
  Rewrites take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(rewrites_, {});
  }

 private:
  std::mutex mutex_;
  Rewrites rewrites_;
};

}  // namespace regiondb::cli::simulate

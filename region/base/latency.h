#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "regiondb/reports.h"

namespace regiondb::region {

using Clock = std::chrono::steady_clock;

/// A histogram of durations, with eight buckets to each power of two. Any thread may use it.
class LatencyMeter {
 public:
  void record_since(Clock::time_point start);
  [[nodiscard]] Latency summary() const;

 private:
  std::array<std::atomic<std::uint64_t>, 512> counts_;
};

}  // namespace regiondb::region

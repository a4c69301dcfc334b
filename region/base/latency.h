#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "region/base/per_thread.h"
#include "regiondb/reports.h"

namespace regiondb::region {

using Clock = std::chrono::steady_clock;

/// A histogram of durations, with eight buckets to each power of two. Any thread may use it.
class LatencyMeter {
 public:
  void record_since(Clock::time_point start);
  [[nodiscard]] Latency summary() const;

 private:
  static constexpr std::size_t buckets = 512;
  PerThread<std::array<std::atomic<std::uint64_t>, buckets>> counts_;
};

}  // namespace regiondb::region

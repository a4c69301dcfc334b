#include "region/base/latency.h"

#include <bit>

namespace regiondb::region {

void LatencyMeter::record_since(Clock::time_point start) {
  const auto time = std::chrono::nanoseconds(Clock::now() - start).count();
  const std::uint64_t nanoseconds = static_cast<std::uint64_t>(time) + 8;
  const auto shift = static_cast<unsigned>(std::bit_width(nanoseconds)) - 4;
  counts_.mine()[8 * std::size_t{shift} + ((nanoseconds >> shift) & 7)].fetch_add(
      1, std::memory_order_relaxed);
}

Latency LatencyMeter::summary() const {
  Latency latency;
  std::array<std::uint64_t, buckets> counts{};
  counts_.for_each([&](const auto& more) {
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) counts[bucket] += more[bucket];
  });
  for (const std::uint64_t count : counts) latency.count += count;
  if (latency.count == 0) return latency;

  const auto percentile = [&](std::uint64_t thousandths) {
    const std::uint64_t rank = (latency.count * thousandths + 999) / 1000;
    std::size_t bucket = 0;
    for (std::uint64_t seen = counts[0]; seen < rank; seen += counts[bucket]) ++bucket;
    const std::uint64_t middle = ((17 + 2 * (bucket % 8)) << (bucket / 8)) / 2;
    return std::chrono::nanoseconds(middle - 8);
  };
  latency.p50 = percentile(500);
  latency.p99 = percentile(990);
  latency.p999 = percentile(999);
  latency.max = percentile(1000);
  return latency;
}

}  // namespace regiondb::region

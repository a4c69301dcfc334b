#pragma once

#include <atomic>
#include <cstdint>

#include "region/base/latency.h"

namespace regiondb::region {

/// What `Store::statistics` reports of the store's own work.
struct Meters {
  std::atomic<std::uint64_t> rows_written;
  std::atomic<std::uint64_t> row_bytes_written;
  std::atomic<std::uint64_t> entries_written;
  std::atomic<std::uint64_t> splits;
  std::atomic<std::uint64_t> merges;
  std::atomic<std::uint64_t> rows_swept;
  LatencyMeter writes;
  LatencyMeter gets;
  LatencyMeter scans;
};

}  // namespace regiondb::region

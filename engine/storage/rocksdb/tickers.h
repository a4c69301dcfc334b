#pragma once

#include <rocksdb/statistics.h>

#include <atomic>
#include <cstdint>

namespace regiondb::engine {

/// The few of RocksDB's counts that a store reports. Its own class keeps hundreds, and asks for the
/// processor's number at each of the dozens that a get or a write adds to.
class Tickers final : public rocksdb::Statistics {
 public:
  Tickers() { set_stats_level(rocksdb::StatsLevel::kExceptHistogramOrTimers); }

  void recordTick(std::uint32_t ticker, std::uint64_t count) override {
    if (ticker == rocksdb::BLOCK_CACHE_DATA_HIT) block_hits += count;
    if (ticker == rocksdb::BLOCK_CACHE_DATA_MISS) block_misses += count;
    if (ticker == rocksdb::STALL_MICROS) stalled_microseconds += count;
  }

  // RocksDB itself needs none of these.
  std::uint64_t getTickerCount(std::uint32_t /*ticker*/) const override { return 0; }
  std::uint64_t getAndResetTickerCount(std::uint32_t /*ticker*/) override { return 0; }
  void setTickerCount(std::uint32_t /*ticker*/, std::uint64_t /*count*/) override {}
  void histogramData(std::uint32_t /*type*/, rocksdb::HistogramData* /*data*/) const override {}
  void recordInHistogram(std::uint32_t /*type*/, std::uint64_t /*value*/) override {}
  bool HistEnabledForType(std::uint32_t /*type*/) const override { return false; }

  /// Apart from the base, which every call reads.
  alignas(64) std::atomic<std::uint64_t> block_hits;
  std::atomic<std::uint64_t> block_misses;
  std::atomic<std::uint64_t> stalled_microseconds;
};

}  // namespace regiondb::engine

#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "regiondb/value.h"

// What a store tells about itself. Later releases may add fields at the end of each struct.

namespace regiondb {

struct RegionInfo {
  std::uint64_t id = 0;
  /// Leading key parts. The first region's start and the last one's end are empty.
  Key start{};
  Key end{};
  /// About how many bytes its rows have before compression: what `max_region_bytes` limits.
  std::uint64_t row_bytes = 0;
  /// The size policy made its start boundary, and so may remove it.
  bool automatic = false;
  /// Rows changed since the store was opened or the region made.
  std::uint64_t writes = 0;
};

/// What an index costs and earns. The counts run from the opening of the store.
struct IndexStatistics {
  std::string name{};
  /// RocksDB's estimate, on disk and in write buffers.
  std::uint64_t stored_bytes = 0;
  /// From 0 to 1.
  double build_progress = 0;
  std::uint64_t scans = 0;
  /// Entries put or deleted by writes, and the bytes of those and of loads, builds and rewrites.
  std::uint64_t entries_written = 0;
  std::uint64_t bytes_written = 0;
};

/// Percentiles are within a tenth of their true value.
struct Latency {
  std::uint64_t count = 0;
  std::chrono::nanoseconds p50{};
  std::chrono::nanoseconds p99{};
  std::chrono::nanoseconds p999{};
  std::chrono::nanoseconds max{};
};

/// Bytes written to files, by cause.
struct DiskBytes {
  std::uint64_t log = 0;
  std::uint64_t flush = 0;
  std::uint64_t compaction = 0;
  /// What splits, merges, builds and bulk loads add: their files, or if small their part of the
  /// log.
  std::uint64_t ingestion = 0;

  [[nodiscard]] std::uint64_t total() const { return log + flush + compaction + ingestion; }
};

/// Counted from the opening of the store.
struct Statistics {
  /// Rows put or deleted, and the bytes of their keys and packed values.
  std::uint64_t rows_written = 0;
  std::uint64_t row_bytes_written = 0;
  /// Index entries put or deleted by those writes.
  std::uint64_t entries_written = 0;

  DiskBytes rows{};
  DiskBytes entries{};
  /// The feed and the catalog.
  DiskBytes other{};
  /// Temporary files of sorts and rewrites.
  std::uint64_t spilled_bytes = 0;

  std::uint64_t cache_hits = 0;
  std::uint64_t cache_misses = 0;
  /// How long RocksDB held writers back.
  std::chrono::nanoseconds stalled{};
  /// Memory now held by region filters.
  std::uint64_t filter_bytes = 0;
  std::uint64_t splits = 0;
  std::uint64_t merges = 0;

  /// Of a batch; of a get; and of a scan, up to its first row.
  Latency writes{};
  Latency gets{};
  Latency scans{};
  /// Expired rows that sweeps have removed.
  std::uint64_t rows_swept = 0;

  [[nodiscard]] std::uint64_t disk_bytes() const {
    return rows.total() + entries.total() + other.total() + spilled_bytes;
  }
  /// Bytes written to files for each byte of row; 0 before any write.
  [[nodiscard]] double write_amplification() const {
    if (row_bytes_written == 0) return 0;
    return static_cast<double>(disk_bytes()) / static_cast<double>(row_bytes_written);
  }
};

/// A key as RocksDB holds it.
struct StoredKey {
  struct Part {
    /// Such as "table", "region start", "index", or a column's name.
    std::string name{};
    Bytes bytes{};
    std::string meaning{};
  };

  /// The column family: "rows", "local_index" or "global_index".
  std::string family{};
  /// Together they are the whole key.
  std::vector<Part> parts{};
  Bytes value{};
};

struct VerifyReport {
  std::uint64_t tables = 0;
  std::uint64_t rows = 0;
  std::uint64_t entries = 0;
  std::uint64_t problem_count = 0;
  /// The first hundred problems, each naming its table, index and row.
  std::vector<std::string> problems{};
  /// With `repair`: what was done, and the problems that a second check still found.
  std::vector<std::string> repairs{};
  std::uint64_t problems_left = 0;

  /// Every invariant holds, after any repair.
  [[nodiscard]] bool sound() const { return problems_left == 0; }
};

struct LoadReport {
  /// Distinct keys stored.
  std::uint64_t rows = 0;
  /// Rows that a later one with the same key replaced.
  std::uint64_t repeated_keys = 0;
  /// Loaded as sorted files in one atomic step, and not in batches.
  bool ingested = false;
};

}  // namespace regiondb

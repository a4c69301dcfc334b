#pragma once

// What reads have learned, kept above RocksDB and exact at every snapshot that it serves:
//
//   rows      by their keys
//   entries   in runs, for the two families of indexes
//   gaps      ranges that hold only deleted keys, which a cursor would otherwise step over
//
// Rows and entries live in the memory that the write buffers leave idle.

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/storage/rocksdb/cache/range_cache.h"
#include "engine/storage/rocksdb/cache/row_cache.h"

namespace regiondb::engine {

/// Any thread may use it.
class ReadCaches {
 public:
  /// `idle_bytes` is what the write buffers leave just now, and `latest` the latest sequence.
  ReadCaches(std::uint64_t most_bytes, std::function<std::uint64_t()> idle_bytes,
             std::function<Sequence()> latest);

  /// Whatever changes keys in RocksDB must do so within `write`, and advance the sequence last. In
  /// `ranges` anything may change.
  void while_writing(std::span<const KeyEdit> keys, std::span<const KeyRange> ranges,
                     const std::function<void()>& write);

  bool find_row(std::string_view key, Sequence at, std::string& value) {
    return rows_.find(key, at, value);
  }
  void add_row(std::string_view key, std::string_view value, Sequence read_at);
  /// Both are null for a family that has none.
  [[nodiscard]] const RangeCache* entries(Family family) const;
  [[nodiscard]] const RangeCache* gaps(Family family) const;
  void add_entries(Family family, KnownRange run);
  void add_gap(KeyRange range, bool reverse, Sequence read_at);

  /// Reading a run costs several plain seeks, and is wasted if writes or eviction soon take it. So
  /// runs are paid for by hits, and a little by misses. Returns whether this miss may read one.
  bool note_entry_miss();
  void note_entry_hit();

  [[nodiscard]] std::uint64_t hits() const { return rows_.hits() + entry_hits_; }

 private:
  [[nodiscard]] std::uint64_t budget() const;
  [[nodiscard]] std::uint64_t limit_of(const RangeCache& entries) const;
  void keep_budget();
  void earn(std::int64_t credit);

  const std::uint64_t most_bytes_;
  const std::function<std::uint64_t()> idle_bytes_;
  const std::function<Sequence()> latest_;
  WriteLog log_;
  RowCache rows_;
  std::array<RangeCache, 2> entries_{{{Family::local_index, log_}, {Family::global_index, log_}}};
  std::array<RangeCache, 3> gaps_{
      {{Family::local_index, log_}, {Family::global_index, log_}, {Family::rows, log_}}};
  std::atomic<std::int64_t> credit_;
  std::atomic<std::uint64_t> entry_hits_;
};

}  // namespace regiondb::engine

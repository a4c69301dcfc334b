#pragma once

// The latest values of rows that have been read.
//
// A write takes its rows out before it reaches RocksDB, so what is here is the latest, and has been
// since the sequence stored with it. A reader may bring a row in only if no write to it is under
// way or has ended since its read. That is told by stripes of keys, so it errs towards refusing.

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "engine/mutex.h"
#include "engine/storage/rocksdb/cache/row_ring.h"

namespace regiondb::engine {

/// Any thread may use it.
class RowCache {
 public:
  /// What `end_write` needs to know of `begin_write`.
  struct Writing {
    std::uint64_t hash;
    std::uint64_t writes_ended;
    /// Where the row was held, or 0.
    RowRing::Slot slot;
  };

  /// It holds nothing until it is given a limit, which will not be above `most_bytes`.
  explicit RowCache(std::uint64_t most_bytes);

  bool find(std::string_view key, Sequence at, std::string& value);
  void add(std::string_view key, std::string_view value, Sequence read_at);

  Writing begin_write(std::string_view key);
  /// A row that was held is held again, if `edit` is given and known to be the latest.
  void end_write(const Writing& writing, const KeyEdit* edit, Sequence now) noexcept;
  void begin_writing_all();
  void end_writing_all(Sequence now);

  void set_limit(std::uint64_t bytes);
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t hits() const;

 private:
  static constexpr std::size_t shard_count = 16;

  struct Stripe {
    std::uint64_t writers = 0;
    std::uint64_t writes_ended = 0;
    Sequence last_write = 0;

    void end_write(Sequence now);
  };

  struct alignas(64) Shard {
    explicit Shard(std::size_t segment_bytes) : rows(segment_bytes) {}
    Stripe& stripe_of(std::uint64_t hash) REQUIRES(mutex) {
      return stripes[hash / shard_count % stripes.size()];
    }

    mutable Mutex mutex;
    RowRing rows GUARDED_BY(mutex);
    std::uint64_t hits GUARDED_BY(mutex) = 0;
    std::array<Stripe, 64> stripes GUARDED_BY(mutex);
  };

  Shard& shard_of(std::uint64_t hash) { return shards_[hash % shard_count]; }
  void hold(Shard& shard, std::uint64_t hash, const RowRing::Held& row) noexcept
      REQUIRES(shard.mutex);
  void shrink(Shard& shard, std::uint64_t bytes) REQUIRES(shard.mutex);

  std::deque<Shard> shards_;
  std::atomic<std::uint64_t> limit_;
  std::atomic<std::uint64_t> bytes_;
};

}  // namespace regiondb::engine

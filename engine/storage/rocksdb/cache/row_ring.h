#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/storage/rocksdb/cache/edit.h"

namespace regiondb::engine {

/// Rows by their keys, appended to segments of memory of which the oldest goes first. So a row
/// costs no allocation, and an eviction no work. One thread at a time may use it.
class RowRing {
 public:
  /// Its views last until the next `add` or `shrink_to`.
  struct Held {
    std::string_view key;
    std::string_view value;
    Sequence since;
    /// It is among the next to go.
    bool is_old = false;
  };

  /// A row's position among all bytes ever appended, above 8 bits of its hash. A position before
  /// `tail_` is a free slot, and so is 0.
  using Slot = std::uint64_t;

  /// A power of two. A `hash` below is `hash_bytes(key)`.
  explicit RowRing(std::size_t segment_bytes) : segment_bytes_(segment_bytes) {}

  [[nodiscard]] std::optional<Held> find(std::uint64_t hash, std::string_view key) const;
  /// Replaces any row of that key. It may decline, or drop other rows.
  void add(std::uint64_t hash, const Held& row, std::uint64_t most_bytes);
  /// Returns the slot that it had, or 0.
  Slot remove(std::uint64_t hash, std::string_view key);
  /// Puts a row where `remove` took its older value from. False if that room is gone or too small.
  bool put_back(std::uint64_t hash, Slot slot, const Held& row);
  void shrink_to(std::uint64_t most_bytes);
  [[nodiscard]] std::uint64_t bytes() const {
    return segments_.size() * segment_bytes_ + buckets_.size() * sizeof(Bucket);
  }

 private:
  struct alignas(64) Bucket {
    std::array<Slot, 8> slots{};
  };

  [[nodiscard]] std::size_t bucket_of(std::uint64_t hash) const;
  [[nodiscard]] std::optional<std::size_t> place_of(std::uint64_t hash, std::string_view key) const;

  [[nodiscard]] Held row_in(Slot slot) const;
  void store(std::uint64_t hash, std::uint64_t position, const Held& row);
  void index(std::uint64_t hash, Slot slot);
  bool add_segment(std::uint64_t most_bytes);
  void grow_index();

  struct Segment {
    std::vector<char> bytes;
    std::size_t rows = 0;
  };

  std::size_t segment_bytes_;
  std::deque<Segment> segments_;
  std::vector<Bucket> buckets_;
  std::uint64_t tail_ = segment_bytes_;
  std::uint64_t head_ = segment_bytes_;
  /// In the segments, removed ones too.
  std::size_t rows_ = 0;
  bool is_full_ = false;
};

}  // namespace regiondb::engine

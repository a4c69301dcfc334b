#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "engine/mutex.h"

namespace regiondb::index {

/// A quarter of a cache line.
struct alignas(16) FilterBlock {
  std::array<std::atomic<std::uint64_t>, 2> words;
};

/// Where the blocks of one filter lie.
struct FilterBlocks {
  FilterBlock* first = nullptr;
  std::uint32_t count = 0;
  std::uint32_t stride = 0;

  FilterBlock& operator[](std::size_t position) const { return first[position * stride]; }
};

/// The memory that a store's filters share. It outlives them. Any thread may use it.
///
/// A lookup reads the same block of each region's filter. So the filters of one index and one size
/// are interleaved on shelves, where those blocks are neighbours: with 256 regions, that is three
/// times as quick to read as blocks on 256 pages.
class FilterMemory {
 public:
  explicit FilterMemory(std::uint64_t limit_bytes) : limit_bytes_(limit_bytes) {}

  /// Empty blocks, until the last pointer to them goes; null if there is no room.
  std::shared_ptr<const FilterBlocks> take(std::uint64_t index_id, std::uint64_t block_count);
  [[nodiscard]] bool has_room(std::uint64_t index_id, std::uint64_t block_count) const;
  /// For a range filter: that much counts as used until the last pointer goes; null if there is no
  /// room. A quarter is kept for the filters on shelves.
  std::shared_ptr<const void> reserve(std::uint64_t bytes);
  [[nodiscard]] bool can_reserve(std::uint64_t bytes) const;
  /// With the free places on shelves.
  [[nodiscard]] std::uint64_t used_bytes() const { return used_bytes_; }

 private:
  struct Shelf {
    std::uint32_t width;
    std::vector<FilterBlock> blocks;
    std::vector<std::uint32_t> free_places;
  };
  /// By index id and blocks in a filter.
  using Shelves = std::multimap<std::pair<std::uint64_t, std::uint64_t>, Shelf>;

  [[nodiscard]] std::uint64_t unused_blocks() const {
    return (limit_bytes_ - used_bytes_) / sizeof(FilterBlock);
  }
  /// The end if there is no room.
  Shelves::iterator shelf_with_room(Shelves::key_type kind) REQUIRES(mutex_);
  void give_back(Shelves::iterator shelf, std::uint32_t place);

  const std::uint64_t limit_bytes_;
  std::atomic<std::uint64_t> used_bytes_;
  std::atomic<std::uint64_t> reserved_bytes_;
  mutable engine::Mutex mutex_;
  Shelves shelves_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::index

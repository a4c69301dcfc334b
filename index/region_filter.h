#pragma once

// A Bloom filter of the leading values that one region holds in one local index, so that an
// equality lookup seeks only where a match can be. Each value sets two bits in each word of a pair
// of blocks. The first nearly always tells, so asking a region costs one memory access.

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "index/filter_memory.h"

namespace regiondb::index {

/// Any thread may use it. Values only come in; one that is overfull or stale still never misses
/// one.
class RegionFilter {
 public:
  /// With room for `values` and at least a quarter more; null if `memory` has none.
  static std::shared_ptr<RegionFilter> make(FilterMemory& memory, std::uint64_t index_id,
                                            std::uint64_t values);
  static bool affordable(const FilterMemory& memory, std::uint64_t index_id, std::uint64_t values);
  /// Appends the positions of those of `filters` that may contain `hash`, as any without blocks
  /// may.
  static void select(std::span<const FilterBlocks> filters, std::uint64_t hash,
                     std::vector<std::size_t>& positions);

  explicit RegionFilter(std::shared_ptr<const FilterBlocks> blocks) : blocks_(std::move(blocks)) {}

  void add(std::uint64_t hash);
  /// Quicker, for a filter that no other thread adds to yet.
  void add_alone(std::uint64_t hash);
  /// Starts to fetch the memory that `hash` needs.
  void prefetch(std::uint64_t hash) const;
  [[nodiscard]] bool may_contain(std::uint64_t hash) const;
  [[nodiscard]] FilterBlocks blocks() const { return *blocks_; }

  /// About how many different values have been added.
  [[nodiscard]] std::uint64_t values() const { return values_; }
  /// It is too full to skip much, or far larger than it needs to be.
  [[nodiscard]] bool wants_resizing() const;

 private:
  std::shared_ptr<const FilterBlocks> blocks_;
  std::atomic<std::uint64_t> values_;
};

}  // namespace regiondb::index

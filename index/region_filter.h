#pragma once

// A Bloom filter of the leading values that one region holds in one local index, so that an
// equality lookup seeks only where a match can be. Each value sets one bit in each word of one
// cache line, so asking a region costs one memory access.

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace regiondb::index {

/// The memory that a store's filters share. It outlives them.
struct FilterBudget {
  std::uint64_t limit_bytes = 0;
  std::atomic<std::uint64_t> used_bytes{};
};

/// Any thread may use it. Values only come in; one that is overfull or stale still never misses
/// one.
class RegionFilter {
 public:
  struct alignas(64) Block {
    std::array<std::atomic<std::uint64_t>, 8> words;
  };

  /// A filter's bits, so that a table can keep those of all its regions side by side.
  /// Without any, it may contain everything.
  using Bits = std::span<const Block>;

  /// With room for twice `values`; null if the budget has none.
  static std::shared_ptr<RegionFilter> make(FilterBudget& budget, std::uint64_t values);
  static bool affordable(const FilterBudget& budget, std::uint64_t values);
  /// Appends the positions of those of `filters` that may contain `hash`.
  static void select(std::span<const Bits> filters, std::uint64_t hash,
                     std::vector<std::size_t>& positions);

  RegionFilter(FilterBudget& budget, std::size_t block_count);
  RegionFilter(const RegionFilter&) = delete;
  RegionFilter& operator=(const RegionFilter&) = delete;
  ~RegionFilter();

  void add(std::uint64_t hash);
  /// Quicker, for a filter that no other thread adds to yet.
  void add_alone(std::uint64_t hash);
  [[nodiscard]] bool may_contain(std::uint64_t hash) const;
  [[nodiscard]] Bits bits() const { return blocks_; }

  /// About how many different values have been added.
  [[nodiscard]] std::uint64_t values() const { return values_; }
  /// It is too full to skip much, or far larger than it needs to be.
  [[nodiscard]] bool wants_resizing() const;

 private:
  FilterBudget& budget_;
  std::vector<Block> blocks_;
  std::atomic<std::uint64_t> values_;
};

}  // namespace regiondb::index

#include "index/region_filter.h"

#include <algorithm>

namespace regiondb::index {
namespace {

/// Sixteen bits a value when full, at which about one region in a thousand is sought in vain.
constexpr std::uint64_t values_per_block = 32;
constexpr std::uint64_t fewest_blocks = 16;

std::uint64_t blocks_for(std::uint64_t values) {
  return std::max(fewest_blocks, 2 * values / values_per_block);
}

std::size_t block_of(std::uint64_t hash, std::size_t block_count) {
  return ((hash >> 32) * block_count) >> 32;
}

using Masks = std::array<std::uint64_t, 8>;

Masks masks_of(std::uint64_t hash) {
  // Multiplying by an odd number spreads all of the hash into the 48 bits that are used.
  const std::uint64_t bits = hash * 0x9e3779b97f4a7c15;
  Masks masks;
  for (std::size_t word = 0; word < masks.size(); ++word) {
    masks[word] = std::uint64_t{1} << ((bits >> (16 + 6 * word)) & 63);
  }
  return masks;
}

// Relaxed is enough: a value is added before its commit, and a reader's snapshot follows that.
bool has_all(const RegionFilter::Block& block, const Masks& masks) {
  std::uint64_t missing = 0;
#pragma GCC unroll 8
  for (std::size_t word = 0; word < masks.size(); ++word) {
    missing |= masks[word] & ~block.words[word].load(std::memory_order_relaxed);
    // Half of the words nearly always tell, so this branch is predicted well.
    if (word + 1 == masks.size() / 2 && missing != 0) break;
  }
  return missing == 0;
}

}  // namespace

bool RegionFilter::affordable(const FilterBudget& budget, std::uint64_t values) {
  return budget.used_bytes + blocks_for(values) * sizeof(Block) <= budget.limit_bytes;
}

std::shared_ptr<RegionFilter> RegionFilter::make(FilterBudget& budget, std::uint64_t values) {
  if (!affordable(budget, values)) return nullptr;
  return std::make_shared<RegionFilter>(budget, blocks_for(values));
}

RegionFilter::RegionFilter(FilterBudget& budget, std::size_t block_count)
    : budget_(budget), blocks_(block_count) {
  budget_.used_bytes += bits().size_bytes();
}

RegionFilter::~RegionFilter() { budget_.used_bytes -= bits().size_bytes(); }

void RegionFilter::add(std::uint64_t hash) {
  Block& block = blocks_[block_of(hash, blocks_.size())];
  const Masks masks = masks_of(hash);
  if (has_all(block, masks)) return;
  for (std::size_t word = 0; word < masks.size(); ++word) {
    block.words[word].fetch_or(masks[word], std::memory_order_relaxed);
  }
  values_.fetch_add(1, std::memory_order_relaxed);
}

void RegionFilter::add_alone(std::uint64_t hash) {
  Block& block = blocks_[block_of(hash, blocks_.size())];
  const Masks masks = masks_of(hash);
  // With no lock and no branch, the caller's work goes on during the cache miss.
  std::uint64_t missing = 0;
#pragma GCC unroll 8
  for (std::size_t word = 0; word < masks.size(); ++word) {
    const std::uint64_t bits = block.words[word].load(std::memory_order_relaxed);
    missing |= masks[word] & ~bits;
    block.words[word].store(bits | masks[word], std::memory_order_relaxed);
  }
  values_.store(values_ + (missing != 0 ? 1 : 0), std::memory_order_relaxed);
}

bool RegionFilter::may_contain(std::uint64_t hash) const {
  return has_all(blocks_[block_of(hash, blocks_.size())], masks_of(hash));
}

void RegionFilter::select(std::span<const Bits> filters, std::uint64_t hash,
                          std::vector<std::size_t>& positions) {
  // Asked for all at once, the cache misses overlap, and more of them in the second-level cache.
  for (const Bits bits : filters) {
    __builtin_prefetch(bits.data() + block_of(hash, bits.size()), /*rw=*/0, /*locality=*/2);
  }
  const Masks masks = masks_of(hash);
  for (std::size_t position = 0; position < filters.size(); ++position) {
    const Bits bits = filters[position];
    if (bits.empty() || has_all(bits[block_of(hash, bits.size())], masks)) {
      positions.push_back(position);
    }
  }
}

bool RegionFilter::wants_resizing() const {
  return values_ > blocks_.size() * values_per_block || 4 * blocks_for(values_) < blocks_.size();
}

}  // namespace regiondb::index

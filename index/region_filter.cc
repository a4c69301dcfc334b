#include "index/region_filter.h"

#include <algorithm>
#include <bit>

namespace regiondb::index {
namespace {

/// Eighteen bits a value when full, at which about one region in a thousand is sought in vain.
constexpr std::uint64_t values_per_block = 7;
constexpr std::uint64_t fewest_blocks = 64;

/// Powers of two, so that many filters have the same size and can share a shelf.
std::uint64_t blocks_for(std::uint64_t values) {
  return std::bit_ceil(std::max(fewest_blocks, 5 * values / 4 / values_per_block));
}

/// One of the four that a hash has.
std::atomic<std::uint64_t>& word_of(FilterBlocks blocks, std::uint64_t hash, std::size_t word) {
  const std::size_t pair = ((hash >> 32) * blocks.count) >> 33;
  return blocks[2 * pair + word / 2].words[word % 2];
}

using Masks = std::array<std::uint64_t, 4>;

Masks masks_of(std::uint64_t hash) {
  // Multiplying by an odd number spreads all of the hash into the 40 bits that are used.
  const std::uint64_t bits = hash * 0x9e3779b97f4a7c15;
  Masks masks;
  for (std::size_t word = 0; word < masks.size(); ++word) {
    const std::uint64_t ten = bits >> (24 + 10 * word);
    masks[word] = std::uint64_t{1} << (ten & 31) | std::uint64_t{1} << (32 + (ten >> 5 & 31));
  }
  return masks;
}

// Relaxed is enough: a value is added before its commit, and a reader's snapshot follows that.
[[gnu::always_inline]] inline bool has_all(FilterBlocks blocks, std::uint64_t hash,
                                           const Masks& masks) {
  const auto missing = [&](std::size_t word) {
    return masks[word] & ~word_of(blocks, hash, word).load(std::memory_order_relaxed);
  };
  // Half of the words nearly always tell, so the branch is predicted well.
  return (missing(0) | missing(1)) == 0 && (missing(2) | missing(3)) == 0;
}

}  // namespace

bool RegionFilter::affordable(const FilterMemory& memory, std::uint64_t index_id,
                              std::uint64_t values) {
  return memory.has_room(index_id, blocks_for(values));
}

std::shared_ptr<RegionFilter> RegionFilter::make(FilterMemory& memory, std::uint64_t index_id,
                                                 std::uint64_t values) {
  auto blocks = memory.take(index_id, blocks_for(values));
  return blocks ? std::make_shared<RegionFilter>(std::move(blocks)) : nullptr;
}

void RegionFilter::add(std::uint64_t hash) {
  const FilterBlocks blocks = *blocks_;
  const Masks masks = masks_of(hash);
  __builtin_prefetch(&word_of(blocks, hash, 2));
  if (has_all(blocks, hash, masks)) return;
  for (std::size_t word = 0; word < masks.size(); ++word) {
    word_of(blocks, hash, word).fetch_or(masks[word], std::memory_order_relaxed);
  }
  values_.fetch_add(1, std::memory_order_relaxed);
}

void RegionFilter::add_alone(std::uint64_t hash) {
  const FilterBlocks blocks = *blocks_;
  const Masks masks = masks_of(hash);
  std::uint64_t missing = 0;
#pragma GCC unroll 4
  for (std::size_t word = 0; word < masks.size(); ++word) {
    const std::uint64_t bits = word_of(blocks, hash, word).load(std::memory_order_relaxed);
    missing |= masks[word] & ~bits;
    word_of(blocks, hash, word).store(bits | masks[word], std::memory_order_relaxed);
  }
  values_.store(values_ + (missing != 0 ? 1 : 0), std::memory_order_relaxed);
}

void RegionFilter::prefetch(std::uint64_t hash) const {
  __builtin_prefetch(&word_of(*blocks_, hash, 0));
  __builtin_prefetch(&word_of(*blocks_, hash, 2));
}

bool RegionFilter::may_contain(std::uint64_t hash) const {
  return has_all(*blocks_, hash, masks_of(hash));
}

void RegionFilter::select(std::span<const FilterBlocks> filters, std::uint64_t hash,
                          std::vector<std::size_t>& positions) {
  // Asked for all at once, the cache misses overlap, and more of them in the second-level cache.
  for (const FilterBlocks blocks : filters) {
    if (blocks.count > 0) __builtin_prefetch(&word_of(blocks, hash, 0), /*rw=*/0, /*locality=*/2);
  }
  const Masks masks = masks_of(hash);
  for (std::size_t position = 0; position < filters.size(); ++position) {
    const FilterBlocks blocks = filters[position];
    if (blocks.count == 0 || has_all(blocks, hash, masks)) {
      positions.push_back(position);
    }
  }
}

bool RegionFilter::wants_resizing() const {
  return values_ > blocks_->count * values_per_block || 4 * blocks_for(values_) < blocks_->count;
}

}  // namespace regiondb::index

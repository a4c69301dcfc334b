#include "index/filter_memory.h"

#include <algorithm>
#include <numeric>

namespace regiondb::index {
namespace {

constexpr std::uint64_t widest_shelf = 127;
/// A shelf lasts as long as any filter on it, so large filters get little company.
constexpr std::uint64_t most_shared_blocks = (std::uint64_t{2} << 20) / sizeof(FilterBlock);

}  // namespace

std::shared_ptr<const FilterBlocks> FilterMemory::take(std::uint64_t index_id,
                                                       std::uint64_t block_count) {
  FilterBlocks blocks{.count = static_cast<std::uint32_t>(block_count)};
  Shelves::iterator shelf;
  std::uint32_t place = 0;
  {
    const engine::Lock lock(mutex_);
    shelf = shelf_with_room({index_id, block_count});
    if (shelf == shelves_.end()) return nullptr;
    place = shelf->second.free_places.back();
    shelf->second.free_places.pop_back();
  }
  blocks.first = &shelf->second.blocks[place];
  blocks.stride = shelf->second.width;
  for (std::size_t position = 0; position < block_count; ++position) {
    for (auto& word : blocks[position].words) word.store(0, std::memory_order_relaxed);
  }
  return {new FilterBlocks(blocks), [this, shelf, place](const FilterBlocks* taken) {
            delete taken;
            give_back(shelf, place);
          }};
}

bool FilterMemory::has_room(std::uint64_t index_id, std::uint64_t block_count) const {
  const engine::Lock lock(mutex_);
  const auto [first, end] = shelves_.equal_range({index_id, block_count});
  return block_count <= unused_blocks() ||
         std::any_of(first, end, [](const auto& held) { return !held.second.free_places.empty(); });
}

std::shared_ptr<const void> FilterMemory::reserve(std::uint64_t bytes) {
  const engine::Lock lock(mutex_);
  if (!can_reserve(bytes)) return nullptr;
  used_bytes_ += bytes;
  reserved_bytes_ += bytes;
  return {this, [bytes](FilterMemory* memory) {
            memory->used_bytes_ -= bytes;
            memory->reserved_bytes_ -= bytes;
          }};
}

bool FilterMemory::can_reserve(std::uint64_t bytes) const {
  return bytes <= limit_bytes_ - used_bytes_ && reserved_bytes_ + bytes <= limit_bytes_ / 4 * 3;
}

FilterMemory::Shelves::iterator FilterMemory::shelf_with_room(Shelves::key_type kind) {
  std::uint64_t places = 0;
  for (auto [shelf, end] = shelves_.equal_range(kind); shelf != end; ++shelf) {
    if (!shelf->second.free_places.empty()) return shelf;
    places += shelf->second.width;
  }
  const std::uint64_t block_count = kind.second;
  if (block_count > unused_blocks()) return shelves_.end();

  // Growing by half leaves at most a third unused. The last of the budget is not spent on that.
  const std::uint64_t fitting = std::min(most_shared_blocks, unused_blocks() / 4) / block_count;
  const std::uint64_t wanted = std::min({places / 2, fitting, widest_shelf});
  // Odd, so that one filter's blocks do not compete for the same few places in the caches.
  const std::uint64_t width = wanted == 0 ? 1 : (wanted - 1) | 1;
  Shelf fresh{static_cast<std::uint32_t>(width), std::vector<FilterBlock>(width * block_count),
              std::vector<std::uint32_t>(width)};
  std::iota(fresh.free_places.rbegin(), fresh.free_places.rend(), 0);
  const auto shelf = shelves_.emplace(kind, std::move(fresh));
  used_bytes_ += width * block_count * sizeof(FilterBlock);
  return shelf;
}

void FilterMemory::give_back(Shelves::iterator shelf, std::uint32_t place) {
  const engine::Lock lock(mutex_);
  auto& [width, blocks, free_places] = shelf->second;
  free_places.push_back(place);
  if (free_places.size() < width) return;
  used_bytes_ -= blocks.size() * sizeof(FilterBlock);
  shelves_.erase(shelf);
}

}  // namespace regiondb::index

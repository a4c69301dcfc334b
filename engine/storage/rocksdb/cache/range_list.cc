#include "engine/storage/rocksdb/cache/range_list.h"

#include <algorithm>
#include <iterator>

namespace regiondb::engine {
namespace {

constexpr std::size_t most_page_slots = 32;

}  // namespace

RangeList::Position RangeList::position_after(std::string_view key) const {
  const KeyHead head = head_of(key);
  const auto ends_by_key = [&](const KeyHead& end, const Slot& slot) {
    return end != head ? end < head : slot.range->end <= key;
  };
  const auto page = std::ranges::partition_point(
      pages_, [&](const Page& some) { return ends_by_key(some.head, some.slots.back()); });
  if (page == pages_.end()) return {pages_.size(), 0};
  for (const Slot& slot : page->slots) __builtin_prefetch(&slot);
  const auto slot = std::ranges::partition_point(
      page->slots, [&](const Slot& some) { return ends_by_key(some.head, some); });
  return {static_cast<std::size_t>(page - pages_.begin()),
          static_cast<std::size_t>(slot - page->slots.begin())};
}

const RangeList::Slot* RangeList::first_after(std::string_view key) const {
  const auto [page, slot] = position_after(key);
  return page < pages_.size() ? &pages_[page].slots[slot] : nullptr;
}

const RangeList::Slot* RangeList::last_by(std::string_view key) const {
  const auto [page, slot] = position_after(key);
  if (slot > 0) return &pages_[page].slots[slot - 1];
  return page > 0 ? &pages_[page - 1].slots.back() : nullptr;
}

void RangeList::insert(Known range, bool was_used) {
  auto [page, slot] = position_after(range->end);
  Slot fresh{head_of(range->end), std::move(range), was_used};
  if (pages_.empty()) return pages_.push_back({fresh.head, {fresh}});
  if (page == pages_.size()) slot = pages_[--page].slots.size();
  std::vector<Slot>& slots = pages_[page].slots;
  slots.insert(slots.begin() + slot, std::move(fresh));
  pages_[page].head = slots.back().head;
  if (slots.size() < most_page_slots) return;

  // Copied, so that nothing is lost if memory runs out.
  const auto middle = slots.begin() + most_page_slots / 2;
  pages_.insert(pages_.begin() + page, {std::prev(middle)->head, {slots.begin(), middle}});
  std::vector<Slot>& rest = pages_[page + 1].slots;
  rest.erase(rest.begin(), rest.begin() + most_page_slots / 2);
}

void RangeList::erase(const KnownRange& range) {
  const auto [page, slot] = position_after(range.begin);
  std::vector<Slot>& slots = pages_[page].slots;
  slots.erase(slots.begin() + slot);
  if (slots.empty()) {
    pages_.erase(pages_.begin() + page);
    return;
  }
  pages_[page].head = slots.back().head;
  if (4 * slots.size() <= slots.capacity()) slots.shrink_to_fit();
}

}  // namespace regiondb::engine

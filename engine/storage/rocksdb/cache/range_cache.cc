#include "engine/storage/rocksdb/cache/range_cache.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace regiondb::engine {
namespace {

constexpr std::size_t most_joined_keys = 192;
constexpr std::size_t edits_per_lock = 64;
/// Of the map's node, the range's block, and the allocator's own.
constexpr std::uint64_t slot_overhead_bytes = 370;

std::uint64_t held_bytes(const KnownRange& range) {
  return slot_overhead_bytes + range.begin.size() + 2 * range.end.size() + range.keys.held_bytes();
}

}  // namespace

RangeCache::Known RangeCache::find(const KeyRange& range, bool reverse) const {
  if (bytes_ == 0) return nullptr;
  const std::shared_lock lock(mutex_);
  auto slot = reverse ? slots_.lower_bound(range.end) : slots_.upper_bound(range.begin);
  const auto starts_in_time = [&] {
    return slot != slots_.end() && slot->second.range->begin < range.end;
  };
  if (!starts_in_time()) {
    if (!reverse || slot == slots_.begin() || (--slot)->second.range->end <= range.begin)
      return nullptr;
  }
  const auto& [found, was_used] = slot->second;
  if (!was_used.load(std::memory_order_relaxed)) was_used.store(true, std::memory_order_relaxed);
  return found;
}

void RangeCache::add(KnownRange fresh, std::uint64_t most_bytes) {
  is_used_ = true;
  KeyRange unwritten{family_, fresh.begin, fresh.end};
  const std::scoped_lock lock(mutex_);
  if (!log_.keep_unwritten(unwritten, false, fresh.since) || unwritten.end != fresh.end) return;
  erase_overlapping(fresh.begin, fresh.end);
  join(fresh, slots_.find(fresh.begin));
  join(fresh, slots_.upper_bound(fresh.end));
  if (fresh.keys.size() > 0) insert(std::move(fresh));
  evict(most_bytes);
}

void RangeCache::add_empty(KeyRange range, bool reverse, Sequence read_at,
                           std::uint64_t most_bytes) {
  is_used_ = true;
  const std::scoped_lock lock(mutex_);
  if (!log_.keep_unwritten(range, reverse, read_at)) return;
  // Those that stick out of it become parts of it.
  KnownRange fresh{range.begin, range.end, read_at};
  for (auto slot = slots_.upper_bound(range.begin);
       slot != slots_.end() && slot->second.range->begin < range.end; slot = erase(slot)) {
    const KnownRange& old = *slot->second.range;
    fresh.begin = std::min(fresh.begin, old.begin);
    fresh.end = std::max(fresh.end, old.end);
    fresh.since = std::max(fresh.since, old.since);
  }
  insert(std::move(fresh));
  evict(most_bytes);
}

void RangeCache::forget(std::span<const KeyEdit> edits) {
  // A range that is on its way in either shows here, or finds this write in the log.
  if (!is_used_) return;
  std::unique_lock lock(mutex_, std::defer_lock);
  std::size_t done = 0;
  for (const KeyEdit& edit : edits) {
    if (edit.family != family_) continue;
    if (!lock) lock.lock();
    if (slots_.empty()) return;
    forget(edit);
    if (++done % edits_per_lock == 0) lock.unlock();
  }
}

void RangeCache::forget(std::span<const KeyRange> ranges) {
  for (const auto& [family, begin, end] : ranges) {
    if (family != family_) continue;
    const std::scoped_lock lock(mutex_);
    erase_overlapping(begin, end);
  }
}

void RangeCache::shrink_to(std::uint64_t most_bytes) {
  if (bytes_ <= most_bytes) return;
  const std::scoped_lock lock(mutex_);
  evict(most_bytes);
}

void RangeCache::forget(const KeyEdit& edit) {
  const auto slot = slots_.upper_bound(edit.key);
  if (slot == slots_.end() || edit.key < slot->second.range->begin) return;
  const Known old = slot->second.range;
  const bool is_empty = old->keys.size() == 0;
  if (is_empty && !edit.value) return;
  erase(slot);
  if (!is_empty || old->cuts_left == 0) return;
  insert({old->begin, std::string(edit.key), old->since, {}, old->cuts_left - 1});
  insert({std::string(edit.key) + '\0', old->end, old->since, {}, old->cuts_left - 1});
}

void RangeCache::erase_overlapping(std::string_view begin, std::string_view end) {
  auto slot = slots_.upper_bound(begin);
  while (slot != slots_.end() && (end.empty() || slot->second.range->begin < end)) {
    slot = erase(slot);
  }
}

void RangeCache::join(KnownRange& fresh, Slots::iterator neighbour) {
  if (neighbour == slots_.end()) return;
  const KnownRange& old = *neighbour->second.range;
  const bool is_before = old.end == fresh.begin;
  if ((!is_before && old.begin != fresh.end) ||
      old.keys.size() + fresh.keys.size() > most_joined_keys ||
      old.keys.unpacked_bytes() + fresh.keys.unpacked_bytes() > KeyRun::most_bytes) {
    return;
  }
  fresh.keys = is_before ? KeyRun(old.keys, fresh.keys) : KeyRun(fresh.keys, old.keys);
  (is_before ? fresh.begin : fresh.end) = is_before ? old.begin : old.end;
  fresh.since = std::max(fresh.since, old.since);
  erase(neighbour);
}

void RangeCache::insert(KnownRange fresh) {
  if (fresh.begin >= fresh.end) return;
  Known range = std::make_shared<const KnownRange>(std::move(fresh));
  Slot& slot = slots_[End(range->end)];
  bytes_ += held_bytes(*range);
  slot.range = std::move(range);
  slot.was_used = true;
}

RangeCache::Slots::iterator RangeCache::erase(Slots::iterator slot) {
  bytes_ -= held_bytes(*slot->second.range);
  return slots_.erase(slot);
}

void RangeCache::evict(std::uint64_t most_bytes) {
  if (bytes_ <= most_bytes) return;
  auto slot = slots_.lower_bound(next_to_evict_);
  while (bytes_ > most_bytes) {
    if (slot == slots_.end()) slot = slots_.begin();
    slot = slot->second.was_used.exchange(false) ? std::next(slot) : erase(slot);
  }
  next_to_evict_ = slot == slots_.end() ? "" : slot->second.range->end;
}

}  // namespace regiondb::engine

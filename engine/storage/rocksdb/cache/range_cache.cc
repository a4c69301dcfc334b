#include "engine/storage/rocksdb/cache/range_cache.h"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <utility>

namespace regiondb::engine {
namespace {

constexpr std::size_t most_joined_keys = 192;
constexpr std::size_t most_edited_keys = 256;
/// By one write. Each is checked against all the keys that others are writing.
constexpr std::size_t most_runs_brought_back = 128;
constexpr std::size_t edits_per_lock = 64;
/// Of the list's slot, the range's block, and the allocator's own.
constexpr std::uint64_t slot_overhead_bytes = 330;

std::uint64_t held_bytes(const KnownRange& range) {
  return slot_overhead_bytes + range.begin.size() + 2 * range.end.size() + range.keys.held_bytes();
}

}  // namespace

RangeCache::Known RangeCache::find(const KeyRange& range, bool reverse) const {
  if (bytes_ == 0) return nullptr;
  const std::shared_lock lock(mutex_);
  const RangeList::Slot* slot = slots_.first_after(reverse ? range.end : range.begin);
  if (slot != nullptr) {
    __builtin_prefetch(slot->range->begin.data());
    __builtin_prefetch(slot->range->end.data());
    slot->range->keys.prefetch();
  }
  if (slot == nullptr || slot->range->begin >= range.end) {
    slot = reverse ? slots_.last_by(range.end) : nullptr;
    if (slot == nullptr || slot->range->end <= range.begin) return nullptr;
  }
  const std::atomic_ref was_used(slot->was_used);
  if (!was_used.load(std::memory_order_relaxed)) was_used.store(true, std::memory_order_relaxed);
  return slot->range;
}

void RangeCache::add(KnownRange fresh, std::uint64_t most_bytes) {
  is_used_ = true;
  KeyRange unwritten{family_, fresh.begin, fresh.end};
  const std::scoped_lock lock(mutex_);
  if (!log_.keep_unwritten(unwritten, false, fresh.since) || unwritten.end != fresh.end) return;
  erase_overlapping(fresh.begin, fresh.end);
  join(fresh, slots_.last_by(fresh.begin));
  join(fresh, slots_.first_after(fresh.end));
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
  while (const auto* const slot = first_overlapping(range.begin, range.end)) {
    const KnownRange& old = *slot->range;
    fresh.begin = std::min(fresh.begin, old.begin);
    fresh.end = std::max(fresh.end, old.end);
    fresh.since = std::max(fresh.since, old.since);
    erase(old);
  }
  insert(std::move(fresh));
  evict(most_bytes);
}

std::vector<RangeCache::Known> RangeCache::forget(std::span<const KeyEdit> edits) {
  std::vector<Known> wanted_runs;
  // A range that is on its way in either shows here, or finds this write in the log.
  if (!is_used_) return wanted_runs;
  std::unique_lock lock(mutex_, std::defer_lock);
  std::size_t done = 0;
  for (const KeyEdit& edit : edits) {
    if (edit.family != family_) continue;
    if (!lock) lock.lock();
    if (slots_.empty()) break;
    forget(edit, wanted_runs);
    if (++done % edits_per_lock == 0) lock.unlock();
  }
  return wanted_runs;
}

void RangeCache::forget(std::span<const KeyRange> ranges) {
  for (const auto& [family, begin, end] : ranges) {
    if (family != family_) continue;
    const std::scoped_lock lock(mutex_);
    erase_overlapping(begin, end);
  }
}

void RangeCache::bring_back(std::span<const Known> runs, std::span<const KeyEdit> edits,
                            WriteLog::Ticket write, Sequence now) {
  if (runs.empty()) return;
  std::vector<KeyEdit> sorted;
  std::ranges::copy_if(edits, std::back_inserter(sorted),
                       [&](const KeyEdit& edit) { return edit.family == family_; });
  std::ranges::stable_sort(sorted, {}, &KeyEdit::key);
  const auto first_from = [&](std::string_view key) {
    return std::ranges::lower_bound(sorted, key, {}, &KeyEdit::key);
  };

  for (const Known& old : runs) {
    const std::span<const KeyEdit> own(first_from(old->begin), first_from(old->end));
    std::size_t bytes = old->keys.unpacked_bytes();
    for (const KeyEdit& edit : own) bytes += edit.key.size() + edit.value.value_or("").size();
    if (bytes > KeyRun::most_bytes || old->keys.size() + own.size() > most_edited_keys) continue;
    KnownRange fresh{old->begin, old->end, now, KeyRun(old->keys, own)};
    const std::scoped_lock lock(mutex_);
    if (fresh.keys.size() == 0 || !log_.is_alone_in(write, {family_, old->begin, old->end}))
      continue;
    erase_overlapping(old->begin, old->end);
    insert(std::move(fresh), /*was_used=*/false);
  }
}

void RangeCache::shrink_to(std::uint64_t most_bytes) {
  if (bytes_ <= most_bytes) return;
  const std::scoped_lock lock(mutex_);
  evict(most_bytes);
}

void RangeCache::forget(const KeyEdit& edit, std::vector<Known>& wanted_runs) {
  const RangeList::Slot* const slot = slots_.first_after(edit.key);
  if (slot == nullptr || edit.key < slot->range->begin) return;
  const Known old = slot->range;
  const bool is_empty = old->keys.size() == 0;
  if (is_empty && !edit.value) return;
  if (!is_empty && slot->was_used && wanted_runs.size() < most_runs_brought_back)
    wanted_runs.push_back(old);
  erase(*old);
  if (!is_empty || old->cuts_left == 0) return;
  insert({old->begin, std::string(edit.key), old->since, {}, old->cuts_left - 1});
  insert({std::string(edit.key) + '\0', old->end, old->since, {}, old->cuts_left - 1});
}

const RangeList::Slot* RangeCache::first_overlapping(std::string_view begin,
                                                     std::string_view end) const {
  const RangeList::Slot* const slot = slots_.first_after(begin);
  return slot != nullptr && (end.empty() || slot->range->begin < end) ? slot : nullptr;
}

void RangeCache::erase_overlapping(std::string_view begin, std::string_view end) {
  while (const auto* const slot = first_overlapping(begin, end)) erase(*slot->range);
}

void RangeCache::join(KnownRange& fresh, const RangeList::Slot* neighbour) {
  if (neighbour == nullptr) return;
  const KnownRange& old = *neighbour->range;
  const bool is_before = old.end == fresh.begin;
  if ((!is_before && old.begin != fresh.end) ||
      old.keys.size() + fresh.keys.size() > most_joined_keys ||
      old.keys.unpacked_bytes() + fresh.keys.unpacked_bytes() > KeyRun::most_bytes) {
    return;
  }
  fresh.keys = is_before ? KeyRun(old.keys, fresh.keys) : KeyRun(fresh.keys, old.keys);
  (is_before ? fresh.begin : fresh.end) = is_before ? old.begin : old.end;
  fresh.since = std::max(fresh.since, old.since);
  erase(old);
}

void RangeCache::insert(KnownRange fresh, bool was_used) {
  if (fresh.begin >= fresh.end) return;
  const Known range = std::make_shared<const KnownRange>(std::move(fresh));
  bytes_ += held_bytes(*range);
  slots_.insert(range, was_used);
}

void RangeCache::erase(const KnownRange& range) {
  bytes_ -= held_bytes(range);
  slots_.erase(range);
}

void RangeCache::evict(std::uint64_t most_bytes) {
  while (bytes_ > most_bytes && !slots_.empty()) {
    const RangeList::Slot* const slot = slots_.first_after(next_to_evict_);
    next_to_evict_ = slot != nullptr ? std::string_view(slot->range->end) : "";
    if (slot != nullptr && !std::exchange(slot->was_used, false)) erase(*slot->range);
  }
}

}  // namespace regiondb::engine

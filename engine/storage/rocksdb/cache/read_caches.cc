#include "engine/storage/rocksdb/cache/read_caches.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <utility>

#include "engine/failure.h"

namespace regiondb::engine {
namespace {

/// For each family; about a thousand gaps.
constexpr std::uint64_t most_gap_bytes = 400 << 10;
/// The limit of the rows moves in steps of this part of the budget, and so seldom.
constexpr std::uint64_t budget_steps = 256;

constexpr std::int64_t miss_credit = 1;
constexpr std::int64_t hit_credit = 4;
constexpr std::int64_t run_price = 16;
constexpr std::int64_t evicting_run_price = 128;
constexpr std::int64_t most_credit = 256 * run_price;

template <typename Caches>
auto* cache_of(Caches& caches, Family family) {
  const std::size_t position = family == Family::local_index    ? 0
                               : family == Family::global_index ? 1
                               : family == Family::rows         ? 2
                                                                : caches.size();
  return position < caches.size() ? &caches[position] : nullptr;
}

}  // namespace

ReadCaches::ReadCaches(std::uint64_t most_bytes, std::function<std::uint64_t()> idle_bytes,
                       std::function<Sequence()> latest)
    : most_bytes_(most_bytes),
      idle_bytes_(std::move(idle_bytes)),
      latest_(std::move(latest)),
      rows_(most_bytes),
      credit_(most_credit) {
  keep_budget();
}

void ReadCaches::while_writing(std::span<const KeyEdit> keys, std::span<const KeyRange> ranges,
                               const std::function<void()>& write) {
  const bool spans_rows = std::ranges::count(ranges, Family::rows, &KeyRange::family) > 0;
  boost::container::small_vector<std::pair<const KeyEdit*, RowCache::Writing>, 4> written_rows;
  written_rows.reserve(std::ranges::count(keys, Family::rows, &KeyEdit::family));
  const auto ticket = log_.begin_write(keys, ranges, latest_());
  if (spans_rows) rows_.begin_writing_all();
  for (const KeyEdit& edit : keys) {
    if (edit.family == Family::rows) written_rows.emplace_back(&edit, rows_.begin_write(edit.key));
  }
  const auto end = [&](bool is_written) {
    // What failed may have changed keys and not the sequence.
    const Sequence now = latest_() + (is_written ? 0 : 1);
    for (const auto& [edit, row] : written_rows)
      rows_.end_write(row, is_written ? edit : nullptr, now);
    if (spans_rows) rows_.end_writing_all(now);
    log_.end_write(ticket, now);
  };

  std::array<std::vector<RangeCache::Known>, 2> wanted_runs;
  try {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      wanted_runs[i] = entries_[i].forget(keys);
      entries_[i].forget(ranges);
    }
    for (RangeCache& cache : gaps_) {
      cache.forget(keys);
      cache.forget(ranges);
    }
    keep_budget();
    write();
  } catch (...) {
    end(false);
    throw;
  }
  for (std::size_t i = 0; i < entries_.size() && ranges.empty(); ++i) {
    // Without memory for that, they stay out.
    std::ignore = guarded([&] { entries_[i].bring_back(wanted_runs[i], keys, ticket, latest_()); });
  }
  end(true);
}

void ReadCaches::add_row(std::string_view key, std::string_view value, Sequence read_at) {
  rows_.add(key, value, read_at);
  keep_budget();
}

const RangeCache* ReadCaches::entries(Family family) const {
  return most_bytes_ > 0 ? cache_of(entries_, family) : nullptr;
}

const RangeCache* ReadCaches::gaps(Family family) const { return cache_of(gaps_, family); }

void ReadCaches::add_entries(Family family, KnownRange run) {
  RangeCache& cache = *cache_of(entries_, family);
  const std::uint64_t limit = limit_of(cache);
  if (cache.bytes() + KeyRun::most_bytes > limit) credit_ -= evicting_run_price - run_price;
  cache.add(std::move(run), limit);
  keep_budget();
}

void ReadCaches::add_gap(KeyRange range, bool reverse, Sequence read_at) {
  RangeCache& cache = *cache_of(gaps_, range.family);
  cache.add_empty(std::move(range), reverse, read_at, most_gap_bytes);
}

bool ReadCaches::note_entry_miss() {
  earn(miss_credit);
  if (credit_ < run_price) return false;
  credit_ -= run_price;
  return true;
}

void ReadCaches::note_entry_hit() {
  entry_hits_.fetch_add(1, std::memory_order_relaxed);
  earn(hit_credit);
}

std::uint64_t ReadCaches::budget() const { return std::min(most_bytes_, idle_bytes_()); }

std::uint64_t ReadCaches::limit_of(const RangeCache& entries) const {
  const std::uint64_t all = budget();
  const auto rest = [](std::uint64_t whole, std::uint64_t part) {
    return whole - std::min(whole, part);
  };
  // Entries have first call on half of it, and a family on half of theirs.
  const std::uint64_t both = std::max(all / 2, rest(all, rows_.bytes()));
  const RangeCache& other = entries_[&entries == entries_.data() ? 1 : 0];
  return std::max(both / 2, rest(both, other.bytes()));
}

void ReadCaches::keep_budget() {
  for (RangeCache& cache : gaps_) cache.shrink_to(most_gap_bytes);
  const std::uint64_t all = budget();
  std::uint64_t held = entries_[0].bytes() + entries_[1].bytes();
  if (held > all / 2) {
    for (RangeCache& cache : entries_) cache.shrink_to(limit_of(cache));
    held = entries_[0].bytes() + entries_[1].bytes();
  }
  // Rows may always try for their half. Entries give way at the next call.
  const std::uint64_t limit = all - std::min(all / 2, held);
  rows_.set_limit(limit - limit % (1 + most_bytes_ / budget_steps));
}

void ReadCaches::earn(std::int64_t credit) {
  if (credit_.load(std::memory_order_relaxed) < most_credit) credit_ += credit;
}

}  // namespace regiondb::engine

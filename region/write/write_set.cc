#include "region/write/write_set.h"

#include <algorithm>
#include <utility>

#include "index/prefixes.h"
#include "region/write/keep_history.h"
#include "regiondb/limits.h"

namespace regiondb::region {
namespace {

bool is_overdue_for_a_split(const TableState& table, std::int64_t grown_bytes) {
  const std::uint64_t most = table.layout->spec().max_region_bytes;
  return most > 0 && std::cmp_greater(grown_bytes / 2, most) &&
         table.regions.size() < limits::regions;
}

}  // namespace

void WriteSet::add(const RowEdit& row) {
  const bool changes = row.changes_anything();
  if (changes) add_change(row);
  if ((changes && row.table->layout->retention().keeps_history()) ||
      row.kind >= WriteKind::discard) {
    keep_history(storage_, read_, row, changes && images_.was_damaged(), now_, batch_);
  }
  check_batch_bytes(batch_.bytes() + feed_record_.bytes().size(), max_batch_bytes_);
}

void WriteSet::add_change(const RowEdit& row) {
  engine::assert_that("entries are computed with their rows locked",
                      [] { return LockOrder::holds(Rank::rows); });
  const TableState& table = *row.table;
  CommitListener* const listener = table.locks->listener;
  const std::string_view place = table.layout->place_of(row.row_key);
  const Placed placed{&row, table.regions[region_of(table.regions, place)].get(),
                      listener != nullptr && listener->covers(place) ? listener : nullptr};
  rows_.push_back(placed);
  if (row.after) {
    batch_.put(Family::rows, row.row_key, *row.after);
  } else {
    batch_.erase(Family::rows, row.row_key);
  }

  const bool has_feed = table.layout->spec().change_feed;
  const bool is_timed = table.layout->retention().is_timed();
  needs_format_2_ |= is_timed || !dynamic_part(row.after).empty();
  if (!table.indexes.empty() || !table.observers.empty() || has_feed || is_timed) images_.load(row);
  for (const Index& index : table.indexes) add_entries(placed, index);
  if (row.kind == WriteKind::discard) return;
  notify_observers(row);
  if (has_feed) add_to_feed(row);
}

void WriteSet::add_to_feed(const RowEdit& row) {
  // Readers of the feed must be able to unpack it.
  static const std::optional<std::string> defaults = "";
  feed_record_.add_row(*row.table, row.primary_key(), images_.was_damaged() ? defaults : row.before,
                       row.after);
  if (row.table->layout->retention().is_timed() && !std::exchange(feed_has_time_, true))
    feed_record_.add_time(now_);
}

void WriteSet::notify_observers(const RowEdit& row) {
  for (const auto& named : row.table->observers) {
    const Result<void> verdict = engine::guarded([&] {
      call_user("an observer", [&] { (*named.second)(images_.before(), images_.after()).value(); });
    });
    if (row.kind != WriteKind::sweep) verdict.value();
  }
}

void WriteSet::add_entries(const Placed& placed, const Index& index) {
  const bool kept = index.is_kept_in(*placed.region);
  const bool followed =
      index.state != IndexState::disabled &&
      (round_ != nullptr ? round_->follows(*placed.row->table, *placed.region, index)
                         : placed.listener != nullptr && placed.listener->follows(index.id()));
  if ((!kept && !followed) || images_.keeps_entries(index)) return;

  const RowEdit& row = *placed.row;
  static const index::Entries none;
  const index::Entries* old_entries = &none;
  // A row that the index cannot take has no entries, and its build is about to fail. That must
  // not stop the write that mends or removes the row.
  try {
    old_entries = &images_.old_entries(*index.layout);
  } catch (const Exception&) {
    if (kept) throw;
  }
  const index::Entries& new_entries = images_.new_entries(*index.layout);

  for_each_change(*old_entries, new_entries, [&](const index::Entry& entry, bool present) {
    if (kept) write_entry(placed, index, entry, present);
    if (!followed) return;
    EntryChange change{index.id(), entry.key};
    if (present) change.value = entry.value;
    if (round_ != nullptr) return round_->record(*row.table, *placed.region, change, batch_);
    followed_.emplace_back(placed.listener, std::move(change));
  });
  if (index.complete && index.layout->spec().unique) {
    claims_.add(*row.table, index, *old_entries, row.new_deadline > now_ ? new_entries : none);
  }
}

void WriteSet::write_entry(const Placed& placed, const Index& index, const index::Entry& entry,
                           bool present) {
  const index::IndexLayout& layout = *index.layout;
  make_stored_key(layout, placed.region->prefix, entry.key, stored_key_);
  if (present) {
    batch_.put(family_of(layout), stored_key_, entry.value);
    // Before the commit, so that no snapshot has the entry and a filter without it.
    const Region::LocalIndex* const held = placed.region->find(index.id());
    if (held != nullptr && held->filter) {
      layout.for_each_filter_hash(entry.key, [&](std::uint64_t hash) { held->filter->add(hash); });
    }
  } else {
    batch_.erase(family_of(layout), stored_key_);
  }
  for (index::RangeFilter* const filter :
       {index.range_filter.get(), index.next_range_filter.get()}) {
    if (filter == nullptr) continue;
    if (present)
      filter->add(entry.key, filter->cell_of(layout.table().place_of(placed.row->row_key)));
    filter->note_change();
  }

  auto writes = std::ranges::find(index_writes_, index.activity.get(), &IndexWrites::activity);
  if (writes == index_writes_.end()) writes = index_writes_.insert(writes, {index.activity.get()});
  ++writes->entries;
  writes->bytes += stored_key_.size() + (present ? entry.value.size() : 0);
}

void WriteSet::tell_listeners() const noexcept {
  for (const auto& [listener, change] : followed_) listener->record(change);
}

bool WriteSet::account_for_commit(Meters& meters) const {
  bool outruns_splits = false;
  std::uint64_t row_bytes = 0;
  for (const auto& [row, region, listener] : rows_) {
    const auto size = [key_bytes = row->row_key.size()](const std::optional<std::string>& packed) {
      return packed ? static_cast<std::int64_t>(key_bytes + packed->size()) : 0;
    };
    const std::int64_t growth = size(row->after) - size(row->before);
    region->load->bytes += growth;
    const std::int64_t grown = region->load->grown_bytes += growth;
    outruns_splits |= growth > 0 && is_overdue_for_a_split(*row->table, grown);
    ++region->load->writes;
    region->load->note_deadline(row->new_deadline);
    if (listener != nullptr) listener->resize(row->table->layout->place_of(row->row_key), growth);
    row_bytes += row->after ? size(row->after) : row->row_key.size();
  }
  meters.rows_written += rows_.size();
  if (!rows_.empty() && rows_.front().row->kind == WriteKind::sweep)
    meters.rows_swept += rows_.size();
  meters.row_bytes_written += row_bytes;
  for (const auto& [activity, entries, bytes] : index_writes_) {
    activity->entries_written += entries;
    activity->bytes_written += bytes;
    meters.entries_written += entries;
  }
  return outruns_splits;
}

}  // namespace regiondb::region

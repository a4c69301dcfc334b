#include "region/jobs/load/bulk_load.h"

#include <algorithm>
#include <numeric>

#include "engine/codec/bytes.h"
#include "index/prefixes.h"
#include "region/catalog/history_keys.h"
#include "region/read/range_walk.h"
#include "region/write/unique.h"

namespace regiondb::region {
namespace {

/// One sort serves all entries; the first byte of a record's key says what it is. The first two are
/// also positions in `runs_`. A claim is an index id and an entry's key, without region or salt, so
/// that duplicates meet.
enum Sorted : char { local_entry = 1, global_entry = 2, unique_claim = 3 };

bool can_ingest(const Storage& storage, const TableState& table) {
  return storage.can_ingest() && !table.layout->spec().change_feed && table.observers.empty() &&
         std::ranges::count(table.indexes, IndexState::building, &Index::state) == 0 &&
         !RangeWalk(storage, {}, all_states_in(*table.layout, {})).valid();
}

}  // namespace

std::unique_ptr<BulkLoad> BulkLoad::begin(const Workshop& shop, TableLocks& locks,
                                          const engine::TableLayout& layout, const Job& job) {
  // A load in batches need not wait for the turn.
  if (!can_ingest(shop.storage, *shop.catalog.state_of(locks))) return nullptr;
  auto load = std::make_unique<BulkLoad>(shop, locks, job);
  if (load->table_->layout.get() != &layout) load.reset();
  return load;
}

BulkLoad::BulkLoad(const Workshop& shop, TableLocks& locks, const Job& job)
    : shop_(shop),
      locks_(locks),
      turn_(std::in_place, locks.turns, job),
      table_(shop.catalog.state_of(locks)),
      entries_(shop.storage, shop.options.sort_bytes / 2),
      region_bytes_(table_->regions.size()),
      index_bytes_(table_->indexes.size()),
      values_(table_->layout->columns()->size()) {
  for (const Family family : {Family::rows, Family::local_index, Family::global_index}) {
    runs_.emplace_back(shop.storage, family);
  }
  if (table_->layout->retention().is_timed()) time_ = shop.catalog.clock().tick();
}

void BulkLoad::add(engine::Record row) {
  const engine::TableLayout& layout = *table_->layout;
  const std::string_view primary_key = layout.primary_key_of(row.key);
  layout.unpack(primary_key, row.value, values_);
  layout.check_constraints(values_);
  if (time_) {
    engine::set_time(stamped_.assign(row.value), time_);
    row.value = stamped_;
  }
  // Other tables' rows may lie between our extents.
  const std::string_view extent =
      row.key.substr(0, row.key.size() - layout.place_of(row.key).size());
  if (extent != extent_) {
    if (!extent_.empty()) runs_.front().cut();
    extent_ = extent;
  }
  runs_.front().add(row.key, row.value);

  const std::size_t position = region_of(table_->regions, layout.place_of(row.key));
  ++rows_;
  region_bytes_[position] += static_cast<std::int64_t>(row.key.size() + row.value.size());
  for (const Index& index : table_->indexes) {
    if (index.complete) add_entries(index, *table_->regions[position], primary_key);
  }
}

void BulkLoad::add_entries(const Index& index, const Region& region, std::string_view primary_key) {
  const index::IndexLayout& layout = *index.layout;
  layout.compute(values_, time_, primary_key, computed_);
  for (const index::Entry& entry : computed_.all()) {
    make_stored_key(layout, region.prefix, entry.key, stored_key_);
    entries_.add(
        sort_key_.assign(1, layout.is_global() ? global_entry : local_entry) += stored_key_,
        entry.value);
    ++entry_count_;
    index_bytes_[&index - table_->indexes.data()] += stored_key_.size() + entry.value.size();
    if (!layout.spec().unique || entry.has_null) continue;
    if (time_ && layout.table().expiry().deadline_of(values_, time_) <= *time_) continue;
    engine::put_number(sort_key_.assign(1, unique_claim), index.id());
    entries_.add(sort_key_ += entry.key, "");
  }
}

void BulkLoad::write_entries(const Job& job) {
  std::uint64_t previous_id = 0;
  std::string previous_claim;
  for (std::uint64_t written = 1; const auto record = entries_.next(); ++written) {
    if (written % Job::stride == 0) job.reach(share(written, entries_.size()));
    const char kind = record->key.front();
    const std::string_view key = record->key.substr(1);
    std::string_view past_id = key;
    const std::uint64_t id = engine::take_number(past_id);
    const bool same_id = id == std::exchange(previous_id, id);

    if (kind != unique_claim) {
      // Other tables' global indexes may lie between ours.
      if (!same_id) runs_[kind].cut();
      runs_[kind].add(key, record->value);
      continue;
    }
    const index::IndexLayout& layout = *table_->find_index(id)->layout;
    if (same_id && previous_claim.starts_with(layout.head(past_id, layout.value_parts()))) {
      throw Exception(Duplicate{layout, previous_claim, past_id}.error());
    }
    previous_claim = past_id;
  }
  for (engine::SortedRun& run : runs_) run.cut();
}

bool BulkLoad::ingest(ConflictLog& conflicts, const Job& job) {
  write_entries(job);
  shop_.steps.reach(Step::load_sorted);
  for (const engine::SortedRun& run : runs_) {
    shop_.storage.wait_for_room(run.family(), [&] { job.check(); });
  }
  const auto no_checkpoint = shop_.storage.hold_off_checkpoints();
  job.check();

  const std::scoped_lock closed(locks_.gate);
  const std::shared_ptr<const TableState> table = shop_.catalog.state_of(locks_);
  if (table->schema != table_->schema || !can_ingest(shop_.storage, *table)) return false;
  // The filters know nothing of these entries. New ones are made in the background.
  const auto unfiltered = std::make_shared<TableState>(*table);
  for (std::size_t position = 0; position < table->regions.size(); ++position) {
    for (Region::LocalIndex& held : unfiltered->edit_region(position).indexes) held.filter.reset();
  }
  for (Index& index : unfiltered->indexes) index.range_filter = index.next_range_filter = nullptr;
  Storage::Batch nothing(shop_.storage);
  shop_.alterer.publish(table.get(), unfiltered, nothing);
  if (time_) shop_.catalog.clock().prepare_write();
  shop_.storage.ingest_for_good(runs_);
  conflicts.add_table(locks_.id);
  account_for_ingestion();
  shop_.steps.reach(Step::load_ingested);
  return true;
}

void BulkLoad::account_for_ingestion() {
  for (std::size_t position = 0; position < region_bytes_.size(); ++position) {
    table_->regions[position]->load->bytes = region_bytes_[position];
    table_->regions[position]->load->note_deadline(Timestamp::min());
  }
  for (std::size_t position = 0; position < index_bytes_.size(); ++position) {
    table_->indexes[position].activity->bytes_written += index_bytes_[position];
  }
  shop_.meters.rows_written += rows_;
  shop_.meters.row_bytes_written += std::reduce(region_bytes_.begin(), region_bytes_.end());
  shop_.meters.entries_written += entry_count_;
}

void BulkLoad::replay(const std::function<void(engine::Record)>& visit) {
  turn_.reset();
  runs_.front().replay([&](std::string_view key, std::string_view value) { visit({key, value}); });
}

}  // namespace regiondb::region

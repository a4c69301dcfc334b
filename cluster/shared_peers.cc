#include "cluster/shared_peers.h"

#include <set>
#include <utility>

#include "cluster/outer_locks.h"
#include "engine/storage/iterator.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::cluster {
namespace {

class StoredJournal final : public region::Peers::Journal {
 public:
  StoredJournal(const Storage& storage, TableLocks& table, std::uint64_t id,
                std::vector<std::string> prefixes)
      : storage_(storage), table_(table), id_(id), prefixes_(std::move(prefixes)) {}

  void gather(region::CommitListener& listener, bool is_gate_closed) override {
    std::unique_lock closed(table_.gate, std::defer_lock);
    if (!is_gate_closed) closed.lock();
    if (gate_of(table_).journal().id != id_) {
      engine::fail(ErrorCode::conflict,
                   "another process has taken over the rewrite of table {}; run this again",
                   table_.name());
    }
    // What there is of the next epoch is read now, and again with the rest of it.
    const std::uint64_t first_epoch = std::exchange(first_epoch_, gate_of(table_).next_epoch());
    if (closed) closed.unlock();

    std::vector<KeyRange> ranges;
    ranges.reserve(prefixes_.size());
    for (const std::string& prefix : prefixes_)
      ranges.push_back(
          {Family::local_index, numbered(prefix, first_epoch), engine::prefix_end(prefix)});
    const Storage::Snapshot snapshot = storage_.snapshot();
    storage_.prefetch(ranges, {snapshot.get()});
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      for (engine::Iterator record(storage_, {snapshot.get()}, ranges[i]); record.valid();
           record.step())
        listener.record(change_in(record.key().substr(prefixes_[i].size()), record.value()));
    }
  }

  void end() override { gate_of(table_).journal() = {}; }

 private:
  static region::EntryChange change_in(std::string_view key, std::string_view value) {
    engine::take_number(key);
    region::EntryChange change{engine::take_number(key), std::string(key)};
    if (!value.empty()) change.value = engine::take_string(value);
    return change;
  }

  const Storage& storage_;
  TableLocks& table_;
  std::uint64_t id_;
  std::vector<std::string> prefixes_;
  std::uint64_t first_epoch_ = 0;
};

}  // namespace

void put_in_journal(const Region& region, std::uint64_t journal_id, std::uint64_t epoch,
                    const region::EntryChange& change, Storage::Batch& batch) {
  std::string value;
  if (change.value) engine::put_string(value, *change.value);
  batch.put(
      Family::local_index,
      numbered(numbered(journal_prefix(region, journal_id), epoch), change.index_id) + change.key,
      value);
}

std::unique_ptr<region::Peers::Journal> SharedPeers::start_journal(
    const TableState& table, const std::vector<std::size_t>& regions,
    std::vector<std::uint64_t> index_ids) {
  JournalScope scope{.id = catalog_.new_id(), .index_ids = std::move(index_ids)};
  std::vector<std::string> prefixes;
  for (const std::size_t position : regions) {
    scope.region_ids.push_back(table.regions[position]->id);
    prefixes.push_back(journal_prefix(*table.regions[position], scope.id));
  }
  std::ranges::sort(scope.region_ids);
  gate_of(*table.locks).journal() = scope;
  return std::make_unique<StoredJournal>(catalog_.storage(), *table.locks, scope.id,
                                         std::move(prefixes));
}

void SharedPeers::patrol() {
  const auto known = catalog_.latest();
  // Other processes' rows may expire before any that this one knows of.
  constexpr std::uint64_t patrols_between_sweeps = 5;
  if (++patrols_ % patrols_between_sweeps == 0) {
    for (const auto& [id, table] : known->tables->by_id()) {
      for (const auto& region : table->regions) region->load->note_deadline(Timestamp::min());
    }
  }

  std::set<std::uint64_t> being_rewritten;
  for (const auto& [id, ranges] : region::load_intents(catalog_.storage(), {}))
    being_rewritten.insert(id);
  for (const auto& [id, sharing] : known->sharing) {
    if (sharing.journal.id != 0) being_rewritten.insert(id);
  }
  for (const std::uint64_t id : being_rewritten) {
    const TableState* const table = known->tables->find(id);
    if (table != nullptr && turn_of(*table->locks).is_held()) continue;
    if (const auto turn = catalog_.leases().try_take(turn_key(id)))
      undo_rewrite(catalog_, id, *turn);
  }
}

}  // namespace regiondb::cluster

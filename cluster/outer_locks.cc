#include "cluster/outer_locks.h"

#include <utility>

#include "cluster/regions.h"
#include "engine/storage/iterator.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::cluster {
namespace {

constexpr std::size_t erasing_batch_bytes = std::size_t{64} << 10;

void erase_journal(const TableState& table, const JournalScope& journal, Storage::Batch& batch) {
  for (const auto& region : table.regions) {
    if (std::ranges::binary_search(journal.region_ids, region->id))
      batch.erase(KeyRange::of_prefix(Family::local_index, journal_prefix(*region, journal.id)));
  }
}

}  // namespace

void OuterGate::lock(const std::stop_token& stop) {
  std::unique_ptr<Lease> lease = catalog_.leases().take(gate_key(table_id_), stop);
  const auto known = catalog_.latest();
  if (const TableState* const table = known->tables->find(table_id_)) {
    sharing_ = known->sharing.at(table_id_);
    std::vector<std::string> guards;
    for (const auto& region : table->regions) add_guards(*region, guards);
    catalog_.storage().raise(guards, fixed(next_epoch()));
  }
  lease_ = std::move(lease);
}

void OuterGate::unlock() noexcept {
  const std::unique_ptr<Lease> lease = std::move(lease_);
  // If this fails, the next writer opens it.
  std::ignore = engine::guarded([&] {
    Storage::Batch batch(catalog_.storage());
    catalog_.change(table_id_, batch, [&](const Attempt& attempt, SharedCatalog::Known& next) {
      lease->give_up(attempt, batch);
      const TableState* const table = next.tables->find(table_id_);
      if (table == nullptr) return;
      Sharing& sharing = next.sharing.at(table_id_);
      if (sharing.journal.id != sharing_.journal.id) erase_journal(*table, sharing.journal, batch);
      sharing.epoch = next_epoch();
      sharing.journal = sharing_.journal;
    });
    lease->note_given_up();
  });
}

void OuterTurn::lock(const std::stop_token& stop) {
  std::unique_ptr<Lease> lease = catalog_.leases().take(turn_key(table_id_), stop);
  undo_rewrite(catalog_, table_id_, *lease);
  const auto tables = catalog_.known_tables();
  if (const auto table = tables->by_id().find(table_id_); table != tables->by_id().end()) {
    catalog_.share_sizes(*table->second);
    found_ = table->second;
  }
  is_held_ = true;
  lease_ = std::move(lease);
}

void OuterTurn::unlock() noexcept {
  const std::unique_ptr<Lease> lease = std::move(lease_);
  const std::shared_ptr<const TableState> found = std::move(found_);
  is_held_ = false;
  std::ignore = engine::guarded([&] {
    const auto tables = catalog_.known_tables();
    const TableState* const table = tables->find(table_id_);
    if (table == nullptr || lease->is_lost() || catalog_.closing().stop_requested()) return;
    catalog_.share_sizes(*table);
    if (!regions_new_in(*table, found.get()).empty()) spread_regions(catalog_.storage(), *table);
  });
}

void undo_rewrite(SharedCatalog& catalog, std::uint64_t table_id, Lease& turn) {
  SharedStorage& storage = catalog.storage();
  Storage::Batch batch(storage);
  std::string intent;
  const auto read_intent = [&] {
    return storage.get(Family::catalog, region::intent_key(table_id), {}, intent);
  };
  const bool had_intent = read_intent();
  std::string holder;
  const bool was_closed = storage.get(Family::catalog, gate_key(table_id), {}, holder);
  const auto known = catalog.latest();
  const TableState* const table = known->tables->find(table_id);
  if (table != nullptr &&
      (had_intent || was_closed || known->sharing.at(table_id).journal.id != 0)) {
    // An earlier holder confirms its turn behind the gate. So once this has closed, it has switched
    // or never will.
    const std::scoped_lock closed(table->locks->gate);
    turn.confirm();
    gate_of(*table->locks).journal() = {};
  }
  if (!had_intent || !read_intent()) return;

  // Key by key, under the lease: a build that resumes fills the same range.
  for (const KeyRange& range : region::decode_intent(intent)) {
    for (engine::Iterator key(storage, {}, range); key.valid(); key.step()) {
      batch.erase(range.family, key.key());
      if (batch.bytes() < erasing_batch_bytes) continue;
      if (catalog.closing().stop_requested()) engine::fail(ErrorCode::cancelled, "cancelled");
      turn.write(batch);
      batch.clear();
    }
  }
  batch.erase(Family::catalog, region::intent_key(table_id));
  turn.write(batch);
}

}  // namespace regiondb::cluster

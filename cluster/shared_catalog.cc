#include "cluster/shared_catalog.h"

#include <set>
#include <utility>

#include "cluster/outer_locks.h"
#include "cluster/regions.h"
#include "engine/storage/iterator.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::cluster {
namespace {

constexpr std::uint64_t cluster_format = 1;

std::string head_of(std::uint64_t version) {
  return numbered(numbered("", cluster_format), version);
}

}  // namespace

SharedCatalog::SharedCatalog(SharedStorage& storage, const StoreOptions& options,
                             const std::stop_token& closing)
    : Catalog(
          storage, options.clock ? options.clock : [&storage] { return storage.now(); }),
      storage_(storage),
      closing_(closing),
      leases_(storage, closing) {
  version_ = 1;
  if (std::string head; !storage.get(Family::catalog, head_key, {}, head)) {
    if (!options.create_if_missing || options.read_only)
      engine::fail(ErrorCode::not_found, "there is no store at {}", storage.name());
    storage.prepare();
    storage.update(head_key, [](std::string& record) {
      if (record.empty()) record = head_of(0);
    });
  }
  std::ignore = latest();
}

std::shared_ptr<const SharedCatalog::Known> SharedCatalog::known() const {
  const engine::Lock lock(mutex_);
  return known_;
}

void SharedCatalog::set_known(Known next) const {
  for (const auto& [id, table] : next.tables->by_id()) table->locks->rename(table->name());
  auto shared = std::make_shared<const Known>(std::move(next));
  const engine::Lock lock(mutex_);
  known_.swap(shared);
}

region::View SharedCatalog::view() const {
  auto [known, snapshot] = look();
  return timed({known->tables, std::move(snapshot)});
}

std::pair<std::shared_ptr<const SharedCatalog::Known>, Storage::Snapshot> SharedCatalog::look()
    const {
  for (;;) {
    std::shared_ptr<const Known> copy = known();
    const Storage::Snapshot snapshot = storage_.snapshot_from_first_read();
    const std::uint64_t version = version_at({snapshot.get()});
    if (version < copy->version) {
      engine::fail(ErrorCode::corruption, "the store at {} has been replaced since it was opened",
                   storage_.name());
    }
    if (version > copy->version) {
      const engine::Lock lock(change_mutex_);
      catch_up({snapshot.get()});
      copy = known();
    }
    // Another thread may have learnt of a later one.
    if (version == copy->version) return {copy, snapshot};
  }
}

std::uint64_t SharedCatalog::version_at(Storage::Read read) const {
  std::string record;
  if (!storage_.get(Family::catalog, head_key, read, record))
    engine::fail(ErrorCode::not_found, "the store at {} has been removed", storage_.name());
  std::string_view in = record;
  if (const std::uint64_t format = engine::take_number(in); format != cluster_format) {
    engine::fail(ErrorCode::unsupported,
                 "the store at {} has cluster format {}, and this release reads only format {}; "
                 "open it with a newer regiondb",
                 storage_.name(), format, cluster_format);
  }
  return engine::take_number(in);
}

void SharedCatalog::catch_up(Storage::Read read) const {
  const std::shared_ptr<const Known> old = known();
  Known next{version_at(read)};
  if (next.version <= old->version) return;
  for (engine::Iterator record(storage_, read,
                               KeyRange::of_prefix(Family::catalog, sharing_prefix));
       record.valid(); record.step()) {
    std::string_view id = record.key().substr(sharing_prefix.size());
    next.sharing[engine::take_number(id)] = Sharing::decode(record.value());
  }

  const region::Tables all =
      old->sharing.empty() ? region::load_tables(storage_, read) : region::Tables();
  const auto tables = std::make_shared<region::Tables>();
  region::Regions reloaded;
  for (const auto& [id, sharing] : next.sharing) {
    const TableState* const was = old->tables->find(id);
    if (was != nullptr && old->sharing.at(id).revision == sharing.revision) {
      tables->put(old->tables->by_id().at(id));
      continue;
    }
    const region::Tables one =
        old->sharing.empty() ? region::Tables() : region::load_tables(storage_, read, id);
    const TableState* const loaded = (old->sharing.empty() ? all : one).find(id);
    if (loaded == nullptr) engine::fail_damaged(fmt::format("the catalog lacks table {}", id));
    const auto fresh = std::make_shared<TableState>(*loaded);
    take_over(*fresh, was);
    std::ranges::move(regions_new_in(*fresh, was), std::back_inserter(reloaded));
    tables->put(fresh);
  }
  read_sizes(storage_, read, reloaded);
  next.tables = tables;
  set_known(std::move(next));
}

/// Keeps what is this process's own.
void SharedCatalog::take_over(TableState& fresh, const TableState* old) const {
  fresh.set_outdated_indexes_aside("a process with other versions of regiondb or ICU has built it");
  if (old == nullptr) return add_outer_locks(*fresh.locks);
  fresh.locks = old->locks;
  fresh.observers = old->observers;
  for (region::Index& index : fresh.indexes) {
    if (const region::Index* const was = old->find_index(index.id()))
      index.activity = was->activity;
  }
  for (std::size_t position = 0; position < fresh.regions.size(); ++position) {
    if (const Region* const was = find_region(*old, *fresh.regions[position]))
      fresh.edit_region(position).load = was->load;
  }
}

void SharedCatalog::add_outer_locks(TableLocks& table) const {
  // Reading the catalog only makes the locks. It takes a writer to use them.
  auto& catalog = const_cast<SharedCatalog&>(*this);
  table.gate.outer = std::make_unique<OuterGate>(catalog, table.id);
  table.turns.outer = std::make_unique<OuterTurn>(catalog, table.id);
}

void SharedCatalog::change(std::uint64_t table_id, Storage::Batch& batch,
                           const std::function<void(const Attempt&, Known&)>& edit) {
  // Throughout, or another thread would load our change without what is this process's own.
  const engine::Lock lock(change_mutex_);
  Known next;
  storage_.transact([&](Attempt& attempt) REQUIRES(change_mutex_) {
    // Not from the attempt, which may see what a failover will undo.
    catch_up({storage_.snapshot_from_first_read().get()});
    next = *known();
    if (version_at({attempt.snapshot().get()}) != next.version++) attempt.give_way();
    edit(attempt, next);
    batch.put(Family::catalog, head_key, head_of(next.version));
    if (const auto sharing = next.sharing.find(table_id); sharing != next.sharing.end()) {
      batch.put(Family::catalog, numbered(sharing_prefix, table_id), sharing->second.encode());
    } else {
      batch.erase(Family::catalog, numbered(sharing_prefix, table_id));
    }
    attempt.commit(batch);
  });
  set_known(std::move(next));
}

void SharedCatalog::install(const TableState* before, const std::shared_ptr<TableState>& after,
                            Storage::Batch& batch) {
  TableLocks& table = *(after ? after->locks : before->locks);
  if (before == nullptr) add_outer_locks(table);
  // New guards are closed, as the old ones are, unless the table is new.
  if (after)
    store_region_records(before, *after, before != nullptr ? gate_of(table).next_epoch() : 0,
                         batch);
  change(table.id, batch, [&](const Attempt& attempt, Known& next) {
    if (before != nullptr) gate_of(table).lease().prove(attempt, batch);
    const auto tables = std::make_shared<region::Tables>(*next.tables);
    tables->replace(before, after);
    next.tables = tables;
    next.sharing[table.id].revision = next.version;
    if (!after) next.sharing.erase(table.id);
  });
  if (before == nullptr) spread_regions(storage_, *after);
}

std::uint64_t SharedCatalog::new_id() {
  const engine::Lock lock(ids_mutex_);
  if (const std::uint64_t version = known()->version; version != ids_.version) ids_ = {version};
  if (ids_.next == ids_.end) {
    const std::uint64_t count = std::max<std::uint64_t>(2, ids_.given);
    std::uint64_t first = 0;
    storage_.transact([&](Attempt& attempt) {
      first = region::load_next_id(storage_, {attempt.snapshot().get()});
      Storage::Batch batch(storage_);
      region::store_next_id(first + count, batch);
      attempt.commit(batch);
    });
    ids_.next = first;
    ids_.end = first + count;
  }
  ++ids_.given;
  return ids_.next++;
}

void SharedCatalog::share_sizes(const TableState& table) {
  const engine::Lock lock(sizes_mutex_);
  pool_sizes(storage_, table.regions);
}

void SharedCatalog::intend(const TableLocks& table, std::span<const KeyRange> ranges) {
  Storage::Batch batch(storage_);
  batch.put(Family::catalog, region::intent_key(table.id), region::encode_intent(ranges));
  table.turns.write(storage_, batch);
}

void SharedCatalog::abandon(std::uint64_t table_id, std::span<const KeyRange> /*ranges*/) {
  // That of a table that has been dropped is left to the next patrol.
  if (const auto tables = known_tables(); const TableState* const table = tables->find(table_id))
    undo_rewrite(*this, table_id, turn_of(*table->locks).lease());
}

}  // namespace regiondb::cluster

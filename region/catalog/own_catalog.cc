#include "region/catalog/own_catalog.h"

#include "region/catalog/records.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::region {
namespace {

Storage& of_known_format(Storage& storage) {
  check_format(storage);
  return storage;
}

}  // namespace

OwnCatalog::OwnCatalog(Storage& storage, bool read_only, StoreClock::Source time)
    : Catalog(of_known_format(storage), std::move(time)), storage_(storage) {
  next_id_ = stored_next_id_ = load_next_id(storage_);
  Tables tables = load_tables(storage_);
  if (read_only) {
    for (const auto& [id, table] : Tables::ById(tables.by_id())) {
      const auto copy = std::make_shared<TableState>(*table);
      copy->set_outdated_indexes_aside("it must be rebuilt; open the store for writing once");
      tables.put(copy);
    }
  }
  tables_ = std::make_shared<const Tables>(std::move(tables));
  Copies copies = copies_of(tables_);
  hand_out(copies);
}

std::shared_ptr<const Tables> OwnCatalog::tables() const {
  if (version_ % 2 == 0) {
    Copy& copy = copies_.mine();
    const engine::Lock lock(copy.mutex);
    return copy.tables;
  }
  const engine::Lock lock(mutex_);
  return tables_;
}

View OwnCatalog::view() const {
  View view;
  Pending pending;
  while (!view.snapshot) {
    const std::uint64_t version = version_;
    view = timed({tables(), storage_.snapshot()});
    if (version % 2 == 0 && version_ == version) return view;
    const engine::Lock lock(mutex_);
    view = {tables_, storage_.snapshot_at_once(), clock().now()};
    pending = pending_;
  }
  if (!pending.tables) return view;
  // A change is being written, which can take long in a stall. The snapshot has all of it or none.
  const Result<std::uint64_t> stored =
      engine::guarded([&] { return load_next_id(storage_, view.read()); });
  if (!stored.ok()) {
    const engine::Lock writing(write_mutex_);
    return timed({tables(), storage_.snapshot()});
  }
  if (stored.value() == pending.stored_next_id) view.tables = std::move(pending.tables);
  return view;
}

void OwnCatalog::save_next_id() {
  const engine::Lock writing(write_mutex_);
  if (stored_next_id_ <= next_id_) return;
  Storage::Batch batch(storage_);
  store_next_id(next_id_, batch);
  storage_.write(batch, /*sync=*/false);
  stored_next_id_ = next_id_;
}

void OwnCatalog::intend(const TableLocks& table, std::span<const KeyRange> ranges) {
  Storage::Batch batch(storage_);
  batch.put(Family::catalog, intent_key(table.id), encode_intent(ranges));
  const engine::Lock writing(write_mutex_);
  write(batch, tables());
}

void OwnCatalog::abandon(std::uint64_t table_id, std::span<const KeyRange> ranges) {
  Storage::Batch batch(storage_);
  for (const KeyRange& range : ranges) batch.erase(range);
  batch.erase(Family::catalog, intent_key(table_id));
  storage_.write(batch, /*sync=*/false);
}

void OwnCatalog::install(const TableState* before, const std::shared_ptr<TableState>& after,
                         Storage::Batch& batch) {
  const engine::Lock writing(write_mutex_);
  const auto next = std::make_shared<Tables>(*tables());
  next->replace(before, after);
  const auto is_new = [](const Index& index) { return index.layout->needs_format_2(); };
  if (after && !batch.empty() &&
      (needs_format_2(*after->layout) || std::ranges::any_of(after->indexes, is_new))) {
    clock().prepare_write();
  }
  write(batch, next);
  if (after) after->locks->rename(after->name());
}

OwnCatalog::Copies OwnCatalog::copies_of(const std::shared_ptr<const Tables>& tables) {
  Copies copies;
  for (auto& copy : copies)
    copy = {std::make_shared<std::shared_ptr<const Tables>>(tables), tables.get()};
  return copies;
}

void OwnCatalog::hand_out(Copies& copies) {
  std::size_t position = 0;
  copies_.for_each([&](Copy& copy) {
    const engine::Lock lock(copy.mutex);
    copy.tables.swap(copies[position++]);
  });
}

void OwnCatalog::write(Storage::Batch& batch, std::shared_ptr<const Tables> next) {
  Copies copies = copies_of(next);
  const auto set_pending = [&](Pending pending) {
    const engine::Lock lock(mutex_);
    pending_ = std::move(pending);
  };
  // It differs from the one before, so that a reader can tell whether it sees this batch.
  std::uint64_t next_id = next_id_;
  if (next_id == stored_next_id_) ++next_id;
  if (!batch.empty()) store_next_id(next_id, batch);

  ++version_;
  if (!batch.empty()) {
    set_pending({next, next_id});
    try {
      storage_.write(batch, /*sync=*/false);
    } catch (...) {
      set_pending({});
      ++version_;
      throw;
    }
    stored_next_id_ = next_id;
  }
  const engine::Lock lock(mutex_);
  pending_ = {};
  tables_.swap(next);
  hand_out(copies);
  ++version_;
}

}  // namespace regiondb::region

#include "region/catalog/catalog.h"

#include "engine/codec/bytes.h"
#include "region/catalog/records.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::region {
namespace {

void set_outdated_indexes_aside(Tables& tables) {
  for (const auto& [id, table] : Tables::ById(tables.by_id())) {
    const auto copy = std::make_shared<TableState>(*table);
    for (Index& index : copy->indexes) {
      if (index.state != IndexState::active || index.rules == index.layout->rules()) continue;
      index.state = IndexState::inactive;
      index.failure = "it must be rebuilt; open the store for writing once";
    }
    copy->derive(table.get());
    tables.put(copy);
  }
}

}  // namespace

Catalog::Catalog(Storage& storage, bool read_only) : storage_(storage) {
  check_format(storage_);
  next_id_ = load_next_id(storage_);
  Tables tables = load_tables(storage_);
  if (read_only) set_outdated_indexes_aside(tables);
  tables_ = std::make_shared<const Tables>(std::move(tables));
}

std::shared_ptr<const Tables> Catalog::tables() const {
  const engine::Lock lock(mutex_);
  return tables_;
}

View Catalog::view() const {
  const engine::Lock lock(mutex_);
  return {.tables = tables_, .snapshot = storage_.snapshot()};
}

std::shared_ptr<const TableState> Catalog::state_of(const TableLocks& table) const {
  std::shared_ptr<const Tables> all = tables();
  const TableState* const state = &all->at(table);
  return {std::move(all), state};
}

void Catalog::intend(std::uint64_t table_id, std::span<const KeyRange> ranges) {
  Storage::Batch batch(storage_);
  batch.put(Family::catalog, intent_key(table_id), encode_intent(ranges));
  const engine::Lock lock(mutex_);
  write(batch);
}

void Catalog::abandon(std::uint64_t table_id, std::span<const KeyRange> ranges) {
  Storage::Batch batch(storage_);
  for (const KeyRange& range : ranges) batch.erase(range);
  batch.erase(Family::catalog, intent_key(table_id));
  storage_.write(batch, /*sync=*/false);
}

std::vector<KeyRange> Catalog::publish(const TableState* before, std::shared_ptr<TableState> after,
                                       Storage::Batch& batch) {
  if (after) after->derive(before);
  std::vector<KeyRange> dead = store_difference(before, after.get(), batch);
  for (const KeyRange& range : dead) batch.erase(range);

  const engine::Lock lock(mutex_);
  if (before == nullptr && tables_->find(after->name()) != nullptr) {
    engine::fail(ErrorCode::already_exists, "a table named {} already exists", after->name());
  }
  auto tables = std::make_shared<Tables>(*tables_);
  after ? tables->put(std::move(after)) : tables->erase(*before);
  if (!batch.empty()) write(batch);
  tables_ = std::move(tables);
  return dead;
}

void Catalog::write(Storage::Batch& batch) {
  std::string next_id;
  engine::put_number(next_id, next_id_);
  batch.put(Family::catalog, next_id_key, next_id);
  storage_.write(batch, /*sync=*/false);
}

}  // namespace regiondb::region

#include "region/catalog/catalog.h"

#include "region/catalog/records.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::region {
namespace {

Storage& of_known_format(Storage& storage) {
  check_format(storage);
  return storage;
}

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

void assert_invariants(const TableState& table) {
  engine::assert_that("a table's regions cover its places once", [&] {
    const auto start_of = [](const auto& region) { return std::string_view(region->start); };
    return table.regions.front()->start.empty() &&
           std::ranges::adjacent_find(table.regions, std::greater_equal(), start_of) ==
               table.regions.end();
  });
  engine::assert_that("a region lists indexes of its table, ascending", [&] {
    return std::ranges::all_of(table.regions, [&](const auto& region) {
      return std::ranges::is_sorted(region->indexes, {}, &Region::LocalIndex::id) &&
             std::ranges::all_of(region->indexes, [&](const auto& held) {
               return table.find_index(held.id) != nullptr;
             });
    });
  });
  engine::assert_that("only an index that is being built has a predecessor", [&] {
    return std::ranges::all_of(table.indexes, [&](const Index& index) {
      return index.state == IndexState::building || table.predecessor_of(index) == nullptr;
    });
  });
}

}  // namespace

Catalog::Catalog(Storage& storage, bool read_only, StoreClock::Source time)
    : storage_(of_known_format(storage)), clock_(storage, std::move(time)) {
  next_id_ = stored_next_id_ = load_next_id(storage_);
  Tables tables = load_tables(storage_);
  if (read_only) set_outdated_indexes_aside(tables);
  tables_ = std::make_shared<const Tables>(std::move(tables));
  Copies copies = copies_of(tables_);
  hand_out(copies);
}

std::shared_ptr<const Tables> Catalog::tables() const {
  if (version_ % 2 == 0) {
    Copy& copy = copies_.mine();
    const engine::Lock lock(copy.mutex);
    return copy.tables;
  }
  const engine::Lock lock(mutex_);
  return tables_;
}

View Catalog::view() const {
  View view;
  Pending pending;
  while (!view.snapshot) {
    const std::uint64_t version = version_;
    view = timed({tables(), storage_.snapshot()});
    if (is_still(version)) return view;
    const engine::Lock lock(mutex_);
    view = {tables_, storage_.snapshot_at_once(), clock_.now()};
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

std::shared_ptr<const TableState> Catalog::state_of(const TableLocks& table) const {
  std::shared_ptr<const Tables> all = tables();
  const TableState* const state = &all->at(table);
  return {std::move(all), state};
}

void Catalog::save_next_id() {
  const engine::Lock writing(write_mutex_);
  if (stored_next_id_ <= next_id_) return;
  Storage::Batch batch(storage_);
  store_next_id(next_id_, batch);
  storage_.write(batch, /*sync=*/false);
  stored_next_id_ = next_id_;
}

void Catalog::intend(std::uint64_t table_id, std::span<const KeyRange> ranges) {
  Storage::Batch batch(storage_);
  batch.put(Family::catalog, intent_key(table_id), encode_intent(ranges));
  const engine::Lock writing(write_mutex_);
  write(batch, tables());
}

void Catalog::abandon(std::uint64_t table_id, std::span<const KeyRange> ranges) {
  Storage::Batch batch(storage_);
  for (const KeyRange& range : ranges) batch.erase(range);
  batch.erase(Family::catalog, intent_key(table_id));
  storage_.write(batch, /*sync=*/false);
}

std::vector<KeyRange> Catalog::publish(const TableState* before,
                                       const std::shared_ptr<TableState>& after,
                                       Storage::Batch& batch) {
  engine::assert_that("a table changes behind its gate",
                      [&] { return before == nullptr || LockOrder::holds(Rank::gate); });
  if (after) after->derive(before);
  if (after) assert_invariants(*after);
  std::vector<KeyRange> dead = store_difference(before, after.get(), batch);
  for (const KeyRange& range : dead) batch.erase(range);

  const LockOrder::Place place(Rank::catalog);
  const engine::Lock writing(write_mutex_);
  const auto next = std::make_shared<Tables>(*tables());
  const bool is_renamed = before != nullptr && after && before->name() != after->name();
  const TableState* const namesake =
      before == nullptr || is_renamed ? next->find(after->name()) : nullptr;
  if (namesake != nullptr && namesake->locks != after->locks) {
    engine::fail(ErrorCode::already_exists, "a table named {} already exists", after->name());
  }
  const auto is_new = [](const Index& index) { return index.layout->needs_format_2(); };
  if (after && !batch.empty() &&
      (needs_format_2(*after->layout) || std::ranges::any_of(after->indexes, is_new))) {
    clock_.prepare_write();
  }
  after ? next->put(after) : next->erase(*before);
  write(batch, next);
  if (is_renamed) after->locks->rename(after->name());
  if (before != nullptr && before->layout->identity() && (!after || !after->layout->identity()))
    identities_.forget(before->layout->id());
  return dead;
}

Catalog::Copies Catalog::copies_of(const std::shared_ptr<const Tables>& tables) {
  Copies copies;
  for (auto& copy : copies)
    copy = {std::make_shared<std::shared_ptr<const Tables>>(tables), tables.get()};
  return copies;
}

void Catalog::hand_out(Copies& copies) {
  std::size_t position = 0;
  copies_.for_each([&](Copy& copy) {
    const engine::Lock lock(copy.mutex);
    copy.tables.swap(copies[position++]);
  });
}

void Catalog::write(Storage::Batch& batch, std::shared_ptr<const Tables> next) {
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

#include "region/api/handles.h"

#include "region/read/gets.h"

namespace regiondb::region {

Snapshot Handles::snapshot(const std::shared_ptr<Core>& core,
                           const std::function<Vantage()>& take) {
  auto handle = std::make_shared<SnapshotHandle>(core);
  handle->taken = core->serve([&] {
    handle->vantage = take();
    handle->loan.emplace(core->lifetime, [&view = handle->vantage.view] { view.snapshot.reset(); });
  });
  return Snapshot(std::move(handle));
}

std::vector<Write> Handles::writes_of(const Batch& batch, const Core& core) {
  std::vector<Write> writes;
  writes.reserve(batch.size());
  for (const BatchStep& step : batch.steps_) {
    check_belongs(*step.table, core);
    writes.push_back({step.kind, step.table->locks.get(), step.fields, step.key, &step.modifier,
                      step.condition ? &*step.condition : nullptr});
  }
  return writes;
}

void check_belongs(const TableHandle& table, const Core& core) {
  if (table.core.get() == &core) return;
  engine::fail(ErrorCode::invalid_argument, "table {} belongs to another store",
               table.locks->name());
}

Vantage vantage_for(const TableHandle& table, const std::optional<Snapshot>& snapshot) {
  if (!snapshot) return {table.core->catalog.view()};
  const SnapshotHandle& held = Handles::handle_of(*snapshot);
  if (held.core != table.core) {
    engine::fail(ErrorCode::invalid_argument, "the snapshot is not of the store that has table {}",
                 table.locks->name());
  }
  held.taken.value();
  return held.vantage;
}

std::optional<Row> get_row(const TableHandle& table, const Vantage* vantage, const Key& key,
                           const ReadOptions& options) {
  Core& core = *table.core;
  const Clock::time_point start = Clock::now();
  const auto get = [&](const Vantage& from) {
    std::optional<Row> row;
    get_rows(core.storage, from, *table.locks, {&key, 1}, options, {&row, 1});
    return row;
  };
  std::optional<Row> row =
      vantage != nullptr
          ? get(*vantage)
          : core.catalog.read_latest([&](View view) { return get({std::move(view)}); });
  core.meters.gets.record_since(start);
  return row;
}

std::vector<std::optional<Row>> get_rows(const TableHandle& table, const Vantage& vantage,
                                         std::span<const Key> keys, const ReadOptions& options) {
  std::vector<std::optional<Row>> rows(keys.size());
  get_rows(table.core->storage, vantage, *table.locks, keys, options, rows);
  return rows;
}

}  // namespace regiondb::region

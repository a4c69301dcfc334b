#include "region/write/alterer.h"

#include <utility>

#include "region/catalog/definitions.h"

namespace regiondb::region {

std::shared_ptr<TableLocks> Alterer::create_table(const TableSpec& spec,
                                                  const std::vector<Key>& split_points,
                                                  const Mandate& mandate) {
  const std::shared_ptr<TableState> table = new_table(catalog_, spec, split_points);
  // Its feed is only for followers, and a cluster has none.
  if (spec.is_internal && storage_.is_shared()) set_change_feed(*table, false);
  Storage::Batch batch(storage_);
  publish(nullptr, table, batch, mandate);
  make_durable();
  return table->locks;
}

void Alterer::drop_table(std::string_view name, const Mandate& mandate) {
  const std::shared_ptr<TableLocks> table = catalog_.tables()->at(name).locks;
  {
    const std::scoped_lock closed(table->gate);
    Storage::Batch batch(storage_);
    publish(catalog_.state_of(*table).get(), nullptr, batch, mandate);
  }
  make_durable();
}

void Alterer::alter(TableLocks& table,
                    const std::function<void(TableState&, Storage::Batch&)>& edit,
                    const Mandate& mandate) {
  const std::scoped_lock closed(table.gate);
  const std::shared_ptr<const TableState> before = catalog_.state_of(table);
  auto after = std::make_shared<TableState>(*before);
  Storage::Batch batch(storage_);
  edit(*after, batch);
  publish(before.get(), after, batch, mandate);
}

void Alterer::define(TableLocks& table, const std::function<void(TableState&)>& edit,
                     const Mandate& mandate) {
  alter(table, [&](TableState& state, Storage::Batch& /*batch*/) { edit(state); }, mandate);
  upkeep_.after_definition();
  make_durable();
}

void Alterer::publish(const TableState* before, const std::shared_ptr<TableState>& after,
                      Storage::Batch& batch, const Mandate& mandate) {
  const FeedRecord record = FeedRecord::of_difference(storage_, before, after.get());
  publish(before, after, batch, mandate, record);
}

void Alterer::publish(const TableState* before, const std::shared_ptr<TableState>& after,
                      Storage::Batch& batch, const Mandate& mandate, const FeedRecord& record) {
  const auto write = [&] {
    if (record.needs_format_2()) catalog_.clock().prepare_write();
    upkeep_.after_erasure(catalog_.publish(before, after, batch));
  };
  if (record.empty()) return write();
  feed_.append(record, mandate, batch, write);
}

}  // namespace regiondb::region

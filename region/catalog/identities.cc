#include "region/catalog/identities.h"

#include <algorithm>

#include "engine/failure.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::region {

void Identities::settle(const engine::TableLayout& table, Value& value) {
  constexpr std::int64_t numbers_ahead = 1000;
  const engine::Lock lock(mutex_);
  Counter& counter = counter_of(table.id());
  if (value.is_null()) {
    if (counter.last == INT64_MAX) {
      engine::fail(ErrorCode::out_of_range, "identity column {} of table {} has no numbers left",
                   table.spec().identity_column, table.name());
    }
    value = counter.last + 1;
  }
  table.fit(table.identity().value(), value);
  const std::int64_t number = value.as<std::int64_t>();
  if (number > counter.stored)
    store(table.id(), counter, number + std::min(numbers_ahead, INT64_MAX - number));
  counter.last = std::max(counter.last, number);
}

void Identities::forget(std::uint64_t table_id) {
  const engine::Lock lock(mutex_);
  counters_.erase(table_id);
}

void Identities::save() {
  const engine::Lock lock(mutex_);
  for (auto& [table_id, counter] : counters_) {
    if (counter.stored != counter.last) store(table_id, counter, counter.last);
  }
}

Identities::Counter& Identities::counter_of(std::uint64_t table_id) {
  if (const auto known = counters_.find(table_id); known != counters_.end()) return known->second;
  std::int64_t bound = 0;
  if (std::string record; storage_.get(Family::catalog, identity_key(table_id), {}, record)) {
    std::string_view in = record;
    bound = static_cast<std::int64_t>(std::min<std::uint64_t>(engine::take_number(in), INT64_MAX));
  }
  return counters_[table_id] = {bound, bound};
}

void Identities::store(std::uint64_t table_id, Counter& counter, std::int64_t bound) {
  std::string record;
  engine::put_number(record, bound);
  Storage::Batch batch(storage_);
  batch.put(Family::catalog, identity_key(table_id), record);
  storage_.write(batch, /*sync=*/false);
  counter.stored = bound;
}

}  // namespace regiondb::region

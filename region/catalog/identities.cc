#include "region/catalog/identities.h"

#include <algorithm>

#include "engine/failure.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::region {

namespace {

std::int64_t bound_in(std::string_view record) {
  if (record.empty()) return 0;
  return static_cast<std::int64_t>(std::min<std::uint64_t>(engine::take_number(record), INT64_MAX));
}

void set_bound(std::string& record, std::int64_t bound) {
  record.clear();
  engine::put_number(record, bound);
}

}  // namespace

void Identities::settle(const engine::TableLayout& table, Value& value) {
  const engine::Lock lock(mutex_);
  Counter& counter = counter_of(table.id());
  if (value.is_null()) {
    if (counter.last == counter.stored) reserve(table.id(), counter, 0);
    if (counter.last == INT64_MAX) {
      engine::fail(ErrorCode::out_of_range, "identity column {} of table {} has no numbers left",
                   table.spec().identity_column, table.name());
    }
    value = counter.last + 1;
  }
  table.fit(table.identity().value(), value);
  const std::int64_t number = value.as<std::int64_t>();
  if (number > counter.stored) reserve(table.id(), counter, number);
  counter.last = std::max(counter.last, number);
}

void Identities::forget(std::uint64_t table_id) {
  const engine::Lock lock(mutex_);
  counters_.erase(table_id);
}

void Identities::save() {
  const engine::Lock lock(mutex_);
  for (auto& [table_id, counter] : counters_) {
    if (counter.stored == counter.last) continue;
    storage_.update(identity_key(table_id), [&was = counter](std::string& record) {
      set_bound(record, bound_in(record) == was.stored ? was.last : bound_in(record));
    });
    counter.stored = counter.last;
  }
}

Identities::Counter& Identities::counter_of(std::uint64_t table_id) {
  if (const auto known = counters_.find(table_id); known != counters_.end()) return known->second;
  std::string record;
  storage_.get(Family::catalog, identity_key(table_id), {}, record);
  return counters_[table_id] = {bound_in(record), bound_in(record)};
}

void Identities::reserve(std::uint64_t table_id, Counter& counter, std::int64_t at_least) {
  constexpr std::int64_t numbers_ahead = 1000;
  Counter next;
  storage_.update(identity_key(table_id), [&](std::string& record) {
    // Numbers up to a bound that is not ours may be in use.
    next.last = bound_in(record) == counter.stored ? counter.last : bound_in(record);
    const std::int64_t highest = std::max(next.last, at_least);
    next.stored = highest + std::min(numbers_ahead, INT64_MAX - highest);
    set_bound(record, next.stored);
  });
  counter = next;
}

}  // namespace regiondb::region

#include "query/schema/registry.h"

#include "engine/failure.h"
#include "engine/names.h"

namespace regiondb::query {

Registry::Registry(std::string_view table, std::vector<Column> columns, bool change_feed)
    : spec_{.name = std::string(table),
            .columns = std::move(columns),
            .key = {"key"},
            .max_region_bytes = 0,
            .change_feed = change_feed,
            .is_internal = true} {
  spec_.columns.insert(spec_.columns.begin(),
                       {{"key", Type::varchar()}, {"name", Type::varchar(), false}});
}

std::optional<Table> Registry::table_at(const Store& store,
                                        const std::optional<Snapshot>& snapshot) const {
  auto table = engine::guarded([&] {
    Table found = store.table(spec_.name).value();
    return found.schema(snapshot).value()->table.is_internal ? std::optional(std::move(found))
                                                             : std::nullopt;
  });
  if (!table.ok() && table.error().code == ErrorCode::not_found) return std::nullopt;
  return std::move(table).value();
}

std::optional<Row> Registry::find(const Store& store, std::string_view name,
                                  const std::optional<Snapshot>& snapshot) const {
  const std::optional<Table> rows = table_at(store, snapshot);
  if (!rows) return std::nullopt;
  return rows->get({engine::folded_name(name)}, {snapshot}).value();
}

std::vector<Row> Registry::all(const Store& store, const std::optional<Snapshot>& snapshot) const {
  std::vector<Row> found;
  if (const std::optional<Table> rows = table_at(store, snapshot)) {
    for (const Row& row : rows->scan({.read = {snapshot}}).value()) found.push_back(row);
  }
  return found;
}

bool Registry::add(const Store& store, const std::string& name, Fields fields) const {
  std::optional<Table> rows = table_at(store, {});
  if (!rows) {
    Result<Table> made = store.create_table(spec_);
    // Another session may have been quicker.
    if (!made.ok()) rows = table_at(store, {});
    if (!rows) rows = std::move(made).value();
  }
  fields.push_back({"key", engine::folded_name(name)});
  fields.push_back({"name", name});
  const Result<void> added = rows->insert(fields);
  if (!added.ok() && added.error().code == ErrorCode::constraint) return false;
  added.value();
  return true;
}

bool Registry::remove(const Store& store, std::string_view name) const {
  const std::optional<Table> rows = table_at(store, {});
  bool was_there = false;
  const auto erase = [&](Row& /*row*/, bool exists) {
    was_there = exists;
    return Edit::erase;
  };
  if (rows) rows->modify({engine::folded_name(name)}, erase).value();
  return was_there;
}

// docs/format.md describes these columns.

const Registry& view_registry() {
  static const Registry views("regiondb:views", {{"columns", Type::varbinary(), false},
                                                 {"query", Type::varchar(), false},
                                                 {"schema", Type::varchar(), false}});
  return views;
}

const Registry& sequence_registry() {
  static const Registry sequences(sequence_table,
                                  {{"id", Type::bigint(), false},
                                   {"next", Type::bigint()},
                                   {"increment", Type::bigint(), false},
                                   {"min_value", Type::bigint(), false},
                                   {"max_value", Type::bigint(), false},
                                   {"cycle", Type::boolean(), false},
                                   {"cache", Type::bigint(), false}},
                                  /*change_feed=*/true);
  return sequences;
}

const Registry& schema_registry() {
  static const Registry schemas("regiondb:schemas", {});
  return schemas;
}

}  // namespace regiondb::query

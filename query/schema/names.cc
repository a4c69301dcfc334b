#include "query/schema/names.h"

#include "engine/names.h"
#include "query/schema/registry.h"

namespace regiondb::query {

std::string in_schema(std::string_view name, std::string_view schema) {
  if (schema.empty() || name.find('.') != std::string_view::npos) return std::string(name);
  return fmt::format("{}.{}", schema, name);
}

bool is_taken(std::string_view name, const Store& store) {
  return store.table(name).ok() || view_registry().find(store, name);
}

std::string meant_name(const Name& name, const Context& context) {
  const std::string whole = in_schema(name.text, context.schema);
  return whole != name.text && is_taken(whole, context.store()) ? whole : name.text;
}

std::optional<Table> find_table(const Name& name, const Context& context) {
  auto table = context.store().table(meant_name(name, context));
  if (!table.ok() && table.error().code == ErrorCode::not_found) return std::nullopt;
  const auto schema = table.value().schema();
  if (schema.ok() && schema.value()->table.is_internal) return std::nullopt;
  return std::move(table).value();
}

Table table_named(const Name& name, const Context& context) {
  if (std::optional<Table> table = find_table(name, context)) return std::move(*table);
  const Store& store = context.store();
  if (view_registry().find(store, meant_name(name, context))) {
    engine::fail_at(name.place, ErrorCode::refused,
                    "{} is a view, not a table; a view is read-only, and DROP VIEW drops it",
                    name.text);
  }
  std::vector<std::string> known;
  for (const Table& other : store.tables()) known.push_back(other.name());
  for (const Row& view : view_registry().all(store)) known.push_back(view["name"].to_string());
  engine::fail_at(name.place, ErrorCode::not_found, "no table named {}{}", name.text,
                  engine::suggestion(name.text, known));
}

}  // namespace regiondb::query

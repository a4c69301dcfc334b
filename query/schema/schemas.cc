#include "query/schema/schemas.h"

#include <map>

#include "engine/names.h"
#include "query/schema/registry.h"

namespace regiondb::query {
namespace {

/// Of all tables, views and sequences.
std::vector<std::string> whole_names(const Store& store) {
  std::vector<std::string> names;
  for (const Table& table : store.tables()) names.push_back(table.name());
  for (const Registry* const registry : {&view_registry(), &sequence_registry()}) {
    for (const Row& row : registry->all(store)) names.push_back(row["name"].to_string());
  }
  return names;
}

/// Empty if it has none.
std::string schema_in(const std::string& name) {
  const std::size_t dot = name.find('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

}  // namespace

std::vector<std::string> schemas_of(const Store& store) {
  std::map<std::string, std::string> by_folded_name;
  const auto note = [&](const std::string& schema) {
    if (!schema.empty()) by_folded_name.emplace(engine::folded_name(schema), schema);
  };
  for (const Row& row : schema_registry().all(store)) note(row["name"].to_string());
  for (const std::string& name : whole_names(store)) note(schema_in(name));
  std::vector<std::string> schemas;
  schemas.reserve(by_folded_name.size());
  for (const auto& [folded, schema] : by_folded_name) schemas.push_back(schema);
  return schemas;
}

void create_schema(const CreateSchema& create, const Store& store) {
  const auto& [name, place] = create.schema;
  if (name.find('.') != std::string::npos)
    engine::fail_at(place, ErrorCode::invalid_argument, "a schema's name cannot have a dot");
  if (schema_registry().add(store, name) || create.if_not_exists) return;
  engine::fail_at(place, ErrorCode::already_exists, "a schema named {} already exists", name);
}

void drop_schema(const DropSchema& drop, SessionState& session) {
  const Name& schema = drop.schema;
  for (const std::string& name : whole_names(session.store)) {
    if (engine::same_name(schema_in(name), schema.text))
      engine::fail_at(schema.place, ErrorCode::refused, "schema {} still holds {}", schema.text,
                      name);
  }
  if (!schema_registry().remove(session.store, schema.text) && !drop.if_exists)
    engine::fail_at(schema.place, ErrorCode::not_found, "no schema named {}", schema.text);
  if (engine::same_name(session.schema, schema.text)) session.schema.clear();
}

void use_schema(const Name& schema, SessionState& session) {
  if (schema.text.empty()) return session.schema.clear();
  const std::vector<std::string> known = schemas_of(session.store);
  for (const std::string& name : known) {
    if (!engine::same_name(name, schema.text)) continue;
    session.schema = name;
    return;
  }
  engine::fail_at(schema.place, ErrorCode::not_found, "no schema named {}{}", schema.text,
                  engine::suggestion(schema.text, known));
}

}  // namespace regiondb::query

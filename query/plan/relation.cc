#include "query/plan/relation.h"

#include <algorithm>

#include "engine/expression/bind.h"
#include "engine/names.h"

namespace regiondb::query {

Table table_named(const Name& name, const Store& store) {
  auto table = store.table(name.text);
  if (table.ok() || table.error().code != ErrorCode::not_found) return std::move(table).value();
  std::vector<std::string> known;
  for (const Table& other : store.tables()) known.push_back(other.name());
  engine::fail_at(name.place, ErrorCode::not_found, "no table named {}{}", name.text,
                  engine::suggestion(name.text, known));
}

Relation::Relation(const Name& name, Context& context)
    : table(table_named(name, context.store())),
      schema(engine::at(name.place, [&] { return table.schema(context.snapshot()).value(); })) {
  for (const KeyColumn& part : spec().key) key.push_back(spec().find_column(part.name).value());
  if (!spec().multi_tenant || !context.tenant()) return;
  auto value = Value::parse(*context.tenant(), spec().columns[key[0]].type);
  if (!value.ok()) {
    engine::fail_at(name.place, value.error().code, "the tenant does not suit table {}: {}",
                    spec().name, value.error().message);
  }
  tenant = std::move(value).value();
  all_but_tenant = spec().columns;
  all_but_tenant.erase(all_but_tenant.begin() + static_cast<std::ptrdiff_t>(key[0]));
}

bool Relation::in_key(std::size_t position) const { return std::ranges::count(key, position) > 0; }

NodePtr Relation::column(std::size_t position) const {
  return engine::bound_column(position, spec().columns[position]);
}

NodePtr Relation::tenant_is(NodePtr value) const {
  return engine::typed(
      {.operation = Operation::equal, .operands = {column(key[0]), std::move(value)}});
}

bool Relation::never_null(const Node& node) const {
  return node.operation == Operation::column &&
         (in_key(node.slot) || !spec().columns[node.slot].nullable);
}

const IndexInfo& Relation::index(const Name& name) const {
  if (const IndexInfo* found = schema->find_index(name.text)) return *found;
  std::vector<std::string> known;
  known.reserve(schema->indexes.size());
  for (const IndexInfo& other : schema->indexes) known.push_back(other.spec.name);
  engine::fail_at(name.place, ErrorCode::not_found, "no index named {} on table {}{}", name.text,
                  spec().name, engine::suggestion(name.text, known));
}

}  // namespace regiondb::query

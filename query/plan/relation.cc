#include "query/plan/relation.h"

#include <algorithm>

#include "engine/expression/bind.h"
#include "engine/names.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

/// As in Phoenix, one that the table declares with that type is just that column.
void add_dynamic(TableSpec& table, std::size_t declared, const Node& name, Type type) {
  const auto refuse = [&](ErrorCode code, std::string_view because) {
    engine::fail_at(name.place, code, "column {} of table {} {}", name.name, table.name, because);
  };
  engine::at(name.place, [&] { engine::check_name("column", name.name); });
  const std::optional<std::size_t> known = table.find_column(name.name);
  if (known && *known >= declared) refuse(ErrorCode::invalid_argument, "is named twice");
  if (known && table.columns[*known].type.kind != type.kind) {
    refuse(ErrorCode::type_mismatch,
           "is " + table.columns[*known].type.to_sql() + ", not " + type.to_sql());
  }
  if (table.columns.size() - declared == limits::columns) {
    refuse(ErrorCode::limit_exceeded,
           fmt::format("is past the limit of {} dynamic columns", limits::columns));
  }
  if (!known)
    table.columns.push_back({.name = name.name,
                             .type = type,
                             .family = name.value.is_null() ? "" : name.value.as<std::string>()});
}

}  // namespace

Relation::Relation(const Name& name, Context& context, const Extras& extras)
    : table(table_named(name, context)),
      schema(engine::at(name.place, [&] { return table.schema(context.snapshot()).value(); })),
      is_history(extras.time.all || extras.time.as_of),
      repeats_keys(extras.time.all),
      schema_in_use(context.session().schema) {
  if (std::string whole = in_schema(name.text, context.schema);
      !engine::same_name(whole, spec().name)) {
    // Names are sought as they are now, and the snapshot may have another table under this one.
    if (!engine::same_name(name.text, spec().name)) {
      engine::fail_at(name.place, ErrorCode::not_found,
                      "table {} is named {} in the snapshot that is being read", name.text,
                      spec().name);
    }
    if (whole != name.text) passed_over = std::move(whole);
  }
  const bool is_timed = spec().retention.is_timed();
  if (is_history && !is_timed) refuse_untimed(*this, name.place, "FOR SYSTEM_TIME");
  const bool has_time = extras.row_time && is_timed;
  if (has_time ||
      std::ranges::any_of(extras.dynamic, [](const TypedName& x) { return x.type.has_value(); })) {
    TableSpec table = spec();
    for (const auto& [column, type] : extras.dynamic) {
      if (type) add_dynamic(table, declared_columns(), *column, *type);
    }
    if (has_time) time_position = table.columns.size();
    if (has_time) table.columns.push_back({"ROW_TIME()", Type::timestamp()});
    wide = std::make_shared<const TableSpec>(std::move(table));
  }

  for (const KeyColumn& part : spec().key) key.push_back(spec().find_column(part.name).value());
  if (spec().multi_tenant && context.tenant()) {
    auto value = Value::parse(*context.tenant(), spec().columns[key[0]].type);
    if (!value.ok()) {
      engine::fail_at(name.place, value.error().code, "the tenant does not suit table {}: {}",
                      spec().name, value.error().message);
    }
    tenant = std::move(value).value();
  }
  if (!hides_a_column()) return;
  all_but_hidden = spec().columns;
  all_but_hidden.erase(all_but_hidden.begin() + static_cast<std::ptrdiff_t>(key[0]));
}

void refuse_untimed(const Relation& relation, Place place, std::string_view user) {
  engine::fail_at(place, ErrorCode::invalid_argument,
                  "{} needs a table with TTL, VERSIONS or KEEP_DELETED_CELLS, and {} has none",
                  user, relation.spec().name);
}

bool Relation::is_current(const Context& context, const std::optional<Snapshot>& snapshot) const {
  if (context.session().schema != schema_in_use) return false;
  if (!passed_over.empty() && is_taken(passed_over, context.store())) return false;
  const auto current = table.schema(snapshot);
  return current.ok() && current.value() == schema;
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

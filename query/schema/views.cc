#include "query/schema/views.h"

#include <set>

#include "engine/codec/bytes.h"
#include "engine/names.h"
#include "query/bind/bind_query.h"
#include "query/schema/names.h"
#include "query/schema/registry.h"

namespace regiondb::query {
namespace {

Bytes packed_names(const Nodes& columns) {
  Bytes packed;
  std::set<std::string> seen;
  for (const NodePtr& column : columns) {
    if (!seen.insert(engine::folded_name(column->name)).second) {
      engine::fail_at(column->place, ErrorCode::invalid_argument, "column {} is named twice",
                      column->name);
    }
    engine::put_string(packed.data, column->name);
  }
  return packed;
}

[[noreturn]] void fail_for_lack_of_view(const Name& name, const Context& context) {
  engine::fail_at(name.place, ErrorCode::not_found, "no view named {}{}", name.text,
                  find_table(name, context) ? "; that is a table" : "");
}

}  // namespace

std::optional<StoredView> find_view(const Name& name, Context& context) {
  const std::string whole = meant_name(name, context);
  if (context.store().table(whole).ok()) return std::nullopt;
  const std::optional<Row> row = view_registry().find(context.store(), whole, context.snapshot());
  if (!row) return std::nullopt;
  StoredView view{.name = (*row)["name"].to_string(),
                  .sql = (*row)["query"].to_string(),
                  .schema = (*row)["schema"].to_string()};
  for (std::string_view packed = (*row)["columns"].as<Bytes>().data; !packed.empty();)
    view.columns.emplace_back(engine::take_string(packed));
  return view;
}

StoredView view_named(const Name& name, Context& context) {
  if (std::optional<StoredView> view = find_view(name, context)) return std::move(*view);
  fail_for_lack_of_view(name, context);
}

void create_view(const CreateView& create, Planning& planning) {
  const Context& context = planning.context;
  const Store& store = context.store();
  const std::string name = in_schema(create.view.text, context.schema);
  engine::at(create.view.place, [&] { engine::check_name("view", name); });
  if (!is_taken(name, store)) {
    planning.runs_subqueries = false;
    const std::size_t width = bind_query(*create.select, planning)->columns->size();
    if (!create.columns.empty() && create.columns.size() != width) {
      engine::fail_at(create.columns[0]->place, ErrorCode::invalid_argument,
                      "view {} names {} columns, but its query has {}", name, create.columns.size(),
                      width);
    }
    const Fields view = {{"columns", packed_names(create.columns)},
                         {"query", create.sql},
                         {"schema", context.schema}};
    if (view_registry().add(store, name, view)) return;
  }
  if (create.if_not_exists) return;
  engine::fail_at(create.view.place, ErrorCode::already_exists, "a {} named {} already exists",
                  store.table(name).ok() ? "table" : "view", name);
}

void drop_view(const DropView& drop, Context& context) {
  if (!view_registry().remove(context.store(), meant_name(drop.view, context)) && !drop.if_exists)
    fail_for_lack_of_view(drop.view, context);
}

}  // namespace regiondb::query

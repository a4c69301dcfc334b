#include "region/catalog/definitions.h"

#include <numeric>
#include <set>

#include "engine/names.h"
#include "regiondb/limits.h"

namespace regiondb::region {
namespace {

using engine::fail;

std::set<std::string> first_starts(const engine::TableLayout& layout,
                                   const std::vector<Key>& split_points) {
  std::set<std::string> starts;
  for (const Key& point : split_points) {
    if (!starts.insert(layout.encode_point(point)).second) {
      fail(ErrorCode::already_exists, "table {} is split at {} twice", layout.name(),
           engine::describe(point));
    }
  }
  starts.insert("");
  for (std::uint32_t bucket = 1; bucket < layout.spec().salt_buckets; ++bucket) {
    starts.insert(layout.encode_point({bucket}));
  }
  if (starts.size() > limits::regions) {
    fail(ErrorCode::limit_exceeded, "table {} cannot have {} regions; the limit is {}",
         layout.name(), starts.size(), limits::regions);
  }
  return starts;
}

/// Indexes know columns by position, so they are laid out anew with their table.
void lay_out(TableState& table, TableSpec spec, std::vector<std::uint64_t> column_ids) {
  table.layout = std::make_shared<engine::TableLayout>(table.locks->id, std::move(spec),
                                                       std::move(column_ids));
  for (Index& index : table.indexes) {
    IndexSpec kept = index.layout->spec();
    std::erase_if(kept.include,
                  [&](const std::string& name) { return !table.layout->spec().find_column(name); });
    index.layout = std::make_shared<index::IndexLayout>(index.id(), std::move(kept), table.layout);
  }
}

Index& append_index(TableState& table, std::uint64_t id, const IndexSpec& spec) {
  Index index{{std::make_shared<index::IndexLayout>(id, spec, table.layout)}};
  index.rules = index.layout->rules();
  return table.indexes.emplace_back(std::move(index));
}

void remove_index(TableState& table, std::uint64_t id) {
  table.discard_entries(*table.find_index(id));
  std::erase_if(table.indexes, [&](const Index& index) { return index.id() == id; });
}

void remove_predecessor(TableState& table, std::uint64_t id) {
  if (const Index* const old = table.predecessor_of(*table.find_index(id)))
    remove_index(table, old->id());
}

}  // namespace

std::shared_ptr<TableState> new_table(Catalog& catalog, const TableSpec& spec,
                                      const std::vector<Key>& split_points) {
  auto table = std::make_shared<TableState>();
  table->locks = std::make_shared<TableLocks>(catalog.new_id(), spec.name);
  std::vector<std::uint64_t> column_ids(spec.columns.size());
  std::iota(column_ids.begin(), column_ids.end(), 0);
  table->next_column_id = column_ids.size();
  lay_out(*table, spec, std::move(column_ids));
  for (const std::string& start : first_starts(*table->layout, split_points)) {
    table->regions.push_back(
        std::make_shared<Region>(table->locks->id, catalog.new_id(), start, false));
  }
  return table;
}

void add_column(TableState& table, const Column& column) {
  if (!column.nullable && column.default_value.is_null()) {
    fail(ErrorCode::invalid_argument,
         "column {} cannot be added to table {} as NOT NULL without a default", column.name,
         table.name());
  }
  TableSpec spec = table.layout->spec();
  std::vector<std::uint64_t> column_ids = table.layout->column_ids();
  spec.columns.push_back(column);
  column_ids.push_back(table.next_column_id++);
  lay_out(table, std::move(spec), std::move(column_ids));
}

std::vector<std::string> drop_column(TableState& table, std::string_view column) {
  const std::size_t position = table.layout->position_of(column);
  if (table.layout->is_key(position)) {
    fail(ErrorCode::invalid_argument,
         "column {} is in the primary key of table {}, so it must stay", column, table.name());
  }
  std::vector<std::string> dropped;
  for (const Index& index : std::vector(table.indexes)) {
    if (!index.layout->is_defined_by(position) || table.is_predecessor(index)) continue;
    dropped.push_back(index.layout->name());
    drop_index(table, index.id());
  }

  TableSpec spec = table.layout->spec();
  std::vector<std::uint64_t> column_ids = table.layout->column_ids();
  spec.columns.erase(spec.columns.begin() + position);
  column_ids.erase(column_ids.begin() + position);
  lay_out(table, std::move(spec), std::move(column_ids));
  return dropped;
}

void change_options(TableState& table, TableSpec spec) {
  lay_out(table, std::move(spec), table.layout->column_ids());
}

void set_change_feed(TableState& table, bool on) {
  TableSpec spec = table.layout->spec();
  spec.change_feed = on;
  change_options(table, std::move(spec));
}

Index& add_index(TableState& table, std::uint64_t id, const IndexSpec& spec) {
  for (const Index& other : table.indexes) {
    if (!engine::same_name(other.layout->name(), spec.name)) continue;
    fail(ErrorCode::already_exists, "table {} already has an index named {}", table.name(),
         spec.name);
  }
  if (table.schema->indexes.size() == limits::indexes) {
    fail(ErrorCode::limit_exceeded, "table {} already has {} indexes, which is the limit",
         table.name(), limits::indexes);
  }
  return append_index(table, id, spec);
}

Index& renew_index(TableState& table, std::string_view name, std::uint64_t new_id,
                   bool keep_inactive) {
  const Index current = table.index_named(name);
  const Index* const predecessor = table.predecessor_of(current);
  const std::uint64_t old_id = predecessor != nullptr ? predecessor->id() : current.id();
  if (predecessor != nullptr) remove_index(table, current.id());

  Index& old = *table.find_index(old_id);
  if (old.state == IndexState::inactive && !keep_inactive) old.state = IndexState::active;
  const bool guards = old.state == IndexState::active && old.layout->spec().unique;
  if (!guards && old.state != IndexState::inactive) remove_index(table, old_id);
  return append_index(table, new_id, current.layout->spec());
}

void finish_building(TableState& table, std::uint64_t id) {
  Index& index = *table.find_index(id);
  const Index* const old = table.predecessor_of(index);
  index.state = old != nullptr ? old->state : IndexState::active;
  remove_predecessor(table, id);
}

void drop_index(TableState& table, std::uint64_t id) {
  remove_predecessor(table, id);
  remove_index(table, id);
}

void disable_index(TableState& table, std::uint64_t id, std::string failure) {
  remove_predecessor(table, id);
  Index& index = *table.find_index(id);
  table.discard_entries(index);
  index.state = IndexState::disabled;
  index.failure = std::move(failure);
}

void set_index_state(TableState& table, std::string_view name, IndexState state) {
  Index& index = *table.find_index(table.index_named(name).id());
  if (state == IndexState::building) {
    fail(ErrorCode::invalid_argument, "only a rebuild makes index {} BUILDING", name);
  }
  if (state == index.state) return;
  if (state == IndexState::disabled) {
    disable_index(table, index.id(), "");
  } else if (index.state == IndexState::active || index.state == IndexState::inactive) {
    index.state = state;
  } else {
    fail(ErrorCode::refused, "index {} is {}, so it cannot become {}; {}", name,
         to_string(index.state), to_string(state),
         index.state == IndexState::building ? "wait for its build" : "rebuild it");
  }
}

}  // namespace regiondb::region

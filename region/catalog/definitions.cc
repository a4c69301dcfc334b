#include "region/catalog/definitions.h"

#include <functional>
#include <numeric>
#include <set>
#include <span>

#include "engine/expression/node.h"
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

/// Indexes know columns by position, so they are laid out anew with their table, each after `edit`.
void lay_out(TableState& table, engine::TableLayout layout,
             const std::function<void(IndexSpec&)>& edit = {}) {
  table.layout = std::make_shared<engine::TableLayout>(std::move(layout));
  for (Index& index : table.indexes) {
    IndexSpec kept = index.layout->spec();
    if (edit) edit(kept);
    std::erase_if(kept.include,
                  [&](const std::string& name) { return !table.layout->spec().find_column(name); });
    index.layout = std::make_shared<index::IndexLayout>(index.id(), std::move(kept), table.layout,
                                                        index.layout->entries_id());
  }
}

void lay_out(TableState& table, TableSpec spec, std::vector<std::uint64_t> column_ids) {
  const engine::TableLayout& old = *table.layout;
  lay_out(table, {old.id(), std::move(spec), std::move(column_ids), old.epochs(), old.extents()});
}

/// One column's change of name, for whatever may name it.
struct Renaming {
  std::string_view from;
  const std::string& to;

  void apply(std::string& name) const {
    if (engine::same_name(name, from)) name = to;
  }
  void apply(Expression& expression) const { expression = Expression(applied(*expression.node())); }
  [[nodiscard]] engine::NodePtr applied(const engine::Node& node) const {
    engine::Node copy = node;
    if (node.operation == engine::Operation::column) apply(copy.name);
    copy.operands = engine::terms_of(node);
    for (engine::NodePtr& operand : copy.operands) operand = applied(*operand);
    return engine::make_node(std::move(copy));
  }
};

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
  TableSpec untimed = spec;
  untimed.retention = {};
  lay_out(*table, {table->locks->id, std::move(untimed), std::move(column_ids)});
  if (spec.retention != Retention()) change_retention(*table, spec.retention, {}, catalog.new_id());
  for (const std::string& start : first_starts(*table->layout, split_points)) {
    const auto region = std::make_shared<Region>(table->locks->id, catalog.new_id(), start, false);
    for (const Index& index : table->indexes) region->indexes.push_back({index.id()});
    table->regions.push_back(region);
  }
  for (Index& index : table->indexes) index.state = IndexState::active;
  return table;
}

void add_columns(TableState& table, const std::vector<Column>& columns,
                 const std::vector<Check>& checks) {
  TableSpec spec = table.layout->spec();
  const std::size_t old_columns = spec.columns.size();
  const std::size_t old_checks = spec.checks.size();
  std::vector<std::uint64_t> column_ids = table.layout->column_ids();
  for (const Column& column : columns) {
    if (!column.nullable && column.default_value.is_null()) {
      fail(ErrorCode::invalid_argument,
           "column {} cannot be added to table {} as NOT NULL without a default", column.name,
           table.name());
    }
    spec.columns.push_back(column);
    column_ids.push_back(table.next_column_id++);
  }
  spec.checks.insert(spec.checks.end(), checks.begin(), checks.end());
  lay_out(table, std::move(spec), std::move(column_ids));

  // All rows have the defaults in the new columns, so none needs to be read.
  const engine::TableLayout& layout = *table.layout;
  std::vector<Value> defaults;
  for (const Column& column : *layout.columns()) defaults.push_back(column.default_value);
  for (std::size_t check = old_checks; check < layout.checks().size(); ++check) {
    const std::vector<std::size_t> used = layout.checks()[check].columns_used();
    if (used.empty() || used.front() < old_columns) {
      fail(ErrorCode::unsupported,
           "a CHECK that is added to table {} must use columns that are added with it, and no "
           "others",
           table.name());
    }
    layout.enforce(check, defaults);
  }
}

std::vector<std::string> drop_column(TableState& table, std::string_view column) {
  const std::size_t position = table.layout->position_of(column);
  if (table.layout->is_key(position)) {
    fail(ErrorCode::invalid_argument,
         "column {} is in the primary key of table {}, so it must stay", column, table.name());
  }
  if (engine::same_name(column, table.layout->retention().ttl_column)) {
    fail(ErrorCode::refused, "column {} is the TTL_COLUMN of table {}; change that first", column,
         table.name());
  }
  std::vector<std::string> dropped;
  for (const Index& index : std::vector(table.indexes)) {
    if (!index.layout->is_defined_by(position) || table.is_predecessor(index)) continue;
    dropped.push_back(index.layout->name());
    drop_index(table, index.id());
  }

  TableSpec spec = table.layout->spec();
  std::vector<std::uint64_t> column_ids = table.layout->column_ids();
  for (std::size_t check = spec.checks.size(); check-- > 0;) {
    if (std::ranges::count(table.layout->checks()[check].columns_used(), position) > 0)
      spec.checks.erase(spec.checks.begin() + check);
  }
  if (table.layout->identity() == position) spec.identity_column.clear();
  spec.columns.erase(spec.columns.begin() + position);
  column_ids.erase(column_ids.begin() + position);
  lay_out(table, std::move(spec), std::move(column_ids));
  return dropped;
}

void rename_column(TableState& table, std::string_view column, const std::string& new_name) {
  const std::shared_ptr<const engine::TableLayout> old = table.layout;
  const Renaming renaming{column, new_name};
  TableSpec spec = old->spec();
  spec.columns[old->position_of(column)].name = new_name;
  for (KeyColumn& part : spec.key) renaming.apply(part.name);
  for (Check& check : spec.checks) renaming.apply(check.condition);
  renaming.apply(spec.retention.ttl_column);
  renaming.apply(spec.identity_column);
  lay_out(table, {old->id(), std::move(spec), old->column_ids(), old->epochs(), old->extents()},
          [&](IndexSpec& index) {
            for (IndexKey& part : index.key) renaming.apply(part.expression);
            for (std::string& included : index.include) renaming.apply(included);
            if (index.where) renaming.apply(*index.where);
          });
}

void rename_table(TableState& table, const std::string& new_name) {
  TableSpec spec = table.layout->spec();
  spec.name = new_name;
  change_options(table, std::move(spec));
}

void change_options(TableState& table, TableSpec spec) {
  lay_out(table, std::move(spec), table.layout->column_ids());
}

void set_change_feed(TableState& table, bool on) {
  TableSpec spec = table.layout->spec();
  spec.change_feed = on;
  change_options(table, std::move(spec));
}

void change_retention(TableState& table, const Retention& retention, Timestamp now,
                      std::uint64_t new_id) {
  const std::shared_ptr<const engine::TableLayout> old = table.layout;
  const Retention& was = old->retention();
  const bool counts_as_before =
      was.ttl && retention.ttl && engine::same_name(was.ttl_column, retention.ttl_column);
  const bool starts_counting = retention.ttl && !counts_as_before;

  engine::Epochs epochs = old->epochs();
  if (retention.is_timed() && !was.is_timed()) epochs.timed = now;
  if (starts_counting) epochs = {epochs.timed, now, new_id};
  epochs.changed = now;
  TableSpec spec = old->spec();
  spec.retention = retention;

  if (const Index* const index = table.expiry_index(); index != nullptr && !counts_as_before)
    drop_index(table, index->id());
  lay_out(table, {old->id(), std::move(spec), old->column_ids(), epochs, old->extents()});
  if (starts_counting) append_index(table, new_id, {});
  table.pause.reset();
  for (const auto& region : table.regions) region->load->note_deadline(Timestamp::min());
}

void empty_regions(Catalog& catalog, TableState& table, std::size_t first, std::size_t count,
                   const Places& places) {
  const std::shared_ptr<const engine::TableLayout> old = table.layout;
  engine::Extents extents = old->extents();
  extents.assign(places, catalog.new_id());
  lay_out(table, {old->id(), old->spec(), old->column_ids(), old->epochs(), std::move(extents)});

  for (auto& region : std::span(table.regions).subspan(first, count)) {
    RegionRecord record = region->record();
    record.bytes = 0;
    region = std::make_shared<Region>(old->id(), catalog.new_id(), record);
  }
  for (Index& index : table.indexes) {
    if (!index.layout->is_global() || !index.complete) continue;
    index.layout = std::make_shared<index::IndexLayout>(index.id(), index.layout->spec(),
                                                        table.layout, catalog.new_id());
  }
}

Index& add_index(TableState& table, std::uint64_t id, const IndexSpec& spec) {
  engine::check_name("index", spec.name);
  for (const Index& other : table.indexes) {
    if (!engine::same_name(other.layout->spec().name, spec.name)) continue;
    fail(ErrorCode::already_exists, "table {} already has an index named {}", table.name(),
         spec.name);
  }
  if (table.schema->indexes.size() == limits::indexes) {
    fail(ErrorCode::limit_exceeded, "table {} already has {} indexes, which is the limit",
         table.name(), limits::indexes);
  }
  return append_index(table, id, spec);
}

Index& renew_index(TableState& table, std::uint64_t id, std::uint64_t new_id, bool keep_inactive) {
  const Index current = *table.find_index(id);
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

// CREATE, ALTER and DROP. The typed API checks what they ask for; what is checked here as well is
// checked for the sake of its place in the statement.

#include <fmt/ranges.h>

#include <algorithm>

#include "engine/expression/formula.h"
#include "engine/names.h"
#include "engine/value/convert.h"
#include "query/schema/expressions.h"
#include "query/schema/registry.h"
#include "query/schema/schemas.h"
#include "query/schema/sequences.h"
#include "query/schema/tuning.h"
#include "query/schema/views.h"
#include "query/statements/statements.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

constexpr std::string_view salt_option = "SALT_BUCKETS";
constexpr std::string_view tenant_option = "MULTI_TENANT";
constexpr std::string_view region_option = "MAX_REGION_BYTES";
constexpr std::string_view feed_option = "CHANGE_FEED";
constexpr std::string_view ttl_option = "TTL";
constexpr std::string_view ttl_column_option = "TTL_COLUMN";
constexpr std::string_view versions_option = "VERSIONS";
constexpr std::string_view keep_option = "KEEP_DELETED_CELLS";
/// Phoenix's, and without effect.
constexpr std::string_view encoding_option = "COLUMN_ENCODED_BYTES";

/// Which of `known` it is.
std::string_view option_among(const Option& option, std::initializer_list<std::string_view> known,
                              std::string_view owner) {
  for (const std::string_view name : known) {
    if (engine::same_name(name, option.name.text)) return name;
  }
  std::vector<std::string> names(known.begin(), known.end());
  names.insert(names.end(), tuning_options().begin(), tuning_options().end());
  engine::fail_at(option.name.place, ErrorCode::invalid_argument, "no {} option named {}{}", owner,
                  option.name.text, engine::suggestion(option.name.text, names));
}

/// Rows are stored whole, and indexes follow their rows. So on a family or an index, an option for
/// keeping versions does nothing either.
bool has_no_effect(const Option& option, bool is_on_index) {
  const std::string_view whole = option.name.text;
  const std::string_view name = whole.substr(whole.find('.') + 1);
  const bool keeps_versions =
      engine::same_name(name, versions_option) || engine::same_name(name, keep_option);
  return is_tuning_option(whole) || is_tuning_option(name) ||
         (keeps_versions && (is_on_index || name != whole));
}

std::vector<Check> checks_of(std::span<const CheckDefinition> definitions,
                             std::span<const Column> columns) {
  std::vector<Check> checks;
  for (const auto& [condition, name] : definitions) {
    engine::Binder(columns).bind_condition(condition, "CHECK");
    checks.push_back({detached(condition), name});
  }
  return checks;
}

/// Binds an index's expressions, which may use nothing but the table's columns.
class IndexBinder : public engine::Binder {
 public:
  IndexBinder(Planning& planning, const Relation& relation)
      : Binder(relation.spec().columns), columns_(planning, &relation) {}

 private:
  NodePtr resolve(const NodePtr& node) override {
    return node->operation == Operation::column ? columns_.bind(node) : Binder::resolve(node);
  }

  StatementBinder columns_;
};

class Definer {
 public:
  explicit Definer(Planning& planning)
      : planning_(planning), context_(planning.context), store_(context_.store()) {}

  void operator()(const CreateTable& create) {
    TableSpec spec{.name = in_schema(create.table.text, context_.schema)};
    for (const ColumnDefinition& column : create.columns) {
      spec.columns.push_back(column_of(column));
      if (!column.is_identity) continue;
      if (!spec.identity_column.empty())
        engine::fail_at(column.place, ErrorCode::invalid_argument,
                        "a table has one identity column");
      spec.identity_column = column.column.name;
    }
    engine::Binder binder(spec.columns);
    for (const SortKey& part : create.key) {
      spec.key.emplace_back(binder.bind(part.expression)->name, part.direction);
    }
    if (create.has_row_timestamp) without_effect.emplace_back("ROW_TIMESTAMP");
    spec.checks = checks_of(create.checks, spec.columns);
    for (const Option& option : effective(create.options)) set_option(option, spec);
    if (spec.key.empty()) give_key(spec, create.table.place);
    if (create.if_not_exists && view_registry().find(store_, spec.name)) return;
    refuse_name_of_view(spec.name, create.table.place);
    std::vector<Key> points;
    for (const NodePtr& point : create.split_points) points.push_back(values_of(parts_of(point)));
    const auto made = store_.create_table(spec, points);
    if (made.ok() || (create.if_not_exists && store_.table(spec.name).ok())) return;
    engine::fail_at(create.table.place, made.error().code, "{}", made.error().message);
  }

  void operator()(const CreateIndex& create) {
    const auto relation = open(create.table);
    IndexBinder binder(planning_, *relation);
    IndexSpec spec{.name = create.index.text, .kind = create.kind, .unique = create.unique};
    for (const SortKey& part : create.key) {
      const NodePtr bound = binder.bind(part.expression);
      const bool is_column = part.expression->operation == Operation::column;
      spec.key.emplace_back(detached(is_column ? bound : part.expression), part.direction);
    }
    for (const NodePtr& column : create.include) spec.include.push_back(binder.bind(column)->name);
    if (create.where) {
      binder.bind_condition(create.where, "WHERE");
      spec.where = detached(create.where);
    }
    if (create.has_split_points && create.kind != IndexKind::global) {
      engine::fail_at(create.index.place, ErrorCode::invalid_argument,
                      "a local index follows its table's regions, so it takes no SPLIT ON");
    }
    if (create.has_split_points) without_effect.emplace_back("SPLIT ON");
    for (const Option& option : effective(create.options, /*is_on_index=*/true)) {
      if (option_among(option, {salt_option, encoding_option}, "index") == salt_option) {
        spec.salt_buckets = at_most(limits::salt_buckets, option, salt_option);
      }
    }
    const auto made = relation->table.create_index(spec, {create.async, context_.job()});
    if (made.ok() || (create.if_not_exists && made.error().code == ErrorCode::already_exists))
      return;
    check(create.index.place, made);
  }

  void operator()(const DropTable& drop) {
    unless_missing(drop.if_exists, drop.table.place,
                   [&] { store_.drop_table(table_named(drop.table, context_).name()).value(); });
  }

  void operator()(const DropIndex& drop) {
    unless_missing(drop.if_exists, drop.index.place, [&] {
      // The owner's name is whole.
      if (drop.table.text.empty()) context_.schema.clear();
      const auto relation = open(drop.table.text.empty() ? owner_of(drop.index) : drop.table);
      relation->table.drop_index(relation->index(drop.index).spec.name).value();
    });
  }

  void operator()(const AlterIndex& alter) {
    unless_missing(alter.if_exists, alter.index.place, [&] {
      const auto relation = open(alter.table);
      const std::string& name = relation->index(alter.index).spec.name;
      if (alter.state == IndexState::building) {
        relation->table.rebuild_index(name, {alter.async, context_.job()}).value();
      } else {
        relation->table.set_index_state(name, alter.state).value();
      }
    });
  }

  void operator()(const AddColumns& add) {
    const auto relation = open(add.table);
    TableSpec spec = relation->spec();
    const std::vector<Option> options = effective(add.options);
    std::vector<Column> added;
    for (const ColumnDefinition& column : add.columns) {
      if (add.if_not_exists && spec.find_column(column.column.name)) continue;
      spec.columns.push_back(added.emplace_back(column_of(column)));
    }
    std::vector<Check> checks = checks_of(add.checks, spec.columns);
    // Those of a column that is there already go with it.
    std::erase_if(checks, [&](const Check& check) {
      const auto used = engine::Formula(check.condition, spec.columns).columns_used();
      return added.size() < add.columns.size() &&
             (used.empty() || used.back() < relation->declared_columns());
    });
    // So that a wrong option adds no column.
    std::ignore = with_options(spec, options);
    const Result<void> outcome =
        added.empty() ? Result<void>() : relation->table.add_columns(added, checks);
    const bool lost_race = !outcome.ok() && outcome.error().code == ErrorCode::already_exists;
    if (add.if_not_exists && lost_race) return (*this)(add);
    check(add.columns[0].place, outcome);
    if (!options.empty()) set_options(add.table, options);
  }

  void operator()(const DropColumns& drop) {
    const auto relation = open(drop.table);
    std::vector<std::string> columns;
    for (const NodePtr& column : drop.columns) {
      unless_missing(drop.if_exists, column->place, [&] {
        columns.push_back(IndexBinder(planning_, *relation).bind(column)->name);
      });
    }
    if (columns.empty()) return;
    if (relation->spec().hides_key && columns.size() == relation->visible().size()) {
      engine::fail_at(drop.columns[0]->place, ErrorCode::invalid_argument,
                      "table {} must keep a column", relation->spec().name);
    }
    unless_missing(drop.if_exists && columns.size() == 1, drop.columns[0]->place, [&] {
      for (const std::string& index : relation->table.drop_columns(columns).value()) {
        notices.push_back(fmt::format("dropped index {}, which used column {}", index,
                                      fmt::join(columns, " or ")));
      }
    });
  }

  void operator()(const Rename& rename) {
    const auto relation = open(rename.table);
    const auto& [new_name, place] = rename.new_name;
    if (rename.column) {
      const std::string column = IndexBinder(planning_, *relation).bind(rename.column)->name;
      return check(place, relation->table.rename_column(column, new_name));
    }
    const std::string whole = in_schema(new_name, context_.schema);
    refuse_name_of_view(whole, place);
    check(place, relation->table.rename(whole));
  }

  void operator()(const SetOptions& set) { set_options(set.table, effective(set.options)); }

  void operator()(const Reshape& reshape) {
    const Table table = table_named(reshape.table, context_);
    const NodePtr& first = reshape.arguments[0];
    const Place at = first->place;
    if (reshape.kind == Reshape::Kind::split_into) {
      return check(at, table.split_into(count_in(first, "SPLIT INTO"), context_.job()));
    }
    const Key point = point_in(reshape.arguments);
    check(at, reshape.kind == Reshape::Kind::split_at ? table.split_at(point, context_.job())
                                                      : table.merge_at(point, context_.job()));
  }

  void operator()(const Truncate& truncate) {
    const Table table = table_named(truncate.table, context_);
    const Nodes& point = truncate.point;
    if (point.empty()) return check(truncate.table.place, table.truncate(context_.job()));
    check(point[0]->place, table.truncate_region_at(point_in(point), context_.job()));
  }

  void operator()(const UpdateStatistics& update) {
    const bool is_index = !find_table(update.table, context_) &&
                          engine::guarded([&] { return owner_of(update.table); }).ok();
    if (!is_index) table_named(update.table, context_);
    without_effect.emplace_back("UPDATE STATISTICS");
  }

  void operator()(const CreateView& create) { create_view(create, planning_); }
  void operator()(const DropView& drop) { drop_view(drop, context_); }
  void operator()(const CreateSequence& create) { create_sequence(create, planning_); }
  void operator()(const DropSequence& drop) { drop_sequence(drop, context_); }
  void operator()(const CreateSchema& create) { create_schema(create, store_); }
  void operator()(const DropSchema& drop) { drop_schema(drop, context_.session()); }

  std::vector<std::string> notices;
  /// What was accepted for Phoenix's sake.
  std::vector<std::string> without_effect;

 private:
  /// An identity column can serve, as a table numbers only one column.
  static void give_key(TableSpec& spec, Place place) {
    if (spec.columns.empty() || spec.multi_tenant) {
      engine::fail_at(place, ErrorCode::invalid_argument, "table {} needs a {}", spec.name,
                      spec.multi_tenant ? "primary key that starts with the tenant" : "column");
    }
    if (spec.identity_column.empty()) return spec.add_hidden_key();
    spec.key = {spec.identity_column};
  }

  void refuse_name_of_view(const std::string& name, Place place) const {
    if (view_registry().find(store_, name))
      engine::fail_at(place, ErrorCode::already_exists, "a view named {} already exists", name);
  }

  /// Notes the others.
  std::vector<Option> effective(std::vector<Option> options, bool is_on_index = false) {
    std::erase_if(options, [&](const Option& option) {
      const bool is_idle = has_no_effect(option, is_on_index);
      if (is_idle && std::ranges::count(without_effect, option.name.text) == 0)
        without_effect.push_back(option.name.text);
      return is_idle;
    });
    return options;
  }

  TableSpec with_options(const TableSpec& old, std::span<const Option> options) {
    TableSpec spec = old;
    for (const Option& option : options) {
      set_option(option, spec);
      if (spec.salt_buckets != old.salt_buckets || spec.multi_tenant != old.multi_tenant) {
        engine::fail_at(option.name.place, ErrorCode::refused,
                        "{} is fixed when a table is created", option.name.text);
      }
    }
    return spec;
  }

  void set_options(const Name& table, std::span<const Option> options) {
    const auto relation = open(table);
    const TableSpec& old = relation->spec();
    const TableSpec spec = with_options(old, options);
    // First, because only it can be refused for its value, and a follower refuses both.
    const auto set_options_in = [&](Retention& latest) {
      TableSpec edited = old;
      edited.retention = latest;
      latest = with_options(edited, options).retention;
    };
    check(table.place, relation->table.edit_retention(set_options_in, context_.job()));
    if (spec.change_feed != old.change_feed) {
      check(table.place, relation->table.set_change_feed(spec.change_feed));
    }
    if (spec.max_region_bytes != old.max_region_bytes) {
      check(table.place, relation->table.set_max_region_bytes(spec.max_region_bytes));
    }
  }

  static void check(Place place, const Result<void>& result) {
    engine::at(place, [&] { result.value(); });
  }

  /// With IF EXISTS, that something is not found is no error.
  template <typename Work>
  static void unless_missing(bool if_exists, Place place, const Work& work) {
    const Result<void> done = engine::guarded(work);
    if (done.ok() || !if_exists || done.error().code != ErrorCode::not_found) check(place, done);
  }

  /// Holds no snapshot, which would keep old data on disk for as long as a build takes.
  std::shared_ptr<const Relation> open(const Name& table) {
    auto relation = planning_.open(table);
    context_.release_snapshot();
    return relation;
  }

  [[nodiscard]] Name owner_of(const Name& index) const {
    Name owner{.place = index.place};
    for (const Table& table : store_.tables()) {
      const auto schema = table.schema();
      if (!schema.ok() || schema.value()->find_index(index.text) == nullptr) continue;
      if (!owner.text.empty()) {
        engine::fail_at(index.place, ErrorCode::invalid_argument,
                        "tables {} and {} both have an index named {}; say which with ON",
                        owner.text, table.name(), index.text);
      }
      owner.text = table.name();
    }
    if (owner.text.empty()) {
      engine::fail_at(index.place, ErrorCode::not_found, "no index named {}", index.text);
    }
    return owner;
  }

  Value value_of(const NodePtr& node) {
    return engine::evaluate(*StatementBinder(planning_).bind(node), context_.inputs());
  }

  Key values_of(const Nodes& nodes) {
    Key values;
    for (const NodePtr& node : nodes) values.push_back(value_of(node));
    return values;
  }

  Key point_in(const Nodes& parts) {
    return values_of(parts.size() == 1 ? parts_of(parts[0]) : parts);
  }

  Column column_of(const ColumnDefinition& definition) {
    Column column = definition.column;
    if (definition.default_value) {
      // It is computed once, which a sequence's value or the time must not be.
      const ParsedStatement& statement = planning_.statement;
      if (statement.parameter_count == 0 && statement.subqueries.empty())
        std::ignore = engine::Formula(Expression(definition.default_value), {});
      column.default_value = value_of(definition.default_value);
      engine::at(definition.default_value->place,
                 [&] { engine::assign_as(column.default_value, column.type); });
    }
    return column;
  }

  /// As in Phoenix, a setting may be in quotes.
  Value setting_in(const NodePtr& node, Type type, std::string_view user, std::string_view wanted) {
    Value value = value_of(node);
    const auto converted = engine::guarded([&] {
      if (value.is<std::string>()) value = engine::cast_as(value, type);
      engine::assign_as(value, type);
    });
    if (!converted.ok() || value.is_null() ||
        (value.is<std::int64_t>() && value.as<std::int64_t>() < 0)) {
      engine::fail_at(node->place, ErrorCode::invalid_argument, "{} needs {}, not {}", user, wanted,
                      engine::describe(value));
    }
    return value;
  }

  std::uint64_t count_in(const NodePtr& node, std::string_view user) {
    return setting_in(node, Type::bigint(), user, "a whole number from 0").as<std::int64_t>();
  }

  bool truth_in(const NodePtr& node, std::string_view user) {
    return setting_in(node, Type::boolean(), user, "true or false").as<bool>();
  }

  std::uint32_t at_most(std::uint32_t most, const Option& option, std::string_view name) {
    const std::uint64_t count = count_in(option.value, name);
    if (count > most)
      engine::fail_at(option.value->place, ErrorCode::limit_exceeded, "{} is at most {}", name,
                      most);
    return static_cast<std::uint32_t>(count);
  }

  /// A word may stand bare, or be given as text.
  Value word_in(const NodePtr& node) {
    return node->operation == Operation::column ? Value(node->name) : value_of(node);
  }

  std::optional<std::chrono::seconds> ttl_in(const NodePtr& node) {
    const Value word = word_in(node);
    const auto is = [&](std::string_view other) {
      return word.is<std::string>() && engine::same_name(word.as<std::string>(), other);
    };
    if (is("FOREVER") || is("NONE")) return std::nullopt;
    const Value seconds = setting_in(engine::bound_constant(word, node->place), Type::bigint(),
                                     ttl_option, "a number of seconds, or FOREVER");
    return std::chrono::seconds(seconds.as<std::int64_t>());
  }

  /// NULL stands for none.
  std::string column_in(const NodePtr& node, const TableSpec& table) {
    const Value word = word_in(node);
    if (word.is_null()) return "";
    const Node column{
        .operation = Operation::column, .place = node->place, .name = word.to_string()};
    return engine::Binder(table.columns).bind(engine::make_node(column))->name;
  }

  void set_option(const Option& option, TableSpec& spec) {
    const std::string_view name =
        option_among(option,
                     {salt_option, tenant_option, region_option, feed_option, ttl_option,
                      ttl_column_option, versions_option, keep_option, encoding_option},
                     "table");
    if (name == salt_option) spec.salt_buckets = at_most(limits::salt_buckets, option, name);
    if (name == tenant_option) spec.multi_tenant = truth_in(option.value, name);
    if (name == region_option) spec.max_region_bytes = count_in(option.value, name);
    if (name == feed_option) spec.change_feed = truth_in(option.value, name);
    if (name == ttl_option) spec.retention.ttl = ttl_in(option.value);
    if (name == ttl_column_option) spec.retention.ttl_column = column_in(option.value, spec);
    if (name == versions_option) spec.retention.versions = at_most(limits::versions, option, name);
    if (name == keep_option) spec.retention.keep_deleted = truth_in(option.value, name);
  }

  Planning& planning_;
  Context& context_;
  const Store& store_;
};

}  // namespace

void refuse_to_tenant(const Context& context, std::string_view what) {
  if (context.tenant()) engine::fail(ErrorCode::refused, "a tenant cannot {}", what);
}

Outcome run_definition(const Definition& definition, Planning& planning) {
  refuse_to_tenant(planning.context, "change tables, indexes or regions");
  Definer definer(planning);
  std::visit(definer, definition);
  if (!definer.without_effect.empty()) {
    definer.notices.push_back(
        fmt::format("without effect in regiondb: {}", fmt::join(definer.without_effect, ", ")));
  }
  return {.notices = std::move(definer.notices)};
}

}  // namespace regiondb::query

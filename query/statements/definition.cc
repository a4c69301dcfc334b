// CREATE, ALTER and DROP. The typed API checks what they ask for; what is checked here as well is
// checked for the sake of its place in the statement.

#include <algorithm>

#include "engine/expression/formula.h"
#include "engine/names.h"
#include "engine/value/convert.h"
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
  const std::vector<std::string> names(known.begin(), known.end());
  engine::fail_at(option.name.place, ErrorCode::invalid_argument, "no {} option named {}{}", owner,
                  option.name.text, engine::suggestion(option.name.text, names));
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

/// Without its places in this statement, which would turn up in the errors of later ones.
Expression detached(const NodePtr& node) {
  std::string bytes;
  engine::put_expression(bytes, Expression(node));
  std::string_view in = bytes;
  return engine::take_expression(in);
}

class Definer {
 public:
  explicit Definer(Planning& planning)
      : planning_(planning), context_(planning.context), store_(context_.store()) {}

  void operator()(const CreateTable& create) {
    TableSpec spec{.name = create.table.text};
    for (const ColumnDefinition& column : create.columns) spec.columns.push_back(column_of(column));
    engine::Binder binder(spec.columns);
    for (const SortKey& part : create.key) {
      spec.key.emplace_back(binder.bind(part.expression)->name, part.direction);
    }
    for (const Option& option : create.options) set_option(option, spec);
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
    for (const Option& option : create.options) {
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
                   [&] { store_.drop_table(table_named(drop.table, store_).name()).value(); });
  }

  void operator()(const DropIndex& drop) {
    unless_missing(drop.if_exists, drop.index.place, [&] {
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

  void operator()(const AddColumn& add) {
    const auto added = table_named(add.table, store_).add_column(column_of(add.column));
    if (added.ok() || (add.if_not_exists && added.error().code == ErrorCode::already_exists))
      return;
    check(add.column.place, added);
  }

  void operator()(const DropColumn& drop) {
    const auto relation = open(drop.table);
    unless_missing(drop.if_exists, drop.column->place, [&] {
      const std::string column = IndexBinder(planning_, *relation).bind(drop.column)->name;
      for (const std::string& index : relation->table.drop_column(column).value()) {
        notices.push_back(fmt::format("dropped index {}, which used column {}", index, column));
      }
    });
  }

  void operator()(const SetOptions& set) {
    const auto relation = open(set.table);
    const TableSpec& old = relation->spec();
    TableSpec spec = old;
    for (const Option& option : set.options) {
      set_option(option, spec);
      if (spec.salt_buckets != old.salt_buckets || spec.multi_tenant != old.multi_tenant) {
        engine::fail_at(option.name.place, ErrorCode::refused,
                        "{} is fixed when a table is created", option.name.text);
      }
    }
    // First, because only it can be refused for its value, and a follower refuses both.
    const auto set_options_in = [&](Retention& latest) {
      TableSpec edited = old;
      edited.retention = latest;
      for (const Option& option : set.options) set_option(option, edited);
      latest = edited.retention;
    };
    check(set.table.place, relation->table.edit_retention(set_options_in, context_.job()));
    if (spec.change_feed != old.change_feed) {
      check(set.table.place, relation->table.set_change_feed(spec.change_feed));
    }
    if (spec.max_region_bytes != old.max_region_bytes) {
      check(set.table.place, relation->table.set_max_region_bytes(spec.max_region_bytes));
    }
  }

  void operator()(const Reshape& reshape) {
    const Table table = table_named(reshape.table, store_);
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
    const Table table = table_named(truncate.table, store_);
    const Nodes& point = truncate.point;
    if (point.empty()) return check(truncate.table.place, table.truncate(context_.job()));
    check(point[0]->place, table.truncate_region_at(point_in(point), context_.job()));
  }

  std::vector<std::string> notices;

 private:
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
  return {.notices = std::move(definer.notices)};
}

}  // namespace regiondb::query

#include "query/bind/bind_query.h"

#include <algorithm>
#include <utility>

#include "engine/expression/sql_text.h"
#include "query/bind/glued_words.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

bool has_aggregate(const NodePtr& node) {
  return engine::is_aggregate(node->operation) ||
         std::ranges::any_of(node->operands, has_aggregate);
}

void check_list_length(std::size_t length, Place place, std::string_view what) {
  if (length > limits::columns) {
    engine::fail_at(place, ErrorCode::limit_exceeded, "a query has more than {} {}",
                    limits::columns, what);
  }
}

/// ROUND keeps a DECIMAL's scale, but a result need not show the zeros that it leaves.
Type shown_type(const Node& written, Type type) {
  if (written.operation != Operation::round || type.kind != Type::Kind::decimal) return type;
  std::int64_t places = 0;
  if (written.operands.size() > 1) {
    const Value& literal = written.operand(1).value;
    if (!literal.is<std::int64_t>()) return type;
    places = literal.as<std::int64_t>();
  }
  type.scale = static_cast<std::uint8_t>(std::clamp<std::int64_t>(places, 0, type.scale));
  return type;
}

/// Rebinds expressions to the rows that a grouping makes, and gives it the aggregates in them.
class Regrouper {
 public:
  explicit Regrouper(Grouping& grouping) : grouping_(grouping) {}

  NodePtr rebind(const NodePtr& node) {
    const auto is_node = [&](const NodePtr& other) { return same_tree(*other, *node); };
    const auto key = std::ranges::find_if(grouping_.keys, is_node, &SortKey::expression);
    if (key != grouping_.keys.end()) return result(key - grouping_.keys.begin(), *node);
    if (engine::is_aggregate(node->operation)) {
      Nodes& aggregates = grouping_.aggregates;
      const std::size_t number = std::ranges::find_if(aggregates, is_node) - aggregates.begin();
      if (number == aggregates.size()) aggregates.push_back(node);
      check_list_length(aggregates.size(), node->place, "aggregates");
      return result(grouping_.keys.size() + number, *node);
    }
    // What comes after a constant is never computed, and so need not be grouped.
    if (node->operation == Operation::coalesce &&
        node->operand(0).operation == Operation::constant && !node->operand(0).value.is_null()) {
      return std::make_shared<const Node>(
          Node{.place = node->place, .value = node->operand(0).value, .type = node->type});
    }
    if (node->operation == Operation::column) {
      engine::fail_at(node->place, ErrorCode::invalid_argument, "{} must be {}", node->name,
                      grouping_.is_distinct ? "selected, to order DISTINCT rows by it"
                                            : "in GROUP BY or inside an aggregate");
    }
    Node copy = *node;
    for (NodePtr& operand : copy.operands) operand = rebind(operand);
    return std::make_shared<const Node>(std::move(copy));
  }

 private:
  /// Named after what it holds, for EXPLAIN and for messages.
  static NodePtr result(std::size_t position, const Node& node) {
    const std::string name = node.operation == Operation::column ? node.name : engine::to_sql(node);
    return engine::bound_column(position, {.name = name, .type = node.type}, node.place);
  }

  Grouping& grouping_;
};

class QueryBinder {
 public:
  QueryBinder(const Select& select, Planning& planning)
      : select_(select), planning_(planning), binder_(planning) {}

  BoundQueryPtr bind() {
    if (select_.from) query_.from = bind_from(*select_.from, select_.hints, binder_, planning_);
    binder_.aggregates_allowed = true;
    bind_items();
    binder_.aggregates_allowed = false;
    query_.where = binder_.bind_terms(select_.where, "WHERE");
    query_.limit = binder_.bind_count(select_.limit, "LIMIT");
    query_.offset = binder_.bind_count(select_.offset, "OFFSET");
    binder_.aggregates_allowed = true;
    binder_.aliases = items_;
    for (SortKey key : select_.order_by) {
      key.expression = bind_key(key.expression, "ORDER BY", true);
      query_.order.push_back(key);
      check_list_length(query_.order.size(), key.expression->place, "keys in ORDER BY");
    }
    group_rows();
    if (select_.distinct) add_grouping(query_.outputs, nullptr, true);
    convert_outputs();
    if (select_.from) look_at_last_table();
    return std::make_shared<const BoundQuery>(std::move(query_));
  }

 private:
  void bind_items() {
    std::vector<Column> columns;
    const auto add = [&](SelectItem item) {
      const Node& node = *item.expression;
      std::optional<Column> column;
      if (node.operation == Operation::column) column = binder_.scope.described(node.slot);
      if (!column) column = {.name = item.name.text, .type = node.type};
      if (item.aliased()) column->name = item.name.text;
      columns.push_back(std::move(*column));
      check_list_length(columns.size(), item.name.place, "columns");
      query_.outputs.push_back(item.expression);
      items_.push_back(std::move(item));
    };
    for (const SelectItem& item : select_.items) {
      if (!item.expression) {
        for (SelectItem& column : binder_.bind_star(item.name)) add(std::move(column));
        continue;
      }
      add({binder_.bind(item.expression), item.name, item.alias_form});
      columns.back().type = shown_type(*item.expression, columns.back().type);
      // As `t.a` would be named, were it a plain column and not one of USING or of an outer query.
      if (item.expression->operation == Operation::column && !item.aliased() &&
          query_.outputs.back()->operation != Operation::column) {
        columns.back().name = item.expression->name;
      }
    }
    query_.columns = std::make_shared<const std::vector<Column>>(std::move(columns));
  }

  void look_at_last_table() {
    const Scope::Member& last = binder_.scope.members.back();
    if (!last.relation) return;
    const Source* source = select_.from.get();
    while (const Join* const join = std::get_if<Join>(&source->body)) {
      if (join->on || !join->using_columns.empty()) return;
      source = join->right.get();
    }
    if (!select_.where && !last.alias_is_used) refuse_glued_clause(source->alias, *last.relation);
    const bool is_star = select_.items.size() == 1 && !select_.items[0].expression;
    query_.is_whole_row = is_star && !binder_.scope.is_join && query_.groupings.empty() &&
                          !last.relation->wide && query_.outputs.size() == binder_.scope.width();
  }

  void convert_outputs() {
    for (std::size_t i = 0; i < query_.outputs.size(); ++i) {
      NodePtr& output = query_.outputs[i];
      const Type type = (*query_.columns)[i].type;
      if (output->type == type) continue;
      // Where a CAST would fail on a value with a scale of its own, this leaves it as it is.
      output = std::make_shared<const Node>(
          Node{.operation = Operation::round,
               .operands = {output, engine::bound_constant(type.scale)},
               .place = output->place,
               .type = type});
    }
  }

  /// A key may be an item's position or alias.
  NodePtr bind_key(const NodePtr& key, std::string_view clause, bool alias_first) {
    if (key->operation == Operation::constant && key->value.is<std::int64_t>()) {
      const std::int64_t position = key->value.as<std::int64_t>();
      if (position < 1 || position > std::ssize(items_)) {
        engine::fail_at(key->place, ErrorCode::invalid_argument,
                        "{} {} is not among the query's columns, 1 to {}", clause, position,
                        items_.size());
      }
      return binder_.repeat(items_[position - 1], key->place);
    }
    const SelectItem* item = alias_first ? binder_.aliased_by(*key) : nullptr;
    return item != nullptr ? binder_.repeat(*item, key->place) : binder_.bind(key);
  }

  void group_rows() {
    Nodes keys;
    for (const NodePtr& key : select_.group_by) {
      if (has_aggregate(keys.emplace_back(bind_key(key, "GROUP BY", false)))) {
        engine::fail_at(key->place, ErrorCode::invalid_argument,
                        "GROUP BY cannot use an aggregate");
      }
      check_list_length(keys.size(), key->place, "keys in GROUP BY");
    }
    const NodePtr having =
        select_.having ? binder_.bind_condition(select_.having, "HAVING") : nullptr;
    if (!keys.empty() || having || std::ranges::any_of(query_.outputs, has_aggregate) ||
        std::ranges::any_of(query_.order, has_aggregate, &SortKey::expression)) {
      add_grouping(keys, having, false);
    }
  }

  void add_grouping(const Nodes& keys, const NodePtr& having, bool is_distinct) {
    Grouping grouping{.is_distinct = is_distinct};
    const auto is_among = [](const NodePtr& node, const auto& list, auto projection) {
      return std::ranges::any_of(
          list, [&](const NodePtr& other) { return same_tree(*other, *node); }, projection);
    };
    // Groups come out in the order of their keys, which can then be the query's.
    const auto is_key = [&](const SortKey& key) {
      return is_among(key.expression, keys, std::identity());
    };
    if ((is_distinct || !select_.distinct) && std::ranges::all_of(query_.order, is_key)) {
      grouping.keys = std::exchange(query_.order, {});
    }
    for (const NodePtr& key : keys) {
      refuse_volatile(*key, is_distinct ? "under DISTINCT" : "a key of GROUP BY");
      if (!is_among(key, grouping.keys, &SortKey::expression)) grouping.keys.push_back({key});
    }
    Regrouper regrouper(grouping);
    for (NodePtr& output : query_.outputs) output = regrouper.rebind(output);
    for (SortKey& key : query_.order) key.expression = regrouper.rebind(key.expression);
    if (having) grouping.having = regrouper.rebind(having);
    grouping.columns = std::make_shared<const std::vector<Column>>(grouping.keys.size() +
                                                                   grouping.aggregates.size());
    query_.groupings.push_back(std::move(grouping));
  }

  const Select& select_;
  Planning& planning_;
  StatementBinder binder_;
  /// Bound, and with `*` spelled out.
  std::vector<SelectItem> items_;
  BoundQuery query_;
};

}  // namespace

BoundQueryPtr bind_query(const Select& select, Planning& planning) {
  planning.context.check_cancelled();
  const WithClause with{select.with, planning.surroundings.with};
  if (!select.with.empty()) planning.surroundings.with = &with;
  // On the heap, since queries nest deeply.
  BoundQueryPtr query = std::make_unique<QueryBinder>(select, planning)->bind();
  planning.surroundings.with = with.outer;
  return query;
}

}  // namespace regiondb::query

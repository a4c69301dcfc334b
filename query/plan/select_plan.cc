#include "query/plan/select_plan.h"

#include <algorithm>

#include "engine/expression/sql_text.h"
#include "query/plan/glued_words.h"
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

class SelectPlanner {
 public:
  SelectPlanner(const Select& select, Planning& planning)
      : select_(select),
        relation_(select.from.table.text.empty()
                      ? nullptr
                      : planning.open(select.from.table, select.from.dynamic, select.from.time)),
        binder_(planning, relation_.get(), select.from.alias.text) {}

  std::shared_ptr<SelectPlan> plan() {
    binder_.aggregates_allowed = true;
    bind_items();
    binder_.aggregates_allowed = false;
    Nodes terms = binder_.bind_where(select_.from.where);
    binder_.aggregates_allowed = true;
    binder_.aliases = items_;
    for (SortKey key : select_.order_by) {
      key.expression = bind_key(key.expression, "ORDER BY", true);
      order_.push_back(key);
      check_list_length(order_.size(), key.expression->place, "keys in ORDER BY");
    }
    group_rows();
    if (select_.distinct) add_grouping(plan_.outputs, nullptr, true);
    convert_outputs();
    plan_.limit = binder_.bind_count(select_.limit, "LIMIT");
    const NodePtr offset = binder_.bind_count(select_.offset, "OFFSET");
    if (relation_) {
      if (!binder_.alias_is_used()) refuse_glued_clause(select_.from, *relation_);
      plan_reads(std::move(terms));
    } else {
      plan_.root = filtered(one_row(), conjunction_of(std::move(terms)));
    }
    for (Grouping& grouping : groupings_) plan_.root = grouped(plan_.root, std::move(grouping));
    const Projection projection{plan_.outputs, plan_.columns, is_whole_row_};
    plan_.root = sliced(
        order_.empty() ? projected(plan_.root, projection) : sorted(plan_.root, order_, projection),
        plan_.limit, offset);
    return std::make_shared<SelectPlan>(std::move(plan_));
  }

 private:
  void bind_items() {
    std::vector<Column> columns;
    const auto add = [&](SelectItem item) {
      const Node& node = *item.expression;
      Column column{.name = item.name.text, .type = node.type};
      if (node.operation == Operation::column && node.slot != relation_->time_position) {
        column = relation_->spec().columns[node.slot];
        if (item.aliased()) column.name = item.name.text;
      }
      columns.push_back(std::move(column));
      check_list_length(columns.size(), item.name.place, "columns");
      plan_.outputs.push_back(item.expression);
      items_.push_back(std::move(item));
    };
    for (const SelectItem& item : select_.items) {
      if (item.expression) {
        add({binder_.bind(item.expression), item.name, item.alias_form});
        columns.back().type = shown_type(*item.expression, columns.back().type);
        continue;
      }
      binder_.check_star(item.name);
      for (std::size_t i = 0; i < relation_->visible().size(); ++i) {
        const std::size_t position = relation_->position_of_visible(i);
        add({engine::bound_column(position, relation_->visible()[i], item.name.place), item.name});
      }
    }
    plan_.columns = std::make_shared<const std::vector<Column>>(std::move(columns));
  }

  void convert_outputs() {
    for (std::size_t i = 0; i < plan_.outputs.size(); ++i) {
      NodePtr& output = plan_.outputs[i];
      const Type type = (*plan_.columns)[i].type;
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
    if (!keys.empty() || having || std::ranges::any_of(plan_.outputs, has_aggregate) ||
        std::ranges::any_of(order_, has_aggregate, &SortKey::expression)) {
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
    if ((is_distinct || !select_.distinct) && std::ranges::all_of(order_, is_key)) {
      grouping.keys = std::exchange(order_, {});
    }
    for (const NodePtr& key : keys) {
      if (!is_among(key, grouping.keys, &SortKey::expression)) grouping.keys.push_back({key});
    }
    Regrouper regrouper(grouping);
    for (NodePtr& output : plan_.outputs) output = regrouper.rebind(output);
    for (SortKey& key : order_) key.expression = regrouper.rebind(key.expression);
    if (having) grouping.having = regrouper.rebind(having);
    grouping.columns = std::make_shared<const std::vector<Column>>(grouping.keys.size() +
                                                                   grouping.aggregates.size());
    groupings_.push_back(std::move(grouping));
  }

  void plan_reads(Nodes terms) {
    const Grouping* grouping = groupings_.empty() ? nullptr : groupings_.data();
    Request request{.terms = std::move(terms),
                    .order = grouping != nullptr ? grouping->keys : order_,
                    .order_shows = grouping == nullptr,
                    .as_of = binder_.bind_time(select_.from.time.as_of)};
    Node used{.operation = Operation::row,
              .operands = grouping != nullptr ? grouping->aggregates : plan_.outputs};
    for (const SortKey& key : request.order) used.operands.push_back(key.expression);
    request.columns = engine::columns_read(used);
    if (grouping != nullptr && grouping->keys.empty()) plan_extremes(grouping->aggregates, request);
    plan_.root = extremes_of(
        std::move(extremes_),
        scan_of(plan_access(relation_, std::move(request), select_.from.hints, binder_)));
    is_whole_row_ = grouping == nullptr && !relation_->tenant && !relation_->wide &&
                    select_.items.size() == 1 && !select_.items[0].expression;
  }

  void plan_extremes(const Nodes& aggregates, const Request& all_rows) {
    constexpr std::size_t most_extremes = 8;
    if (aggregates.size() > most_extremes) return;
    for (const NodePtr& aggregate : aggregates) {
      const bool is_min = aggregate->operation == Operation::min;
      if (!is_min && aggregate->operation != Operation::max) return extremes_.clear();
      const NodePtr& operand = aggregate->operands[0];
      Request request = all_rows;
      request.order = {{operand, is_min ? Direction::ascending : Direction::descending}};
      if (!relation_->never_null(*operand)) {
        const NodePtr is_null =
            engine::typed({.operation = Operation::is_null, .operands = {operand}});
        request.terms.push_back(
            engine::typed({.operation = Operation::negation, .operands = {is_null}}));
      }
      extremes_.push_back(plan_access(relation_, request, select_.from.hints, binder_));
      if (!extremes_.back()->can_order()) return extremes_.clear();
    }
  }

  const Select& select_;
  std::shared_ptr<const Relation> relation_;
  StatementBinder binder_;
  /// Bound, and with `*` spelled out.
  std::vector<SelectItem> items_;
  std::vector<std::unique_ptr<Access>> extremes_;
  std::vector<Grouping> groupings_;
  std::vector<SortKey> order_;
  bool is_whole_row_ = false;
  SelectPlan plan_;
};

}  // namespace

std::shared_ptr<SelectPlan> plan_select(const Select& select, Planning& planning) {
  return SelectPlanner(select, planning).plan();
}

std::unique_ptr<Access> plan_access(std::shared_ptr<const Relation> relation, Request request,
                                    const Hints& hints, const StatementBinder& binder) {
  std::vector<std::string> hinted;
  for (const auto& [table, names] : hints.indexes) {
    if (binder.is_table(table)) hinted.insert(hinted.end(), names.begin(), names.end());
  }
  request.fill_cache = !hints.no_cache;
  return std::make_unique<Access>(std::move(relation), std::move(request), !hints.no_index, hinted);
}

}  // namespace regiondb::query

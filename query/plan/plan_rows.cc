#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/expression/bind.h"
#include "engine/expression/sql_text.h"
#include "query/plan/planner.h"
#include "query/plan/rebind.h"

namespace regiondb::query {
namespace {

/// The node, with each column replaced by what computes it. Null if one has no such expression, or
/// if to compute it once more would cost much or give another value.
NodePtr computed_from(const NodePtr& node, const Nodes& expressions) {
  constexpr std::size_t most_terms = 200;
  if (engine::contains_volatile(*node) || terms_in(*node) > most_terms) return nullptr;
  for (const std::size_t position : engine::columns_read(*node)) {
    if (position >= expressions.size()) return nullptr;
    const Node& expression = *expressions[position];
    if (terms_in(expression) > most_terms || engine::contains_volatile(expression) ||
        engine::contains(expression, Operation::callback))
      return nullptr;
  }
  return with_columns(node, [&](const NodePtr& column) { return expressions[column->slot]; });
}

/// The order of the query's source that gives its rows this one, if there is such.
std::optional<std::vector<SortKey>> order_below(const BoundQuery& query,
                                                std::vector<SortKey> order) {
  if (!query.order.empty() || !query.groupings.empty()) return std::nullopt;
  for (SortKey& key : order) {
    key.expression = moved_into(query, key.expression);
    if (!key.expression) return std::nullopt;
  }
  return order;
}

Projection projection_of(const BoundQuery& query, const std::vector<std::size_t>& used) {
  Projection projection{query.outputs, query.columns, query.is_whole_row};
  for (std::size_t position = 0; position < query.outputs.size(); ++position) {
    if (!std::ranges::binary_search(used, position))
      projection.outputs[position] = engine::bound_constant({});
  }
  return projection;
}

/// A sort computes its keys apart from its outputs, so what is both and volatile is computed first.
OperatorPtr in_order(OperatorPtr rows, std::vector<SortKey> order, Projection projection) {
  if (order.empty()) return projected(std::move(rows), std::move(projection));
  if (std::ranges::any_of(
          order, [](const SortKey& x) { return engine::contains_volatile(*x.expression); })) {
    Nodes computed;
    const auto compute_first = [&](NodePtr& node) {
      const auto is_same = [&](const NodePtr& x) {
        return x->type == node->type && same_tree(*x, *node);
      };
      const std::size_t position = std::ranges::find_if(computed, is_same) - computed.begin();
      if (position == computed.size()) computed.push_back(node);
      node = engine::bound_column(position, {engine::to_sql(*node), node->type});
    };
    std::ranges::for_each(projection.outputs, compute_first);
    std::ranges::for_each(order, compute_first, &SortKey::expression);
    rows = projected(std::move(rows), {computed, unnamed_columns(computed.size())});
  }
  return sorted(std::move(rows), std::move(order), std::move(projection));
}

/// If only MINs and MAXes are asked for, for each of them the rows in the order that puts it first.
std::vector<std::unique_ptr<Access>> extremes_for(const BoundTable& table, const Nodes& aggregates,
                                                  const Demand& demand) {
  constexpr std::size_t most_extremes = 8;
  if (aggregates.size() > most_extremes) return {};
  std::vector<std::unique_ptr<Access>> extremes;
  for (const NodePtr& aggregate : aggregates) {
    const bool is_min = aggregate->operation == Operation::min;
    if (!is_min && aggregate->operation != Operation::max) return {};
    const NodePtr& operand = aggregate->operands[0];
    Request request{demand.terms,
                    demand.columns,
                    {{operand, is_min ? Direction::ascending : Direction::descending}}};
    if (!table.relation->never_null(*operand)) {
      const NodePtr is_null =
          engine::typed({.operation = Operation::is_null, .operands = {operand}});
      request.terms.push_back(
          engine::typed({.operation = Operation::negation, .operands = {is_null}}));
    }
    if (!extremes.emplace_back(plan_access(table, std::move(request)))->can_order()) return {};
  }
  return extremes;
}

OperatorPtr plan_from(const BoundQuery& query, const Demand& demand, Planning& planning) {
  if (!query.from) return filtered(one_row(), conjunction_of(demand.terms));
  OperatorPtr rows = plan_source(*query.from, demand, planning);
  const auto* const table = std::get_if<BoundTable>(&query.from->body);
  if (table == nullptr || demand.repeats || query.groupings.empty() ||
      !query.groupings[0].keys.empty())
    return rows;
  return extremes_of(extremes_for(*table, query.groupings[0].aggregates, demand), std::move(rows));
}

}  // namespace

Demand demand_for_all(const BoundQuery& query) {
  Demand demand{.columns = std::vector<std::size_t>(query.outputs.size()), .order_shows = true};
  std::iota(demand.columns.begin(), demand.columns.end(), 0);
  return demand;
}

NodePtr moved_into(const BoundQuery& query, const NodePtr& term) {
  if (query.limit || query.offset) return nullptr;
  NodePtr moved = computed_from(term, query.outputs);
  for (auto grouping = query.groupings.rbegin(); moved && grouping != query.groupings.rend();
       ++grouping) {
    // Without keys there is a group even of no rows.
    moved = grouping->keys.empty() ? nullptr : computed_from(moved, expressions_of(grouping->keys));
  }
  return moved;
}

OperatorPtr plan_rows(const BoundQuery& query, const Demand& demand, Planning& planning) {
  planning.context.check_cancelled();
  Demand below{.terms = query.where,
               .order_shows = demand.order_shows && query.groupings.empty(),
               .repeats = demand.repeats};
  Nodes above;
  for (const NodePtr& term : demand.terms) {
    const NodePtr moved = moved_into(query, term);
    (moved ? below.terms : above).push_back(moved ? moved : term);
  }
  const std::optional<std::vector<SortKey>> passed_order = order_below(query, demand.order);
  below.order =
      !query.groupings.empty() ? query.groupings[0].keys : passed_order.value_or(query.order);

  Projection projection = projection_of(query, columns_in(above, demand.columns));
  below.columns =
      columns_in(query.groupings.empty() ? projection.outputs : query.groupings[0].aggregates,
                 columns_in(expressions_of(below.order)));

  OperatorPtr rows = plan_from(query, below, planning);
  for (const Grouping& grouping : query.groupings) rows = grouped(std::move(rows), grouping);
  rows = in_order(std::move(rows), query.order, std::move(projection));
  rows = filtered(sliced(std::move(rows), query.limit, query.offset),
                  conjunction_of(std::move(above)));
  return demand.order.empty() || passed_order ? rows : unordered(std::move(rows));
}

}  // namespace regiondb::query

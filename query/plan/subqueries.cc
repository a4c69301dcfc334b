#include "query/plan/subqueries.h"

#include <algorithm>
#include <utility>

#include "engine/expression/bind.h"
#include "query/execute/subquery.h"
#include "query/plan/planner.h"

namespace regiondb::query {
namespace {

Demand demand_of(const Node& node, const BoundQuery& query) {
  return node.operation == Operation::exists ? Demand() : demand_for_all(query);
}

Type type_given(const Node& node, const BoundQuery& query) {
  return node.operation == Operation::subquery ? (*query.columns)[0].type : Type::boolean();
}

NodePtr in_rows(const NodePtr& sought, std::vector<Key> rows, const BoundQuery& query) {
  std::vector<Type> types;
  for (const Column& column : *query.columns) types.push_back(column.type);
  return engine::bound_in_set(sought, std::move(rows), types);
}

/// Empty if they would take the statement's sets past half of `sort_bytes`.
std::optional<std::vector<Key>> rows_within_budget(const Operator& query, Planning& planning) {
  const std::uint64_t budget =
      std::max(planning.context.store().options().sort_bytes / 2, planning.least_set_bytes);
  std::uint64_t bytes = planning.subquery_bytes;
  std::vector<Key> rows;
  const Rows source = query.open(planning.context, {}).rows;
  while (const Row* const row = source->next()) {
    bytes += sizeof(Key);
    for (const Value& value : row->values()) bytes += sizeof(Value) + content_bytes(value);
    if (bytes > budget) return std::nullopt;
    rows.emplace_back(row->values().begin(), row->values().end());
  }
  planning.subquery_bytes = bytes;
  return rows;
}

/// Null if it is too large to hold.
NodePtr result_of(const Node& node, const NodePtr& sought, const BoundQuery& query,
                  Planning& planning) {
  Context& context = planning.context;
  const OperatorPtr root = plan_rows(query, demand_of(node, query), planning);
  context.own_parameters(planning.slots);
  planning.is_for_one_run = true;
  NodePtr result;
  if (!sought) {
    Value value = node.operation == Operation::exists ? has_any_row(*root, context)
                                                      : only_value(*root, context);
    result = std::make_shared<const Node>(
        Node{.place = node.place, .value = std::move(value), .type = type_given(node, query)});
  } else if (auto rows = rows_within_budget(*root, planning)) {
    result = in_rows(sought, std::move(*rows), query);
  }
  if (result) planning.subqueries.emplace_back("SUBQUERY", root);
  return result;
}

NodePtr applied(Operation operation, Nodes operands) {
  return engine::typed({.operation = operation, .operands = std::move(operands)});
}

/// Each way in which IN reads the query's rows is that query under some more terms.
void plan_searches(SubqueryPlan& plan, const BoundSource& rows, const Nodes& sought,
                   Planning& planning) {
  const std::vector<Column>& columns = *std::get<BoundQueryPtr>(rows.body)->columns;
  Nodes equal;
  Nodes nulls;
  for (std::size_t i = 0; i < sought.size(); ++i) {
    const NodePtr column = engine::bound_column(i, columns[i]);
    equal.push_back(applied(Operation::equal, {column, sought[i]}));
    nulls.push_back(applied(Operation::is_null, {column}));
  }
  const NodePtr is_unknown = applied(Operation::is_null, {conjunction_of(equal)});
  const auto where = [&](Nodes terms) {
    return plan_source(rows, {.terms = std::move(terms), .repeats = true}, planning);
  };
  plan.sought_parts = sought.size();
  plan.rows = where(std::move(equal));
  plan.doubtful_rows = where({applied(Operation::disjunction, std::move(nulls)), is_unknown});
  plan.doubtful_for_null = where({is_unknown});
}

NodePtr for_each_row(const Node& node, const NodePtr& sought, const BoundQueryPtr& query,
                     std::span<const Binding> bindings, Planning& planning) {
  SubqueryPlan plan{node.operation};
  Node call{
      .operation = Operation::callback, .place = node.place, .type = type_given(node, *query)};
  const auto pass = [&](const Binding& binding) {
    plan.variables.push_back(binding.variable->slot);
    call.operands.push_back(binding.value);
    return binding.variable;
  };
  std::ranges::for_each(bindings, pass);
  if (sought) {
    Nodes variables;
    for (const NodePtr& part : parts_of(in_rows(sought, {}, *query)->operands[0])) {
      variables.push_back(pass({planning.variable_for(*part), part}));
    }
    plan_searches(plan, {query, 0, query->outputs.size(), !bindings.empty()}, variables, planning);
  } else {
    Demand demand = demand_of(node, *query);
    demand.repeats = true;
    plan.rows = plan_rows(*query, demand, planning);
  }
  const std::size_t number = planning.subqueries.size() + 1;
  call.name = fmt::format("<subquery {}>", number);
  planning.subqueries.emplace_back(fmt::format("SUBQUERY {}, FOR EACH ROW", number), plan.rows);
  // An estimate may compute it.
  planning.context.own_parameters(planning.slots);
  call.callback = subquery_callback(std::move(plan));
  return std::make_shared<const Node>(std::move(call));
}

}  // namespace

NodePtr plan_subquery(const Node& node, const NodePtr& sought, const BoundQueryPtr& query,
                      std::span<const Binding> bindings, Planning& planning) {
  if (node.operation == Operation::subquery && query->outputs.size() > 1) {
    engine::fail(ErrorCode::invalid_argument,
                 "a subquery used as a value has more than one column");
  }
  if (bindings.empty() && planning.runs_subqueries) {
    NodePtr result = result_of(node, sought, *query, planning);
    planning.context.forget();
    if (result) return result;
  }
  return for_each_row(node, sought, query, bindings, planning);
}

}  // namespace regiondb::query

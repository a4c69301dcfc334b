#include "query/plan/estimates.h"

#include <algorithm>
#include <tuple>

#include "query/plan/planner.h"

namespace regiondb::query {
namespace {

bool picks_values(const Node& term) {
  return term.operation == Operation::equal || term.operation == Operation::in_set ||
         term.operation == Operation::in_list || term.operation == Operation::is_null;
}

double rows_of(const BoundQuery& query, const Planning& planning) {
  if (!query.from || (!query.groupings.empty() && query.groupings[0].keys.empty())) return 1;
  double rows = rows_in(*query.from, planning);
  for (const NodePtr& term : query.where) rows *= share_passing(*term);
  if (!query.groupings.empty()) rows /= 10;
  if (query.limit)
    rows = std::min(rows, static_cast<double>(count_of(query.limit, planning.context).value_or(0)));
  return rows;
}

}  // namespace

double share_passing(const Node& term) { return picks_values(term) ? 0.1 : usual_share; }

double share_passing(const BoundTable& table, const Nodes& terms, double rows,
                     const Planning& planning) {
  constexpr std::uint64_t sampled_rows = 256;
  const Relation& relation = *table.relation;
  double share = 1;
  Nodes sampled;
  for (const NodePtr& term : terms) {
    if (rows > 4 * sampled_rows && !relation.wide && picks_values(*term) &&
        !engine::contains(*term, Operation::callback)) {
      sampled.push_back(term);
    } else {
      share *= share_passing(*term);
    }
  }
  if (sampled.empty()) return share;
  Scan scan{.order = Order::any, .limit = sampled_rows};
  if (relation.tenant) scan.ranges = {Range::equal({*relation.tenant})};
  const NodePtr condition = conjunction_of(std::move(sampled));
  // Even none of them is no sign that no row passes. An error is left for the run to meet.
  double passing = 0.5;
  std::ignore = engine::guarded([&] {
    for (const Row& row : relation.table.scan(scan).value()) {
      if (row.columns().data() == relation.spec().columns.data() &&
          passes(condition.get(), row, planning.context))
        ++passing;
    }
  });
  return share * passing / sampled_rows;
}

double rows_in(const BoundTable& table, Nodes terms, const Planning& planning) {
  return static_cast<double>(plan_access(table, {std::move(terms)})->fewest_rows(planning.context));
}

double rows_in(const BoundSource& source, const Planning& planning) {
  if (const auto* const table = std::get_if<BoundTable>(&source.body))
    return rows_in(*table, {}, planning);
  if (const auto* const query = std::get_if<BoundQueryPtr>(&source.body))
    return rows_of(**query, planning);
  if (const auto* const join = std::get_if<BoundJoin>(&source.body)) {
    return std::max(rows_in(*join->left, planning), rows_in(*join->right, planning));
  }
  double rows = 0;
  for (const BoundQueryPtr& operand : std::get<BoundCompound>(source.body).operands)
    rows += rows_of(*operand, planning);
  return rows;
}

}  // namespace regiondb::query

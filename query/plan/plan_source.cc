#include <algorithm>
#include <tuple>
#include <utility>

#include "engine/expression/bind.h"
#include "query/plan/planner.h"
#include "query/plan/rebind.h"

namespace regiondb::query {
namespace {

/// The terms of an input that repeats.
struct SplitTerms {
  /// The same at each opening.
  Nodes steady{};
  Nodes varying{};
  /// The two sides of the equalities among those.
  Keying keying{};
};

SplitTerms split_terms(const Nodes& terms, const Planning& planning) {
  SplitTerms split;
  for (const NodePtr& term : terms) {
    const bool varies = planning.varies(*term) || engine::contains_volatile(*term);
    (varies ? split.varying : split.steady).push_back(term);
    if (!varies) continue;
    add_keys(*term, split.keying, [&](const Node& key, const Node& probe) {
      return engine::contains(key, Operation::column) && !planning.varies(key) && is_fixed(probe);
    });
  }
  return split;
}

OperatorPtr by_hash(OperatorPtr input, const SplitTerms& terms, std::vector<std::size_t> columns,
                    std::size_t width) {
  Keying keying = terms.keying;
  keying.columns = std::move(columns);
  return filtered(hashed(std::move(input), std::move(keying), width),
                  conjunction_of(terms.varying));
}

/// Whether the term limits the part by values that no column enters into.
bool bounds(const Node& term, const Node& part) {
  const bool is_binary =
      engine::is_comparison(term.operation) && term.operation != Operation::not_equal;
  if (!is_binary && term.operation != Operation::between && term.operation != Operation::in_list)
    return false;
  const auto fixed =
      std::ranges::count_if(term.operands, [](const NodePtr& x) { return is_fixed(*x); });
  return fixed + 1 == std::ssize(term.operands) &&
         (same_tree(term.operand(0), part) || (is_binary && same_tree(term.operand(1), part)));
}

bool bounds_next_part(const Node& term, const Route& route) {
  const Nodes& parts = route.layout->parts;
  return route.prefix.size() < parts.size() && bounds(term, *parts[route.prefix.size()]);
}

/// Whether each of the term's alternatives bounds some route.
bool bounds_some_routes(const NodePtr& term, std::span<const Route* const> routes) {
  const auto bounds_some = [&](const NodePtr& x) { return bounds_some_routes(x, routes); };
  if (term->operation == Operation::disjunction)
    return std::ranges::all_of(term->operands, bounds_some);
  if (term->operation == Operation::conjunction)
    return std::ranges::any_of(term->operands, bounds_some);
  return std::ranges::any_of(routes,
                             [&](const Route* route) { return bounds_next_part(*term, *route); });
}

/// The route that variables narrow most; null if they narrow none.
const Route* best_route(std::span<const Route* const> routes, const Nodes& varying,
                        const Planning& planning) {
  const auto rank = [&](const Route* route) {
    const auto varies = [&](const NodePtr& x) { return x && planning.varies(*x); };
    const bool is_equal = std::ranges::any_of(route->prefix, varies) || varies(route->match);
    const bool is_bounded = std::ranges::any_of(
        varying, [&](const NodePtr& x) { return bounds_next_part(*x, *route); });
    return std::tuple(is_equal || is_bounded, !route->layout->where, route->is_unique(), is_equal,
                      route->prefix.size(), route->covers);
  };
  const Route* const best = std::ranges::max(routes, {}, rank);
  return std::get<0>(rank(best)) ? best : nullptr;
}

OperatorPtr plan_lookups(const BoundTable& table, const Demand& demand, const SplitTerms& terms,
                         const Planning& planning) {
  Seek seek{.access = plan_access(table, {demand.terms, demand.columns, demand.order}),
            .condition = conjunction_of(demand.terms)};
  const std::vector<const Route*> routes = seek.access->routes();
  seek.route = best_route(routes, terms.varying, planning);
  const bool can_seek =
      seek.route != nullptr || std::ranges::any_of(terms.varying, [&](const NodePtr& x) {
        return bounds_some_routes(x, routes);
      });
  if (can_seek && terms.keying.keys.empty()) return sought_by(std::move(seek));

  const std::vector<std::size_t> columns = columns_in(terms.varying, demand.columns);
  const std::shared_ptr<Access> whole = plan_access(table, {terms.steady, columns});
  seek.whole = whole;
  seek.by_hash = by_hash(scan_of(whole), terms, columns, table.relation->spec().columns.size());
  return can_seek ? sought_by(std::move(seek)) : seek.by_hash;
}

/// Whether the terms can go down to a table, with no work on the way that each opening would
/// repeat.
bool can_hand_down(const BoundSource& source, const Nodes& varying) {
  if (varying.empty()) return false;
  if (std::holds_alternative<BoundTable>(source.body)) return true;
  if (const auto* const query = std::get_if<BoundQueryPtr>(&source.body)) {
    const BoundQuery& inner = **query;
    Nodes moved;
    for (const NodePtr& term : varying) moved.push_back(moved_into(inner, term));
    std::erase(moved, nullptr);
    const auto is_volatile = [](const NodePtr& x) { return engine::contains_volatile(*x); };
    return inner.from && inner.groupings.empty() && moved.size() == varying.size() &&
           std::ranges::none_of(inner.outputs, is_volatile) &&
           std::ranges::none_of(inner.where, is_volatile) && can_hand_down(*inner.from, moved);
  }
  const auto* const join = std::get_if<BoundJoin>(&source.body);
  if (join == nullptr || join->kind == JoinKind::full) return false;
  // An equality must pick the rows of one table, from which the join can then start.
  const auto can_start_from = [&](const BoundSource& side) {
    Nodes own;
    for (const NodePtr& term : varying) {
      if (term->operation == Operation::equal && !is_fixed(*term) && reads_only(side, *term))
        own.push_back(shifted(term, start_of(side)));
    }
    return can_hand_down(side, own);
  };
  return can_start_from(*join->left) ||
         (join->kind == JoinKind::inner && can_start_from(*join->right));
}

OperatorPtr plan_compound(const BoundCompound& compound, const Demand& demand, Planning& planning) {
  Demand each{
      .columns = demand.columns, .order_shows = demand.order_shows, .repeats = demand.repeats};
  Nodes above;
  // Each operand gets copies of its own.
  constexpr std::size_t most_copied = 16;
  for (const NodePtr& term : demand.terms) {
    const bool is_copied = each.terms.size() < most_copied && !engine::contains_volatile(*term);
    (is_copied ? each.terms : above).push_back(term);
  }
  const bool keeps_all = std::ranges::count(compound.operations, SetOperation::union_all) ==
                         std::ssize(compound.operations);
  each.columns =
      keeps_all ? columns_in(above, demand.columns) : demand_for_all(*compound.operands[0]).columns;
  std::vector<OperatorPtr> inputs;
  inputs.reserve(compound.operands.size());
  for (const BoundQueryPtr& operand : compound.operands)
    inputs.push_back(plan_rows(*operand, each, planning));
  return filtered(combination_of(std::move(inputs), compound.operations, compound.columns),
                  conjunction_of(std::move(above)));
}

OperatorPtr plan_directly(const BoundSource& source, const Demand& demand, Planning& planning) {
  if (const auto* const table = std::get_if<BoundTable>(&source.body)) {
    return scan_of(
        plan_access(*table, {demand.terms, demand.columns, demand.order, demand.order_shows}));
  }
  if (const auto* const query = std::get_if<BoundQueryPtr>(&source.body))
    return plan_rows(**query, demand, planning);
  if (const auto* const compound = std::get_if<BoundCompound>(&source.body))
    return plan_compound(*compound, demand, planning);
  return plan_join(source, demand, planning);
}

}  // namespace

std::unique_ptr<Access> plan_access(const BoundTable& table, Request request) {
  const Relation& relation = *table.relation;
  if (relation.tenant) {
    request.terms.insert(request.terms.begin(),
                         relation.tenant_is(engine::bound_constant(*relation.tenant)));
  }
  request.fill_cache = table.fill_cache;
  request.as_of = table.as_of;
  return std::make_unique<Access>(table.relation, std::move(request), table.use_indexes,
                                  table.hinted_indexes);
}

OperatorPtr plan_source(const BoundSource& source, const Demand& demand, Planning& planning) {
  // What depends on an outer query cannot be kept from one opening to the next.
  if (!demand.repeats || source.is_correlated) return plan_directly(source, demand, planning);
  const SplitTerms terms = split_terms(demand.terms, planning);
  if (const auto* const table = std::get_if<BoundTable>(&source.body))
    return plan_lookups(*table, demand, terms, planning);
  if (can_hand_down(source, terms.varying)) return plan_directly(source, demand, planning);
  const Demand once{terms.steady, columns_in(terms.varying, demand.columns)};
  return by_hash(plan_directly(source, once, planning), terms, once.columns,
                 source.end - start_of(source));
}

}  // namespace regiondb::query

#pragma once

// From a bound query to operators. Each part is told what is wanted of it, and passes as much of
// that as it can down to the scans.

#include <cstddef>
#include <memory>
#include <vector>

#include "query/bind/bound_query.h"
#include "query/execute/joins.h"

namespace regiondb::query {

/// What is wanted of some rows, in expressions that are bound to them. A join's rows are those of
/// its whole FROM, and any other source's start at its own first column.
struct Demand {
  /// They must all be true.
  Nodes terms{};
  /// Ascending. The others may come as NULL.
  std::vector<std::size_t> columns{};
  /// An order that would save a sort.
  std::vector<SortKey> order{};
  bool order_shows = false;
  /// They will be opened for each row of something else.
  bool repeats = false;
};

OperatorPtr plan_rows(const BoundQuery& query, const Demand& demand, Planning& planning);
OperatorPtr plan_source(const BoundSource& source, const Demand& demand, Planning& planning);
OperatorPtr plan_join(const BoundSource& join, const Demand& demand, Planning& planning);
/// Adds the tenant's term, and follows the hints.
std::unique_ptr<Access> plan_access(const BoundTable& table, Request request);

/// For all its columns, as the user will see them.
Demand demand_for_all(const BoundQuery& query);
/// The term as it would be before the query's groupings and outputs; null if it must come after.
NodePtr moved_into(const BoundQuery& query, const NodePtr& term);

/// If the term is an equality, adds those pairs of its sides that suit as a key and its probe.
template <typename Suits>
void add_keys(const Node& term, Keying& keying, const Suits& suits) {
  if (term.operation != Operation::equal || engine::contains_volatile(term)) return;
  const Nodes left = parts_of(term.operands[0]);
  const Nodes right = parts_of(term.operands[1]);
  for (std::size_t i = 0; i < left.size(); ++i) {
    const bool is_left = suits(*left[i], *right[i]);
    if (!is_left && !suits(*right[i], *left[i])) continue;
    keying.keys.push_back((is_left ? left : right)[i]);
    keying.probes.push_back((is_left ? right : left)[i]);
  }
}

inline bool is_within(const BoundSource& source, std::size_t slot) {
  return slot >= source.first && slot < source.end;
}

/// Whether all columns of a node on the row of the whole FROM are the source's.
bool reads_only(const BoundSource& source, const Node& node);
/// Where the source's own rows start in those of its FROM.
inline std::size_t start_of(const BoundSource& source) {
  return std::holds_alternative<BoundJoin>(source.body) ? 0 : source.first;
}

}  // namespace regiondb::query

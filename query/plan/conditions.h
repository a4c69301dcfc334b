#pragma once

// What can be told from a bound condition without reading a row.

#include <span>

#include "engine/expression/evaluate.h"
#include "query/plan/boxes.h"

namespace regiondb::query {

/// Whether it has one value for all rows.
inline bool is_fixed(const Node& node) {
  return !engine::contains(node, Operation::column) && !engine::contains_volatile(node);
}

Nodes conjuncts_of(const NodePtr& condition);
/// Null for no terms.
NodePtr conjunction_of(Nodes terms);

/// Boxes over `parts` that hold all rows for which `condition` is true.
Boxes boxes_where(const Node& condition, std::span<const NodePtr> parts,
                  const engine::Inputs& inputs);

/// True only if `conclusion` holds for all rows for which `premise` does.
bool implies(const Node& premise, const NodePtr& conclusion, const engine::Inputs& inputs);

}  // namespace regiondb::query

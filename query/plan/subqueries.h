#pragma once

#include <span>

#include "query/bind/bound_query.h"
#include "query/planning.h"

namespace regiondb::query {

/// What stands for the subquery `node` in a bound expression. One without `bindings` runs now, and
/// becomes a constant or a set, so that indexes can use it. `sought` is IN's, or null.
NodePtr plan_subquery(const Node& node, const NodePtr& sought, const BoundQueryPtr& query,
                      std::span<const Binding> bindings, Planning& planning);

}  // namespace regiondb::query

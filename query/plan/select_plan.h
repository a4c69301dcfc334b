#pragma once

#include <memory>
#include <vector>

#include "query/execute/operators.h"
#include "query/plan/statement_binder.h"

namespace regiondb::query {

struct SelectPlan {
  OperatorPtr root{};
  Columns columns{};
  /// For their types and places.
  Nodes outputs{};
  NodePtr limit{};
};

std::shared_ptr<SelectPlan> plan_select(const Select& select, Planning& planning);

/// Follows the selection's hints.
std::unique_ptr<Access> plan_access(std::shared_ptr<const Relation> relation, Request request,
                                    const Hints& hints, const StatementBinder& binder);

}  // namespace regiondb::query

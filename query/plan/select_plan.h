#pragma once

#include <memory>
#include <vector>

#include "query/plan/access.h"
#include "query/plan/statement_binder.h"

namespace regiondb::query {

using Columns = std::shared_ptr<const std::vector<Column>>;

/// Makes one row of each group: its keys, and then its aggregates. Groups come in key order.
struct Grouping {
  std::vector<SortKey> keys{};
  Nodes aggregates{};
  /// On the rows that it makes; may be null.
  NodePtr having{};
  Columns columns{};
  bool is_distinct = false;
};

/// A query's steps, in order. The expressions of each are bound to the rows of the one before.
struct SelectPlan {
  /// Null without FROM; there is then one row, if `condition` is null or true.
  std::unique_ptr<Access> access{};
  NodePtr condition{};
  /// If only MINs and MAXes are asked for, for each of them the rows in the order that puts it
  /// first.
  std::vector<std::unique_ptr<Access>> extremes{};
  /// For GROUP BY or aggregates, and then for DISTINCT.
  std::vector<Grouping> groupings{};
  std::vector<SortKey> order{};
  Nodes outputs{};
  Columns columns{};
  /// The outputs are the table's columns as they are.
  bool is_whole_row = false;
  NodePtr limit{};
  NodePtr offset{};
};

std::shared_ptr<SelectPlan> plan_select(const Select& select, Planning& planning);

/// Follows the selection's hints.
std::unique_ptr<Access> plan_access(std::shared_ptr<const Relation> relation, Request request,
                                    const Hints& hints, const StatementBinder& binder);

}  // namespace regiondb::query

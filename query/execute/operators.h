#pragma once

// The operators on one table or one input.

#include <memory>
#include <vector>

#include "query/bind/grouping.h"
#include "query/execute/operator.h"
#include "query/plan/access.h"

namespace regiondb::query {

OperatorPtr scan_of(std::shared_ptr<Access> access);
/// The first row of each, if each has a path in its order, and otherwise the rows of `all`.
OperatorPtr extremes_of(std::vector<std::unique_ptr<Access>> extremes, OperatorPtr all);
/// It has no columns.
OperatorPtr one_row();

/// `condition` may be null.
OperatorPtr filtered(OperatorPtr input, NodePtr condition);
/// The input is asked for the order of the keys.
OperatorPtr grouped(OperatorPtr input, Grouping grouping);

struct Projection {
  Nodes outputs{};
  Columns columns{};
  /// The input's rows already are such.
  bool is_whole_row = false;
};

OperatorPtr projected(OperatorPtr input, Projection projection);
/// The input is asked for `order`, and sorted if it lacks it. Only the outputs are kept meanwhile.
OperatorPtr sorted(OperatorPtr input, std::vector<SortKey> order, Projection projection);
/// Either may be null.
OperatorPtr sliced(OperatorPtr input, NodePtr limit, NodePtr offset);
/// For an input that was not asked for the order that its reader wants.
OperatorPtr unordered(OperatorPtr input);

/// The value of a bound LIMIT or OFFSET, if there is one.
std::optional<std::uint64_t> count_of(const NodePtr& count, const Context& context);
/// For `projected` and `sorted`.
Rows projected_rows(Rows input, const Projection& projection, const Context& context);

}  // namespace regiondb::query

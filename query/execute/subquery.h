#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "query/execute/operator.h"

namespace regiondb::query {

/// A subquery that runs for each row. Its node's operands are the values of its variables.
struct SubqueryPlan {
  /// `subquery`, `exists` or `in_subquery`.
  Operation operation = Operation::subquery;
  std::vector<std::uint32_t> variables{};
  /// For IN, only the rows that equal what is sought.
  OperatorPtr rows{};

  // For IN: how many of the last variables are what is sought; and the rows that might equal that,
  // first for when none of those is NULL, and then for when one is.
  std::size_t sought_parts = 0;
  OperatorPtr doubtful_rows{};
  OperatorPtr doubtful_for_null{};
};

std::shared_ptr<const engine::Callback> subquery_callback(SubqueryPlan plan);

bool has_any_row(const Operator& query, Context& context);
/// NULL if there is no row, and an error if there are two.
Value only_value(const Operator& query, Context& context);

}  // namespace regiondb::query

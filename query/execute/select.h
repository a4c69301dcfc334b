#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "query/execute/row_source.h"
#include "query/plan/select_plan.h"

namespace regiondb::query {

/// What is settled about a query once its parameters are known.
struct SelectRun {
  SelectRun(SelectPlan& plan, Context& context);

  std::optional<std::uint64_t> limit;
  std::uint64_t offset;
  /// The rows up to the last one wanted.
  std::optional<std::uint64_t> end;
  /// One for each of the plan's extremes, if each has a path in its order.
  std::vector<Path> extremes;
  /// Otherwise this, if there is a table.
  std::optional<Path> path;
  bool is_ordered = false;
  bool sorts = false;
};

Rows open_select(SelectPlan& plan, Context& context);

}  // namespace regiondb::query

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "query/execute/row_source.h"

namespace regiondb::query {

using Lines = std::vector<std::string>;
/// The most rows that will be read, if they come in the order that the planner asked for.
using Wanted = std::optional<std::uint64_t>;

struct Stream {
  Rows rows{};
  /// They do come in that order. An index is chosen for each run, so only a run can tell.
  bool is_ordered = false;
};

/// A node of a query's plan. It may be opened many times, by several runs at once.
class Operator {
 public:
  virtual ~Operator() = default;
  virtual Stream open(Context& context, Wanted wanted) const = 0;
  /// Appends its steps in the order in which rows pass through them, and returns `is_ordered`.
  virtual bool explain(Context& context, Wanted wanted, Lines& lines) const = 0;
};

using OperatorPtr = std::shared_ptr<const Operator>;

}  // namespace regiondb::query

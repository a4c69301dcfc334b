#pragma once

// The operators on several inputs. A join opens its later inputs once for each row of the earlier
// ones, whose values it hands over in variables. Such an input finds its rows by an index, or by a
// RowTable that it builds once for the run. A correlated subquery works in the same way.

#include <cstddef>
#include <memory>
#include <vector>

#include "query/execute/operators.h"
#include "query/execute/row_table.h"
#include "query/planning.h"

namespace regiondb::query {

struct JoinStep {
  OperatorPtr input{};
  /// Where its row starts in the joined one, and which of its own positions are copied there.
  std::size_t first = 0;
  std::vector<std::size_t> columns{};
  /// Set before it is opened, from the joined row.
  std::vector<Binding> bindings{};
  /// If it gives no row, NULLs stand in.
  bool is_outer = false;
  /// On the joined row, after that; may be null.
  NodePtr filter{};
};

/// The rows keep the first input's order.
OperatorPtr joined_steps(std::vector<JoinStep> steps, std::size_t width);
/// The keys are on the right input's own rows; the probes and `on`, which may be null, on joined
/// ones.
OperatorPtr fully_joined(JoinStep left, JoinStep right, Keying keying, NodePtr on,
                         std::size_t width);

/// Reads `input`, which uses no variable, once in a run. Each opening gives those of its rows whose
/// keys may equal the probes.
OperatorPtr hashed(OperatorPtr input, Keying keying, std::size_t width);

/// Reads a table by an index, for values in variables.
struct Seek {
  std::shared_ptr<Access> access{};
  /// For EXPLAIN: its likely route, which is null if several are combined, and its condition.
  const Route* route = nullptr;
  NodePtr condition{};
  /// Once the run has done a fair part of the work of reading all of `whole`, this takes over. Both
  /// may be null.
  OperatorPtr by_hash{};
  std::shared_ptr<const Access> whole{};
};

OperatorPtr sought_by(Seek seek);

/// UNION, INTERSECT and EXCEPT, from left to right.
OperatorPtr combination_of(std::vector<OperatorPtr> inputs, std::vector<SetOperation> operations,
                           Columns columns);

}  // namespace regiondb::query

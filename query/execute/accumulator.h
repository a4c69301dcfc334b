#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/value/arithmetic.h"
#include "engine/value/exact_sum.h"
#include "query/syntax/statement.h"

namespace regiondb::query {

/// What an aggregate, whose operands are bound, gives. Fails on an operand of the wrong type.
Type aggregate_type(const Node& aggregate);

/// The state of one aggregate in one group. Sums are exact until they are finished, so that the
/// order of the rows, and with it the plan, cannot change them. For an aggregate with WITHIN GROUP
/// it only counts.
class Accumulator {
 public:
  /// Passes over NULL. Returns the bytes by which its memory grew.
  std::size_t add(const Node& aggregate, const Value& value);
  [[nodiscard]] Value finish(const Node& aggregate) const;
  [[nodiscard]] std::int64_t count() const { return count_; }

 private:
  void add_decimal(Decimal number);
  /// Of SUM or AVG.
  [[nodiscard]] Value total(Type type, bool averaged) const;
  /// Of a variance or standard deviation.
  [[nodiscard]] Value deviation(Operation operation) const;
  [[nodiscard]] std::size_t sum_bytes() const;

  std::int64_t count_ = 0;
  /// The least or greatest value.
  Value value_;
  Int128 integers_ = 0;
  /// One for each scale that has come.
  std::vector<engine::Subtotal> decimals_;
  engine::ExactSum doubles_;
  engine::ExactSum squares_;
};

}  // namespace regiondb::query

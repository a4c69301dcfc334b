#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/value/arithmetic.h"
#include "query/syntax/statement.h"

namespace regiondb::query {

/// What an aggregate, whose operand is bound, gives. Fails on an operand of the wrong type.
Type aggregate_type(const Node& aggregate);

/// The state of one aggregate in one group. Sums are exact until they are finished, so that the
/// order of the rows, and with it the plan, cannot change them.
class Accumulator {
 public:
  /// Passes over NULL. Returns the bytes by which its memory grew.
  std::size_t add(const Node& aggregate, const Value& value);
  [[nodiscard]] Value finish(const Node& aggregate) const;

 private:
  void add_decimal(Decimal number);
  void add_double(double number);
  [[nodiscard]] double sum_of_doubles() const;
  /// Of SUM or AVG.
  [[nodiscard]] Value total(Type type, bool averaged) const;
  [[nodiscard]] std::size_t sum_bytes() const;

  std::int64_t count_ = 0;
  /// The least or greatest value; or the sum of the doubles that are not finite.
  Value value_;
  Int128 integers_ = 0;
  /// One for each scale that has come.
  std::vector<engine::Subtotal> decimals_;
  /// Shewchuk's expansion: doubles of rising size whose bits do not overlap, and sum to the total.
  std::vector<double> partials_;
};

}  // namespace regiondb::query

#include "engine/expression/operators.h"

#include <stdexcept>

#include "engine/functions/function.h"
#include "engine/value/arithmetic.h"
#include "engine/value/convert.h"
#include "engine/value/day_arithmetic.h"
#include "engine/value/decimal.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

Value sum_or_difference(Arithmetic operation, const Value& left, const Value& right) {
  return holds_number(left) && holds_number(right) ? calculate(operation, left, right)
                                                   : calculate_in_days(operation, left, right);
}

Value concatenation(const Value& left, const Value& right) {
  std::string contents = std::string(contents_of(left)).append(contents_of(right));
  check_computed_size(contents.size());
  if (left.is<Bytes>()) return Bytes{std::move(contents)};
  return contents;
}

}  // namespace

Value apply(const Node& node, const Value& first, const Value* second) {
  switch (node.operation) {
    case Operation::add:
      return sum_or_difference(Arithmetic::add, first, *second);
    case Operation::subtract:
      return sum_or_difference(Arithmetic::subtract, first, *second);
    case Operation::multiply:
      return calculate(Arithmetic::multiply, first, *second);
    case Operation::divide:
      return calculate(Arithmetic::divide, first, *second);
    case Operation::remainder:
      return calculate(Arithmetic::remainder, first, *second);
    case Operation::minus:
      return negate(first);
    case Operation::cast:
      return cast_as(first, node.type);
    case Operation::concat:
      return concatenation(first, *second);
    default:
      throw std::logic_error("an expression was evaluated without being bound");
  }
}

}  // namespace regiondb::engine

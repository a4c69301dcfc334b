#pragma once

#include <cstdint>

#include "regiondb/value.h"

namespace regiondb::engine {

enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, remainder };

/// DOUBLE if either is; else a DECIMAL if either is, whose scale follows from the operands' scales
/// alone; else BIGINT. Fails with `type_mismatch` unless both are numbers or NULL.
/// A sum, difference or remainder has the larger scale. A product has the sum of the scales and a
/// quotient 12 more than its dividend, but neither goes past 20 unless an operand does.
Type result_type(Arithmetic operation, Type left, Type right);

/// A value of `result_type`, or NULL if an operand is. Integer division truncates toward zero.
/// Overflow and division by zero fail with `out_of_range`, for doubles too.
Value calculate(Arithmetic operation, const Value& left, const Value& right);
Value negate(const Value& number);
/// To `digits` after the point, or before it if negative, half away from zero. The value keeps its
/// type, and a decimal its scale.
Value round_to(const Value& number, std::int64_t digits);

}  // namespace regiondb::engine

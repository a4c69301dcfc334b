#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::engine {

/// Indexes record this. It must change whenever a result that `may_round` does.
inline constexpr std::string_view rounding_version = "decimal-2";

enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, remainder };

/// DOUBLE if either is; else a DECIMAL if either is, whose scale follows from the operands' scales
/// alone; else BIGINT. Fails with `type_mismatch` unless both are numbers or NULL.
/// A sum, difference or remainder has the larger scale. A product has the sum of the scales and a
/// quotient 12 more than its dividend, but neither goes past 20 unless an operand does.
Type result_type(Arithmetic operation, Type left, Type right);
/// Whether the result is a DECIMAL that can have more places than its type.
bool may_round(Arithmetic operation, Type left, Type right);

/// A value of `result_type`, or NULL if an operand is. Integer division truncates toward zero.
/// A decimal takes a scale of its own where the type's would keep fewer than 12 of its significant
/// digits, or need more than 38. Overflow and division by zero fail with `out_of_range`, for
/// doubles too, and so does a decimal that 38 places cannot tell from zero.
Value calculate(Arithmetic operation, const Value& left, const Value& right);
Value negate(const Value& number);
/// To `digits` after the point, or before it if negative, half away from zero. The value keeps its
/// type, and a decimal its scale if that still holds it.
Value round_to(const Value& number, std::int64_t digits);
/// The same, but toward the larger number or the smaller.
Value ceil_to(const Value& number, std::int64_t digits);
Value floor_to(const Value& number, std::int64_t digits);

/// The exact sum of some decimals of one scale: `low + wraps * 2^128` units.
struct Subtotal {
  Int128 low = 0;
  std::int64_t wraps = 0;
  std::uint8_t scale = 0;

  void add(Int128 units) {
    if (__builtin_add_overflow(low, units, &low)) wraps += units > 0 ? 1 : -1;
  }
};

/// Their sum over `divisor`, as `calculate` gives a result whose type has `scale`, but with no
/// fewer places than they have. Empty on overflow.
std::optional<Decimal> total_of(std::span<const Subtotal> subtotals, std::int64_t divisor,
                                std::uint8_t scale);

}  // namespace regiondb::engine

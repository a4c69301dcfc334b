#include "engine/value/arithmetic.h"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/failure.h"
#include "engine/value/convert.h"
#include "engine/value/decimal.h"

namespace regiondb::engine {
namespace {

// A rounded result keeps 18 digits before the point, about the range of a BIGINT.
constexpr int max_grown_scale = 20;
constexpr int quotient_extra_scale = 12;
// The significant digits that a type's scale must keep, and those of a value for which it does not.
constexpr int fewest_kept_digits = 12;
constexpr int own_scale_digits = 20;

using WideInteger = boost::multiprecision::int512_t;

char symbol_of(Arithmetic operation) { return "+-*/%"[static_cast<std::size_t>(operation)]; }

std::uint8_t result_scale(Arithmetic operation, int left, int right) {
  int grown = 0;
  if (operation == Arithmetic::multiply) grown = left + right;
  if (operation == Arithmetic::divide) grown = left + quotient_extra_scale;
  return static_cast<std::uint8_t>(std::max({left, right, std::min(grown, max_grown_scale)}));
}

std::optional<Value> calculate_integers(Arithmetic operation, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  bool overflow = false;
  switch (operation) {
    case Arithmetic::add:
      overflow = __builtin_add_overflow(a, b, &result);
      break;
    case Arithmetic::subtract:
      overflow = __builtin_sub_overflow(a, b, &result);
      break;
    case Arithmetic::multiply:
      overflow = __builtin_mul_overflow(a, b, &result);
      break;
    case Arithmetic::divide:
      return b == -1 ? calculate_integers(Arithmetic::subtract, 0, a) : a / b;
    case Arithmetic::remainder:
      return b == -1 ? 0 : a % b;
  }
  return overflow ? std::nullopt : std::optional<Value>(result);
}

std::optional<Value> calculate_doubles(Arithmetic operation, double a, double b) {
  double result = 0;
  switch (operation) {
    case Arithmetic::add:
      result = a + b;
      break;
    case Arithmetic::subtract:
      result = a - b;
      break;
    case Arithmetic::multiply:
      result = a * b;
      break;
    case Arithmetic::divide:
      result = a / b;
      break;
    case Arithmetic::remainder:
      result = std::fmod(a, b);
      break;
  }
  if (std::isinf(result) && std::isfinite(a) && std::isfinite(b)) return std::nullopt;
  return result;
}

template <typename Integer>
Integer rounded_quotient(const Integer& dividend, const Integer& divisor) {
  return dividend / divisor + dividend % divisor * 2 / divisor;
}

WideInteger wide_power_of_ten(int exponent) { return power_of_ten(exponent); }

/// `dividend / divisor` at `scale`, or at one of its own. Empty on overflow.
std::optional<Decimal> decimal_of_fraction(const WideInteger& dividend, const WideInteger& divisor,
                                           std::uint8_t scale) {
  if (dividend == 0) return Decimal{0, scale};
  WideInteger units = abs(dividend) * wide_power_of_ten(scale);
  WideInteger unit = abs(divisor);
  std::uint8_t own = scale;
  if (units < unit * wide_power_of_ten(fewest_kept_digits - 1)) {
    const WideInteger enough = unit * wide_power_of_ten(own_scale_digits - 1);
    for (; own < max_decimal_digits && units < enough; ++own) units *= 10;
  }
  WideInteger digits = rounded_quotient(units, unit);
  for (; digits >= wide_power_of_ten(max_decimal_digits); --own) {
    if (own == 0) return std::nullopt;
    unit *= 10;
    digits = rounded_quotient(units, unit);
  }
  if (digits == 0) {
    fail(ErrorCode::out_of_range, "a result is not 0, but too small for a DECIMAL's 38 places");
  }
  const auto size = static_cast<Int128>(digits);
  return toward_scale({(dividend < 0) == (divisor < 0) ? size : -size, own}, scale);
}

std::optional<Decimal> calculate_wide(Arithmetic operation, Decimal left, Decimal right,
                                      std::uint8_t scale) {
  const WideInteger unit = wide_power_of_ten(left.scale) * wide_power_of_ten(right.scale);
  const WideInteger a = left.unscaled * wide_power_of_ten(right.scale);
  const WideInteger b = right.unscaled * wide_power_of_ten(left.scale);
  switch (operation) {
    case Arithmetic::add:
      return decimal_of_fraction(a + b, unit, scale);
    case Arithmetic::subtract:
      return decimal_of_fraction(a - b, unit, scale);
    case Arithmetic::multiply:
      return decimal_of_fraction(WideInteger(left.unscaled) * right.unscaled, unit, scale);
    case Arithmetic::divide:
      return decimal_of_fraction(a, b, scale);
    default:
      return decimal_of_fraction(a % b, unit, scale);
  }
}

/// The same in 128 bits, for a result at `scale`. Empty if that would lose its digits.
std::optional<Int128> calculate_narrow(Arithmetic operation, Decimal left, Decimal right,
                                       std::uint8_t scale) {
  const auto aligned = [&](Decimal x) { return x.unscaled * power_of_ten(scale - x.scale); };
  const auto quotient = [](Int128 dividend, Int128 divisor) -> std::optional<Int128> {
    if (dividend % divisor != 0 && fits_digits(dividend / divisor, fewest_kept_digits - 1)) {
      return std::nullopt;
    }
    return rounded_quotient(dividend, divisor);
  };
  switch (operation) {
    case Arithmetic::add:
      return aligned(left) + aligned(right);
    case Arithmetic::subtract:
      return aligned(left) - aligned(right);
    case Arithmetic::multiply: {
      const Int128 product = left.unscaled * right.unscaled;
      const int excess = left.scale + right.scale - scale;
      return excess == 0 ? product : quotient(product, power_of_ten(excess));
    }
    case Arithmetic::divide:
      return quotient(aligned(left) * power_of_ten(right.scale), right.unscaled);
    default:
      return aligned(left) % aligned(right);
  }
}

std::optional<Value> calculate_decimals(Arithmetic operation, Decimal left, Decimal right) {
  const std::uint8_t scale = result_scale(operation, left.scale, right.scale);
  // Room for each operand such that no step needs more than 128 bits, which hold 1.7 * 10^38.
  int left_digits = 37 - (scale - left.scale);
  int right_digits = 37 - (scale - right.scale);
  if (operation == Arithmetic::divide) left_digits -= right.scale;
  if (operation == Arithmetic::multiply) {
    left_digits = 19;
    right_digits = 18;
  }
  if (left_digits > 0 && right_digits > 0 && fits_digits(left.unscaled, left_digits) &&
      fits_digits(right.unscaled, right_digits)) {
    if (const auto units = calculate_narrow(operation, left, right, scale)) {
      return Decimal{*units, scale};
    }
  }
  return calculate_wide(operation, left, right, scale);
}

/// A number of units of `10^-digits`. Empty if no double is near it.
std::optional<Value> double_of_units(Int128 units, int digits) {
  const std::string text = fmt::format("{}e{}", units, -digits);
  double number = 0;
  const auto error = std::from_chars(text.data(), text.data() + text.size(), number).ec;
  return error == std::errc{} ? std::optional<Value>(number) : std::nullopt;
}

/// `side` is 1 for a result that must not be smaller, -1 for one not larger, and 0 for the nearest.
std::optional<Value> round_double(double number, int digits, int side) {
  // With more than 38 digits before the place, a double has none after it.
  const auto scaled = scale_double(number, digits);
  if (!scaled) return number;
  std::optional<Value> nearest = double_of_units(*scaled, digits);
  const double reached = nearest ? nearest->as<double>() : number * HUGE_VAL;
  const bool is_wrong_side = side > 0 ? reached < number : side < 0 && reached > number;
  return is_wrong_side ? double_of_units(*scaled + side, digits) : nearest;
}

std::optional<Value> round_exact(const Value& number, int digits, int side) {
  const Decimal decimal = to_decimal(number);
  const int dropped = decimal.scale - digits;
  if (dropped <= 0) return number;
  Int128 units = shift_digits(decimal.unscaled, -dropped).value();
  if (side != 0) {
    const bool drops_all = dropped > max_decimal_digits;
    units = drops_all ? 0 : decimal.unscaled / power_of_ten(dropped);
    const Int128 rest = drops_all ? decimal.unscaled : decimal.unscaled % power_of_ten(dropped);
    if (rest * side > 0) units += side;
  }
  const auto rounded = shift_digits(units, std::max(-digits, 0));
  if (!rounded) return std::nullopt;
  if (number.is<Decimal>()) {
    return toward_scale({*rounded, static_cast<std::uint8_t>(std::max(digits, 0))}, decimal.scale);
  }
  const auto narrow = static_cast<std::int64_t>(*rounded);
  return narrow == *rounded ? std::optional<Value>(narrow) : std::nullopt;
}

void require_number(const Value& value, std::string_view verb) {
  if (!holds_number(value)) {
    fail(ErrorCode::type_mismatch, "cannot {} {}, which is not a number", verb, describe(value));
  }
}

Value round_to_side(std::string_view name, const Value& number, std::int64_t digits, int side) {
  if (number.is_null()) return {};
  require_number(number, "round");
  constexpr std::int64_t beyond_any_double = 400;
  const auto place = static_cast<int>(std::clamp(digits, -beyond_any_double, beyond_any_double));
  std::optional<Value> rounded = number.is<double>()
                                     ? round_double(number.as<double>(), place, side)
                                     : round_exact(number, place, side);
  if (!rounded) {
    fail(ErrorCode::out_of_range, "{}({}, {}) overflows {}", name, describe(number), digits,
         type_of(number).to_sql());
  }
  return *std::move(rounded);
}

}  // namespace

Type result_type(Arithmetic operation, Type left, Type right) {
  for (const Type operand : {left, right}) {
    if (!is_number(operand) && operand.kind != Type::Kind::null) {
      fail(ErrorCode::type_mismatch, "cannot calculate {} {} {}: both must be numbers",
           left.to_sql(), symbol_of(operation), right.to_sql());
    }
  }
  const auto either_is = [&](Type::Kind kind) { return left.kind == kind || right.kind == kind; };
  if (either_is(Type::Kind::float64)) return Type::float64();
  if (!either_is(Type::Kind::decimal)) return Type::bigint();
  return Type::decimal(max_decimal_digits, result_scale(operation, left.scale, right.scale));
}

bool may_round(Arithmetic operation, Type left, Type right) {
  const Type type = result_type(operation, left, right);
  return type.kind == Type::Kind::decimal &&
         (operation == Arithmetic::divide ||
          (operation == Arithmetic::multiply && left.scale + right.scale > type.scale));
}

Value calculate(Arithmetic operation, const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return {};
  require_number(left, "calculate with");
  require_number(right, "calculate with");
  if ((operation == Arithmetic::divide || operation == Arithmetic::remainder) &&
      (right.is<double>() ? right.as<double>() == 0 : to_decimal(right).unscaled == 0)) {
    fail(ErrorCode::out_of_range, "division by zero in {} {} {}", describe(left),
         symbol_of(operation), describe(right));
  }
  std::optional<Value> result =
      left.is<std::int64_t>() && right.is<std::int64_t>()
          ? calculate_integers(operation, left.as<std::int64_t>(), right.as<std::int64_t>())
      : left.is<double>() || right.is<double>()
          ? calculate_doubles(operation, to_double(left), to_double(right))
          : calculate_decimals(operation, to_decimal(left), to_decimal(right));
  if (!result) {
    fail(ErrorCode::out_of_range, "{} {} {} overflows {}", describe(left), symbol_of(operation),
         describe(right), result_type(operation, type_of(left), type_of(right)).to_sql());
  }
  return *std::move(result);
}

Value negate(const Value& number) {
  if (number.is_null()) return {};
  require_number(number, "negate");
  return number.is<double>() ? -number.as<double>() : calculate(Arithmetic::subtract, 0, number);
}

Value round_to(const Value& number, std::int64_t digits) {
  return round_to_side("ROUND", number, digits, 0);
}

Value ceil_to(const Value& number, std::int64_t digits) {
  return round_to_side("CEIL", number, digits, 1);
}

Value floor_to(const Value& number, std::int64_t digits) {
  return round_to_side("FLOOR", number, digits, -1);
}

std::optional<Decimal> total_of(std::span<const Subtotal> subtotals, std::int64_t divisor,
                                std::uint8_t scale) {
  std::uint8_t finest = scale;
  for (const Subtotal& subtotal : subtotals) finest = std::max(finest, subtotal.scale);
  const WideInteger wrap = WideInteger(1) << 128;
  WideInteger sum = 0;
  for (const Subtotal& subtotal : subtotals) {
    sum += (wrap * subtotal.wraps + subtotal.low) * wide_power_of_ten(finest - subtotal.scale);
  }
  const auto total = decimal_of_fraction(sum, wide_power_of_ten(finest) * divisor, finest);
  return total ? std::optional(toward_scale(*total, scale)) : std::nullopt;
}

}  // namespace regiondb::engine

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

template <typename Integer>
std::optional<Value> calculate_unscaled(Arithmetic operation, Decimal left, Decimal right,
                                        std::uint8_t scale) {
  const auto ten_to = [](int exponent) { return Integer(power_of_ten(exponent)); };
  Integer a = left.unscaled;
  Integer b = right.unscaled;
  if (operation != Arithmetic::multiply && scale > left.scale) a *= ten_to(scale - left.scale);
  if (operation != Arithmetic::multiply && operation != Arithmetic::divide) {
    b *= ten_to(scale - right.scale);
  }
  switch (operation) {
    case Arithmetic::add:
      a += b;
      break;
    case Arithmetic::subtract:
      a -= b;
      break;
    case Arithmetic::remainder:
      a %= b;
      break;
    case Arithmetic::divide:
      a = rounded_quotient<Integer>(a * ten_to(right.scale), b);
      break;
    case Arithmetic::multiply:
      a *= b;
      if (const int excess = left.scale + right.scale - scale; excess > 0) {
        a = rounded_quotient(a, ten_to(excess));
      }
      break;
  }
  const Integer limit = ten_to(max_decimal_digits);
  if (a >= limit || a <= -limit) return std::nullopt;
  return Decimal{static_cast<Int128>(a), scale};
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
    return calculate_unscaled<Int128>(operation, left, right, scale);
  }
  return calculate_unscaled<boost::multiprecision::int512_t>(operation, left, right, scale);
}

std::optional<Value> round_double(double number, int digits) {
  // With more than 38 digits before the place, a double has none after it.
  const auto scaled = scale_double(number, digits);
  if (!scaled) return number;
  const std::string text = fmt::format("{}e{}", *scaled, -digits);
  double rounded = 0;
  const auto error = std::from_chars(text.data(), text.data() + text.size(), rounded).ec;
  return error == std::errc{} ? std::optional<Value>(rounded) : std::nullopt;
}

std::optional<Value> round_exact(const Value& number, int digits) {
  const Decimal decimal = to_decimal(number);
  const int dropped = decimal.scale - digits;
  if (dropped <= 0) return number;
  const auto rounded = shift_digits(shift_digits(decimal.unscaled, -dropped).value(), dropped);
  if (!rounded) return std::nullopt;
  if (number.is<Decimal>()) return Decimal{*rounded, decimal.scale};
  const auto narrow = static_cast<std::int64_t>(*rounded);
  return narrow == *rounded ? std::optional<Value>(narrow) : std::nullopt;
}

void require_number(const Value& value, std::string_view verb) {
  if (!holds_number(value)) {
    fail(ErrorCode::type_mismatch, "cannot {} {}, which is not a number", verb, describe(value));
  }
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
  if (number.is_null()) return {};
  require_number(number, "round");
  constexpr std::int64_t beyond_any_double = 400;
  const auto place = static_cast<int>(std::clamp(digits, -beyond_any_double, beyond_any_double));
  std::optional<Value> rounded =
      number.is<double>() ? round_double(number.as<double>(), place) : round_exact(number, place);
  if (!rounded) {
    fail(ErrorCode::out_of_range, "ROUND({}, {}) overflows {}", describe(number), digits,
         type_of(number).to_sql());
  }
  return *std::move(rounded);
}

}  // namespace regiondb::engine

// Functions of numbers.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/expression/typing.h"
#include "engine/functions/function.h"
#include "engine/value/arithmetic.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"

namespace regiondb::engine {
namespace {

Value absolute_value(const Call& call) {
  if (call[0].is<double>()) return std::fabs(call.real(0));
  return compare(call[0], 0) < 0 ? negate(call[0]) : call[0];
}

Value sign_of_number(const Call& call) {
  const auto order = compare(call[0], 0);
  return static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

template <Value (*round)(const Value&, std::int64_t)>
Value rounded_number(const Call& call) {
  return round(call[0], call.integer(1));
}

/// A DECIMAL keeps only the places that constant digits leave.
Type gives_rounded(Node& node) {
  Type type = widened(node.operand(0).type);
  const bool is_known = node.operands.size() == 1 || node.operand(1).value.is<std::int64_t>();
  if (!is_known) return type;
  const auto digits = node.operands.size() == 1 ? 0 : node.operand(1).value.as<std::int64_t>();
  type.scale = static_cast<std::uint8_t>(std::clamp<std::int64_t>(digits, 0, type.scale));
  return type;
}

/// As in arithmetic, finite arguments give a finite result or an error.
Value checked_real(const Call& call, double result) {
  if (std::isfinite(result)) return result;
  std::string arguments;
  for (std::size_t i = 0; call.has(i); ++i) {
    if (!std::isfinite(call.real(i))) return result;
    arguments += (i > 0 ? ", " : "") + describe(call[i]);
  }
  fail(ErrorCode::out_of_range, "{}({}) is {}", spelling_of(call.node), arguments,
       std::isnan(result) ? "not defined" : "out of the range of DOUBLE");
}

template <double (*compute)(double)>
Function real_function(std::string_view name) {
  return {name, {a_number}, gives_double, [](const Call& call) {
            return checked_real(call, compute(call.real(0)));
          }};
}

/// The wider type keeps the root of a cube whole.
double cube_root(double number) {
  return static_cast<double>(std::cbrt(static_cast<long double>(number)));
}

Value power_of_number(const Call& call) {
  return checked_real(call, std::pow(call.real(0), call.real(1)));
}

Value logarithm_of_number(const Call& call) {
  const double base = call.has(1) ? call.real(1) : 10;
  if (base <= 0) return checked_real(call, std::nan(""));
  // The wider type keeps the logarithm of a whole power whole.
  const long double number = call.real(0);
  return checked_real(
      call, static_cast<double>(std::log(number) / std::log(static_cast<long double>(base))));
}

}  // namespace

Functions number_functions() {
  using enum Basis;
  const std::vector<Parameter> number_and_digits{a_number, an_integer.optional()};
  return {
      {"ABS", {a_number}, gives_widened, absolute_value, nothing, Operation::abs},
      {"SIGN", {a_number}, gives_bigint, sign_of_number},
      {.name = "MOD", .parameters = {a_number, a_number}, .operation = Operation::remainder},
      {"ROUND", number_and_digits, gives_widened, rounded_number<round_to>, nothing,
       Operation::round},
      {"CEIL", number_and_digits, gives_rounded, rounded_number<ceil_to>},
      {"FLOOR", number_and_digits, gives_rounded, rounded_number<floor_to>},
      {"TRUNC", number_and_digits, gives_rounded, rounded_number<floor_to>},
      real_function<std::sqrt>("SQRT"),
      real_function<cube_root>("CBRT"),
      real_function<std::exp>("EXP"),
      real_function<std::log>("LN"),
      real_function<std::sin>("SIN"),
      real_function<std::cos>("COS"),
      real_function<std::tan>("TAN"),
      {"POWER", {a_number, a_number}, gives_double, power_of_number},
      {"LOG", {a_number, a_number.optional()}, gives_double, logarithm_of_number},
      {"PI", {}, gives_double, [](const Call&) -> Value { return std::numbers::pi; }},
  };
}

}  // namespace regiondb::engine

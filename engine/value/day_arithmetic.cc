#include "engine/value/day_arithmetic.h"

#include <cmath>

#include "engine/failure.h"
#include "engine/value/calendar.h"
#include "engine/value/convert.h"
#include "engine/value/decimal.h"

namespace regiondb::engine {
namespace {

constexpr std::int64_t microseconds_a_day = 86'400'000'000;

Value days_between(const Value& later, const Value& earlier) {
  if (later.is<Date>() && earlier.is<Date>()) {
    return (later.as<Date>() - earlier.as<Date>()).count();
  }
  return static_cast<double>((to_timestamp(later) - to_timestamp(earlier)).count()) /
         microseconds_a_day;
}

/// To the nearest microsecond. Empty outside the calendar.
std::optional<Timestamp> days_after(Timestamp time, double days) {
  constexpr double beyond_the_calendar = 4e6;
  if (std::isnan(days) || std::fabs(days) > beyond_the_calendar) return {};
  const double whole = std::trunc(days);
  time += std::chrono::microseconds{static_cast<std::int64_t>(whole) * microseconds_a_day +
                                    std::llround((days - whole) * microseconds_a_day)};
  return in_calendar(time) ? std::optional(time) : std::nullopt;
}

}  // namespace

std::optional<Type> result_type_in_days(Arithmetic operation, Type left, Type right) {
  if (operation == Arithmetic::add && !is_time(left)) std::swap(left, right);
  const bool subtracts = operation == Arithmetic::subtract;
  if (!subtracts && operation != Arithmetic::add) return std::nullopt;
  if (subtracts && is_time(right) && (is_time(left) || left.kind == Type::Kind::null)) {
    const bool is_fine = left.kind == Type::Kind::timestamp || right.kind == Type::Kind::timestamp;
    return is_fine ? Type::float64() : Type::bigint();
  }
  if (!is_time(left)) return std::nullopt;
  if (is_integer(right) || right.kind == Type::Kind::null) return left;
  return is_number(right) ? std::optional(Type::timestamp()) : std::nullopt;
}

Value calculate_in_days(Arithmetic operation, const Value& left, const Value& right) {
  if (holds_number(left)) return calculate_in_days(operation, right, left);
  if (!holds_number(right)) return days_between(left, right);
  const bool adds = operation == Arithmetic::add;
  const auto time = days_after(to_timestamp(left), adds ? to_double(right) : -to_double(right));
  if (!time) {
    fail(ErrorCode::out_of_range, "{} {} {} is outside the years 1 to 9999", describe(left),
         adds ? '+' : '-', describe(right));
  }
  if (left.is<Date>() && right.is<std::int64_t>()) {
    return std::chrono::floor<std::chrono::days>(*time);
  }
  return *time;
}

}  // namespace regiondb::engine

#include "engine/value/compare.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/failure.h"
#include "engine/value/calendar.h"
#include "engine/value/convert.h"
#include "engine/value/decimal.h"

namespace regiondb::engine {
namespace {

std::weak_ordering compare_doubles(double a, double b) {
  if (a < b) return std::weak_ordering::less;
  if (a > b) return std::weak_ordering::greater;
  return std::isnan(a) <=> std::isnan(b);
}

std::weak_ordering compare_with_double(const Value& number, double other) {
  const std::weak_ordering order = compare_doubles(to_double(number), other);
  // A large integer may only have been rounded to `other`, which is then whole.
  if (order != 0 || !number.is<std::int64_t>()) return order;
  return Int128{number.as<std::int64_t>()} <=> static_cast<Int128>(other);
}

std::weak_ordering compare_with_date(Timestamp time, Date day) {
  const Date own_day = std::chrono::floor<std::chrono::days>(time);
  return own_day == day ? time <=> Timestamp(day) : own_day <=> day;
}

/// Numbers the values of a number or time type consecutively, in the order of `compare`.
class Ranking {
 public:
  explicit Ranking(Type type) : type_(type) {
    switch (type.kind) {
      case Type::Kind::integer:
        set_range(INT32_MIN, INT32_MAX);
        break;
      case Type::Kind::bigint:
        set_range(INT64_MIN, INT64_MAX);
        break;
      case Type::Kind::float64:
        set_range(-infinity_rank, infinity_rank + 1);
        break;
      case Type::Kind::decimal:
        set_range(1 - power_of_ten(type.precision), power_of_ten(type.precision) - 1);
        break;
      case Type::Kind::date:
        set_range(ticks(first_date), ticks(last_date));
        break;
      case Type::Kind::timestamp:
        set_range(ticks(first_timestamp), ticks(last_timestamp));
        break;
      default:
        fail(ErrorCode::type_mismatch, "{} is not a number or a time", type.to_sql());
    }
  }

  /// Empty if the type has no value of that rank.
  [[nodiscard]] std::optional<Value> value_at(Int128 rank) const {
    if (rank < first_ || rank > last_) return std::nullopt;
    const auto narrow = static_cast<std::int64_t>(rank);
    switch (type_.kind) {
      case Type::Kind::decimal:
        return Decimal{rank, type_.scale};
      case Type::Kind::date:
        return Date(Date::duration(narrow));
      case Type::Kind::timestamp:
        return Timestamp(Timestamp::duration(narrow));
      case Type::Kind::float64:
        if (narrow > infinity_rank) return std::numeric_limits<double>::quiet_NaN();
        return narrow < 0 ? -std::bit_cast<double>(-narrow) : std::bit_cast<double>(narrow);
      default:
        return narrow;
    }
  }

  /// The first rank whose value is above `bound`, or at it if `inclusive`; else one past the last.
  [[nodiscard]] Int128 first_above(const Value& bound, bool inclusive) const {
    if (const auto rank = rank_of(bound)) {
      return std::clamp(inclusive ? *rank : *rank + 1, first_, last_ + 1);
    }
    Int128 low = first_;
    for (Int128 high = last_ + 1; low < high;) {
      const Int128 middle = (low >> 1) + (high >> 1) + (low & high & 1);
      const std::weak_ordering order = compare(*value_at(middle), bound);
      if (order > 0 || (inclusive && order == 0)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

 private:
  static constexpr auto infinity_rank =
      std::bit_cast<std::int64_t>(std::numeric_limits<double>::infinity());

  template <typename Time>
  static Int128 ticks(Time time) {
    return time.time_since_epoch().count();
  }

  void set_range(Int128 first, Int128 last) {
    first_ = first;
    last_ = last;
  }

  /// Spares the usual bounds a search. The rank may be outside the type's range.
  [[nodiscard]] std::optional<Int128> rank_of(const Value& bound) const {
    const bool exact = bound.is<std::int64_t>() || bound.is<Decimal>();
    if (exact && (is_integer(type_) || type_.kind == Type::Kind::decimal)) {
      const Decimal number = to_decimal(bound);
      if (number.scale > type_.scale) return std::nullopt;
      return shift_digits(number.unscaled, type_.scale - number.scale);
    }
    if (type_.kind == Type::Kind::float64 && (bound.is<double>() || bound.is<Decimal>())) {
      const double number = to_double(bound);
      if (std::isnan(number)) return last_;
      const auto magnitude = std::bit_cast<std::int64_t>(std::abs(number));
      return number < 0 ? -magnitude : magnitude;
    }
    if (type_.kind == Type::Kind::date && bound.is<Date>()) return ticks(bound.as<Date>());
    if (type_.kind == Type::Kind::timestamp && bound.is<Timestamp>()) {
      return ticks(bound.as<Timestamp>());
    }
    return std::nullopt;
  }

  Type type_;
  Int128 first_ = 0;
  Int128 last_ = 0;
};

/// Of `any_decimal`: the value next to `bound`, above it or below it.
std::optional<Value> decimal_beside(const Value& bound, bool inclusive, bool above) {
  if (inclusive && !bound.is<double>()) return to_decimal(bound);
  const Int128 most = power_of_ten(max_decimal_digits) - 1;
  const auto reaches_past = [&](std::uint8_t scale) {
    return compare(Decimal{most, scale}, bound) > 0 && compare(Decimal{-most, scale}, bound) < 0;
  };
  const auto beside_at = [&](std::uint8_t scale) {
    return (above ? least_above : greatest_below)(bound, inclusive,
                                                  Type::decimal(max_decimal_digits, scale));
  };
  // It has the finest scale that reaches past the bound, or lies at the edge of the next one.
  std::uint8_t scale = max_decimal_digits - 1;
  while (scale > 0 && !reaches_past(scale)) --scale;
  std::optional<Value> coarse = beside_at(scale);
  std::optional<Value> fine = beside_at(static_cast<std::uint8_t>(scale + 1));
  return fine && (!coarse || (compare(*fine, *coarse) < 0) == above) ? fine : coarse;
}

}  // namespace

bool comparable(Type a, Type b) {
  return a.kind == b.kind || a.kind == Type::Kind::null || b.kind == Type::Kind::null ||
         (is_number(a) && is_number(b)) || (is_time(a) && is_time(b));
}

std::weak_ordering compare(const Value& a, const Value& b) {
  if (a.variant().index() == b.variant().index()) {
    if (a.is<std::int64_t>()) return a.as<std::int64_t>() <=> b.as<std::int64_t>();
    if (a.is<std::string>()) return a.as<std::string>() <=> b.as<std::string>();
    if (a.is<double>()) return compare_doubles(a.as<double>(), b.as<double>());
    if (a.is<bool>()) return a.as<bool>() <=> b.as<bool>();
    if (a.is<Date>()) return a.as<Date>() <=> b.as<Date>();
    if (a.is<Timestamp>()) return a.as<Timestamp>() <=> b.as<Timestamp>();
    if (a.is<Bytes>()) return a.as<Bytes>().data <=> b.as<Bytes>().data;
  }
  if (a.is_null() || b.is_null()) return b.is_null() <=> a.is_null();
  const bool a_exact = a.is<std::int64_t>() || a.is<Decimal>();
  const bool b_exact = b.is<std::int64_t>() || b.is<Decimal>();
  if (a_exact && b_exact) return compare_decimals(to_decimal(a), to_decimal(b));
  if (a_exact && b.is<double>()) return compare_with_double(a, b.as<double>());
  if (b_exact && a.is<double>()) return 0 <=> compare_with_double(b, a.as<double>());
  if (a.is<Timestamp>() && b.is<Date>()) return compare_with_date(a.as<Timestamp>(), b.as<Date>());
  if (a.is<Date>() && b.is<Timestamp>()) return 0 <=> compare(b, a);
  fail(ErrorCode::type_mismatch, "cannot compare {} with {}", describe(a), describe(b));
}

std::optional<Value> least_above(const Value& bound, bool inclusive, Type type) {
  if (type == any_decimal) return decimal_beside(bound, inclusive, true);
  const Ranking ranking(type);
  return ranking.value_at(ranking.first_above(bound, inclusive));
}

std::optional<Value> greatest_below(const Value& bound, bool inclusive, Type type) {
  if (type == any_decimal) return decimal_beside(bound, inclusive, false);
  const Ranking ranking(type);
  return ranking.value_at(ranking.first_above(bound, !inclusive) - 1);
}

}  // namespace regiondb::engine

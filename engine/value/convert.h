#pragma once

#include <string>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::engine {

/// The narrowest type that holds the value, but BIGINT for any integer, and no length.
/// Fails with `out_of_range` on a decimal, date or timestamp that no type holds.
Type type_of(const Value& value);
/// Fails on a type that no column can have.
void check_type(Type type);

/// Makes `value` one that a column of `type` can hold, as a write does; quick if it already is.
/// Numbers convert among themselves: DECIMAL rounds, half away from zero, and an integer type takes
/// only whole numbers. A date widens to a timestamp, a midnight narrows to a date, and text in
/// ISO 8601 becomes either. Fails with `out_of_range` on what does not fit, text that is not UTF-8
/// included, and otherwise with `type_mismatch`. NULL stays NULL.
void assign_as(Value& value, Type type);

/// SQL's CAST: all that `assign_as` does, and also to and from text, truncation toward zero for an
/// integer type, and a timestamp's day.
Value cast_as(const Value& value, Type type);

/// Value::parse, but it throws.
Value parse_as(std::string_view text, Type type);

/// The value as an error message quotes it: like SQL, always UTF-8, and shortened if long.
std::string describe(const Value& value);
/// Fails with `out_of_range`, saying that the value does not fit the type.
[[noreturn]] void fail_to_fit(const Value& value, Type type);

constexpr bool is_integer(Type type) {
  return type.kind == Type::Kind::integer || type.kind == Type::Kind::bigint;
}
constexpr bool is_number(Type type) {
  return is_integer(type) || type.kind == Type::Kind::float64 || type.kind == Type::Kind::decimal;
}
constexpr bool is_time(Type type) {
  return type.kind == Type::Kind::date || type.kind == Type::Kind::timestamp;
}

}  // namespace regiondb::engine

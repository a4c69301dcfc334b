#pragma once

#include <compare>
#include <optional>

#include "regiondb/value.h"

namespace regiondb::engine {

/// Whether values of the two types can be ordered: numbers with numbers, dates with timestamps,
/// anything with NULL, and otherwise only like with like.
bool comparable(Type a, Type b);

/// The order of keys and of ORDER BY. NULL is the smallest value and NaN the largest number, each
/// equal to itself; -0.0 equals 0.0. An integer meets a double exactly; a decimal becomes one.
/// Fails with `type_mismatch` unless the types are comparable.
std::weak_ordering compare(const Value& a, const Value& b);

/// For the two functions below: the decimals of all scales together.
inline constexpr Type any_decimal = Type::decimal(0, 0);

/// The smallest value of `type` that `compare` puts above `bound`, or at it if `inclusive`; empty
/// if there is none. So `n > 2.5` becomes `n >= 3`. For the number and time types, and a bound
/// that is comparable and not NULL.
std::optional<Value> least_above(const Value& bound, bool inclusive, Type type);
std::optional<Value> greatest_below(const Value& bound, bool inclusive, Type type);

}  // namespace regiondb::engine

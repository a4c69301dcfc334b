#pragma once

#include "regiondb/value.h"

namespace regiondb::engine {

/// The narrowest type that holds the value, but BIGINT for any integer, and no length.
Type type_of(const Value& value);
/// Fails on a type that no column can have.
void check_type(Type type);

/// Makes `value` one that a column of `type` can hold, as a write does; quick if it already is.
/// Numbers convert among themselves: DECIMAL rounds, half away from zero, and an integer type takes
/// only whole numbers. A date widens to a timestamp, and text in ISO 8601 becomes either. Fails
/// with `out_of_range` on what does not fit, text that is not UTF-8 included, and otherwise with
/// `type_mismatch`. NULL stays NULL.
void assign_as(Value& value, Type type);

/// SQL's CAST: all that `assign_as` does, and also to and from text, truncation toward zero for an
/// integer type, and a timestamp's day.
Value cast_as(const Value& value, Type type);

}  // namespace regiondb::engine

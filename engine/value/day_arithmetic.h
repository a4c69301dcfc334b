#pragma once

// Sums and differences with dates and timestamps, in which a number is so many days.

#include <optional>

#include "engine/value/arithmetic.h"

namespace regiondb::engine {

/// Empty unless it adds a number to a time, or subtracts either from a time. Dates and integers
/// give a DATE or a BIGINT; with anything finer it is a TIMESTAMP or a DOUBLE.
std::optional<Type> result_type_in_days(Arithmetic operation, Type left, Type right);
/// Of operands that have such a type, and are not NULL. Fails outside the calendar.
Value calculate_in_days(Arithmetic operation, const Value& left, const Value& right);

}  // namespace regiondb::engine

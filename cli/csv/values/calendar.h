#pragma once

#include <optional>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::cli {

/// How to read `03/04/2025`.
enum class DateOrder : bool { day_first, month_first };

struct Moment {
  Timestamp time{};
  /// The text gave a time of day.
  bool timed = false;

  bool operator==(const Moment&) const = default;
};

/// A date with a year of four digits, in figures or with the month's English name, and perhaps a
/// time and an offset from UTC. Empty if there is no such day or time, or it is finer than a
/// microsecond.
std::optional<Moment> read_moment(std::string_view text, DateOrder order);

}  // namespace regiondb::cli

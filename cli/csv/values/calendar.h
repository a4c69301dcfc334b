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

/// A date, in figures or with the month's English name, and perhaps a time and an offset from UTC.
/// Its year has four digits, or two that name one of the hundred years from `years_from`. Empty if
/// there is no such day or time, or it is finer than a microsecond.
std::optional<Moment> read_moment(std::string_view text, DateOrder order,
                                  std::optional<int> years_from);

}  // namespace regiondb::cli

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "regiondb/value.h"

namespace regiondb::cli {

/// How to read `03/04/2025`.
enum class DateOrder : bool { day_first, month_first };

struct Moment {
  Timestamp time{};
  /// The text gave a time of day.
  bool timed = false;
  /// The text may well be something else, as the version `2023.1.4`, the ledger code `4010-1-2` and
  /// the hours `2024-05-01 09:00-10:00` are.
  bool may_be_code = false;

  bool operator==(const Moment&) const = default;
};

/// The part of a text that is wrong, in the order of reading.
enum class MomentFault : std::uint8_t { day, clock, zone, fraction };

/// A date, in figures or with the month's English name, and perhaps a time and an offset from UTC.
/// Its year has four digits, or two that name one of the hundred years from `years_from`.
std::variant<Moment, MomentFault> read_moment(std::string_view text, DateOrder order,
                                              std::optional<int> years_from);

}  // namespace regiondb::cli

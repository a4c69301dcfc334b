#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::engine {

inline constexpr Date first_date = std::chrono::year{1} / 1 / 1;
inline constexpr Date last_date = std::chrono::year{9999} / 12 / 31;
inline constexpr Timestamp first_timestamp = first_date;
inline constexpr Timestamp last_timestamp =
    last_date + std::chrono::days{1} - std::chrono::microseconds{1};

constexpr bool in_calendar(Date day) { return day >= first_date && day <= last_date; }
constexpr bool in_calendar(Timestamp time) {
  return time >= first_timestamp && time <= last_timestamp;
}

/// Of a date or a timestamp.
inline Timestamp to_timestamp(const Value& time) {
  return time.is<Date>() ? Timestamp(time.as<Date>()) : time.as<Timestamp>();
}
constexpr std::int64_t epoch_milliseconds(Timestamp time) {
  return std::chrono::floor<std::chrono::milliseconds>(time).time_since_epoch().count();
}

/// `2024-02-29`.
std::string format_date(Date day);
/// `2024-02-29T08:00:00.001`, with a fraction of 0, 3 or 6 digits, and no zone.
std::string format_timestamp(Timestamp time, char separator);

/// Reads all of `DATE[{T| }HH:MM[:SS[.FRACTION]][Z|{+|-}HH[[:]MM]]]`. Empty if that is no real
/// time; fails if it is finer than a microsecond. The result may be just outside the calendar.
std::optional<Timestamp> parse_timestamp(std::string_view text);

}  // namespace regiondb::engine

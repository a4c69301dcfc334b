// Functions of dates and timestamps.

#include <algorithm>
#include <chrono>

#include "engine/functions/function.h"
#include "engine/functions/icu.h"
#include "engine/names.h"
#include "engine/value/calendar.h"
#include "engine/value/convert.h"

namespace regiondb::engine {
namespace {

namespace chrono = std::chrono;

Date day_of(Timestamp time) { return chrono::floor<chrono::days>(time); }

int year_of(Timestamp time) {
  return static_cast<int>(chrono::year_month_day(day_of(time)).year());
}

unsigned month_of(Timestamp time) {
  return static_cast<unsigned>(chrono::year_month_day(day_of(time)).month());
}

unsigned day_of_month(Timestamp time) {
  return static_cast<unsigned>(chrono::year_month_day(day_of(time)).day());
}

unsigned day_of_week(Timestamp time) { return chrono::weekday(day_of(time)).iso_encoding(); }

std::int64_t day_of_year(Timestamp time) {
  return (day_of(time) - Date(chrono::year{year_of(time)} / 1 / 1)).count() + 1;
}

/// In ISO 8601 a week belongs to the year of its Thursday.
std::int64_t week_of_year(Timestamp time) {
  const Timestamp thursday = time + chrono::days{4 - static_cast<int>(day_of_week(time))};
  return (day_of_year(thursday) + 6) / 7;
}

template <typename Unit, int count>
std::int64_t clock_part(Timestamp time) {
  return chrono::floor<Unit>(time - day_of(time)).count() % count;
}

template <auto part>
Function part_function(std::string_view name) {
  return {
      name, {a_time}, gives_bigint, [](const Call& call) -> Value { return part(call.time(0)); }};
}

/// A unit has a fixed length, and is counted from `origin`; or has so many months, counted from the
/// year 0.
struct TimeUnit {
  std::string_view name;
  chrono::microseconds length{};
  Timestamp origin{};
  int months = 0;
};

constexpr auto time_units = std::to_array<TimeUnit>({
    {"MILLISECOND", chrono::milliseconds{1}},
    {"SECOND", chrono::seconds{1}},
    {"MINUTE", chrono::minutes{1}},
    {"HOUR", chrono::hours{1}},
    {"DAY", chrono::days{1}},
    {"WEEK", chrono::weeks{1}, Date(chrono::year{1970} / 1 / chrono::Monday[1])},
    {.name = "MONTH", .months = 1},
    {.name = "YEAR", .months = 12},
});

TimeUnit time_unit_named(std::string_view name) {
  for (const TimeUnit& unit : time_units) {
    if (same_name(unit.name, name)) return unit;
  }
  fail(ErrorCode::invalid_argument,
       "{} is not a unit of time: MILLISECOND, SECOND, MINUTE, HOUR, DAY, WEEK, MONTH or YEAR",
       describe(name));
}

/// The last multiple of so many units that is not after `time`, and the next one.
std::pair<Timestamp, Timestamp> multiples_around(Timestamp time, const TimeUnit& unit,
                                                 std::int64_t count) {
  const std::int64_t most =
      unit.months > 0 ? 12 * 10'000 / unit.months : chrono::years{10'000} / unit.length;
  if (count < 1 || count > most) {
    fail(ErrorCode::out_of_range, "a multiple of {} is from 1 to {}, not {}", unit.name, most,
         count);
  }
  if (unit.months == 0) {
    const chrono::microseconds step = unit.length * count;
    const Timestamp before = time - ((time - unit.origin) % step + step) % step;
    return {before, before + step};
  }
  const auto start_of = [](int month) {
    return Date(chrono::year{month / 12} / (month % 12 + 1) / 1);
  };
  const int step = unit.months * static_cast<int>(count);
  const int before = (year_of(time) * 12 + static_cast<int>(month_of(time)) - 1) / step * step;
  return {start_of(before), start_of(before + step)};
}

enum class Toward : std::uint8_t { earlier, nearest, later };

template <Toward toward>
Value rounded_time(const Call& call) {
  const Timestamp time = call.time(0);
  const auto [before, after] =
      multiples_around(time, time_unit_named(call.text(1, "MILLISECOND")), call.integer(2, 1));
  const bool goes_up = toward == Toward::nearest ? time - before >= after - time
                                                 : toward == Toward::later && time != before;
  Value rounded = goes_up ? after : before;
  assign_as(rounded, call.node.type);
  return rounded;
}

/// With `is_local`, `time` is what the zone's clocks show.
chrono::milliseconds zone_offset_at(std::string_view zone, Timestamp time, bool is_local) {
  std::int32_t standard = 0;
  std::int32_t summer = 0;
  UErrorCode status = U_ZERO_ERROR;
  zone_named(zone)->getOffset(static_cast<UDate>(epoch_milliseconds(time)),
                              static_cast<UBool>(is_local), standard, summer, status);
  check_icu(status, zone, "time zone");
  return chrono::milliseconds{standard + summer};
}

Value in_other_zone(const Call& call) {
  const Timestamp utc = call.time(0) - zone_offset_at(call.text(1), call.time(0), true);
  return cast_as(utc + zone_offset_at(call.text(2), utc, false), Type::timestamp());
}

Value zone_offset_minutes(const Call& call) {
  return zone_offset_at(call.text(0), call.time(1), false) / chrono::minutes{1};
}

Value statement_time(const Call& call) { return cast_as(call.inputs.host->now(), call.node.type); }

}  // namespace

Functions time_functions() {
  using enum Basis;
  const Parameter a_zone = a_text.checked_by(check_readable<zone_named>);
  const std::vector<Parameter> time_and_units{
      a_time, a_text.checked_by(check_readable<time_unit_named>).optional(), an_integer.optional()};
  return {
      {"NOW", {}, gives_timestamp, statement_time, statement},
      {"CURRENT_TIME", {}, gives_timestamp, statement_time, statement},
      {"CURRENT_DATE", {}, gives_date, statement_time, statement},
      part_function<year_of>("YEAR"),
      part_function<month_of>("MONTH"),
      part_function<week_of_year>("WEEK"),
      part_function<day_of_year>("DAYOFYEAR"),
      part_function<day_of_month>("DAYOFMONTH"),
      part_function<day_of_week>("DAYOFWEEK"),
      part_function<clock_part<chrono::hours, 24>>("HOUR"),
      part_function<clock_part<chrono::minutes, 60>>("MINUTE"),
      part_function<clock_part<chrono::seconds, 60>>("SECOND"),
      {"ROUND", time_and_units, gives_same, rounded_time<Toward::nearest>},
      {"CEIL", time_and_units, gives_same, rounded_time<Toward::later>},
      {"FLOOR", time_and_units, gives_same, rounded_time<Toward::earlier>},
      {"TRUNC", time_and_units, gives_same, rounded_time<Toward::earlier>},
      {"CONVERT_TZ", {a_time, a_zone, a_zone}, gives_timestamp, in_other_zone, icu_data},
      {"TIMEZONE_OFFSET", {a_zone, a_time}, gives_bigint, zone_offset_minutes, icu_data},
  };
}

}  // namespace regiondb::engine

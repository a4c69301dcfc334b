#include "engine/value/calendar.h"

#include <fmt/format.h>

#include "engine/failure.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

/// Consumes a text field by field, and remembers whether any field was wrong.
class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool read_all() const { return valid_ && at_end(); }
  [[nodiscard]] bool too_fine() const { return too_fine_; }

  Date date() {
    const std::chrono::year year{number(4, 9999)};
    valid_ &= skip('-');
    const int month = number(2, 12);
    valid_ &= skip('-');
    const std::chrono::year_month_day day = year / month / number(2, 31);
    valid_ &= day.ok();
    return valid_ ? Date(day) : Date();
  }

  std::chrono::microseconds time_of_day() {
    valid_ &= skip('T') || skip(' ');
    std::chrono::microseconds time = std::chrono::hours{number(2, 23)};
    valid_ &= skip(':');
    time += std::chrono::minutes{number(2, 59)};
    if (!skip(':')) return time;
    time += std::chrono::seconds{number(2, 59)};
    return skip('.') ? time + fraction() : time;
  }

  std::chrono::minutes zone_offset() {
    if (at_end() || skip('Z')) return {};
    skip(' ');
    const bool west = skip('-');
    valid_ &= west || skip('+');
    std::chrono::minutes offset = std::chrono::hours{number(2, 23)};
    if (skip(':') || !at_end()) offset += std::chrono::minutes{number(2, 59)};
    return west ? -offset : offset;
  }

 private:
  [[nodiscard]] bool at_digit() const { return !at_end() && is_ascii_digit(rest_.front()); }

  bool skip(char expected) {
    if (at_end() || ascii_upper(rest_.front()) != expected) return false;
    rest_.remove_prefix(1);
    return true;
  }

  int number(int digits, int most) {
    int value = 0;
    for (; digits > 0 && at_digit(); --digits, rest_.remove_prefix(1)) {
      value = value * 10 + (rest_.front() - '0');
    }
    valid_ &= digits == 0 && value <= most;
    return value;
  }

  std::chrono::microseconds fraction() {
    valid_ &= at_digit();
    int microseconds = 0;
    for (int unit = 100'000; at_digit(); unit /= 10) {
      const int digit = number(1, 9);
      microseconds += unit * digit;
      too_fine_ |= unit == 0 && digit != 0;
    }
    return std::chrono::microseconds{microseconds};
  }

  std::string_view rest_;
  bool valid_ = true;
  bool too_fine_ = false;
};

}  // namespace

std::string format_date(Date day) {
  // Only an error message shows such a day, and std::chrono's years stop at 32767.
  constexpr std::chrono::days far{10'000'000};
  if (day < Date(-far) || day > Date(far)) {
    return fmt::format("1970-01-01{:+} days", day.time_since_epoch().count());
  }
  const std::chrono::year_month_day civil(day);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(civil.year()),
                     static_cast<unsigned>(civil.month()), static_cast<unsigned>(civil.day()));
}

std::string format_timestamp(Timestamp time, char separator) {
  constexpr std::chrono::days one_day{1};
  const std::chrono::hh_mm_ss clock((time.time_since_epoch() % one_day + one_day) % one_day);
  std::string text = fmt::format(
      "{}{}{:02}:{:02}:{:02}", format_date(std::chrono::floor<std::chrono::days>(time)), separator,
      clock.hours().count(), clock.minutes().count(), clock.seconds().count());
  const auto microseconds = clock.subseconds().count();
  if (microseconds % 1000 != 0) return text + fmt::format(".{:06}", microseconds);
  return microseconds == 0 ? text : text + fmt::format(".{:03}", microseconds / 1000);
}

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  TimeReader reader(text);
  Timestamp time = reader.date();
  if (!reader.at_end()) {
    time += reader.time_of_day();
    time -= reader.zone_offset();
  }
  if (!reader.read_all()) return std::nullopt;
  if (reader.too_fine()) {
    fail(ErrorCode::type_mismatch,
         "{} is not a valid TIMESTAMP: its fraction of a second is finer than a microsecond",
         describe(text));
  }
  return time;
}

}  // namespace regiondb::engine

#include "cli/files/values/calendar.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "cli/files/values/scanner.h"

namespace regiondb::cli {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 12> month_names = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};

/// -1 unless there are from `fewest` to `most` digits.
int figure(std::string_view digits, std::size_t fewest, std::size_t most) {
  if (digits.size() < fewest || digits.size() > most) return -1;
  int number = 0;
  for (const char digit : digits) number = 10 * number + (digit - '0');
  return number;
}

std::string take_word(Scanner& scanner) {
  std::string word(scanner.take_letters());
  for (char& letter : word) letter = static_cast<char>(std::tolower(letter));
  return word;
}

/// From 1; -1 if no month starts so.
int month_number(std::string_view word) {
  for (int month = 0; month < 12 && word.size() >= 3; ++month) {
    if (month_names[month].starts_with(word)) return month + 1;
  }
  return -1;
}

/// The parts of a date as they were written, but for the month, which is -1 if it is none.
struct WrittenDate {
  std::string_view year{};
  int month = -1;
  std::string_view day{};
  /// As in `2024-01-05`, which is also how a date is printed.
  bool standard = false;
  /// As in `2024.01.05` or `2024-1-5`.
  bool like_version = false;
};

struct WrittenClock {
  std::chrono::microseconds time{};
  bool has_seconds = false;
  bool finer_than_microseconds = false;
};

std::optional<Date> make_date(const WrittenDate& written, std::optional<int> years_from) {
  int year = figure(written.year, 4, 4);
  if (years_from && written.year.size() == 2) {
    year = *years_from + (figure(written.year, 2, 2) + 100 - *years_from % 100) % 100;
  }
  const int day = figure(written.day, 1, 2);
  if (year < 1 || written.month < 1 || day < 1) return std::nullopt;
  const chrono::year_month_day date = chrono::year(year) / written.month / day;
  return date.ok() ? std::optional<Date>(date) : std::nullopt;
}

/// `Jan 31, 2024`.
WrittenDate take_date_after_month(Scanner& scanner, int month) {
  scanner.take(".");
  scanner.take_one_of(" -");
  const std::string_view day = scanner.take_digits();
  scanner.take(",");
  scanner.take_one_of(" -");
  return {scanner.take_digits(), month, day};
}

WrittenDate take_date(Scanner& scanner, DateOrder order) {
  const std::string_view first = scanner.take_digits();
  if (first.empty()) return take_date_after_month(scanner, month_number(take_word(scanner)));
  if (first.size() == 8) {
    return {first.substr(0, 4), figure(first.substr(4, 2), 2, 2), first.substr(6)};
  }
  const char separator = scanner.take_one_of("-/. ");
  const std::string name = take_word(scanner);
  const std::string_view second = scanner.take_digits();
  if (separator == 0 || scanner.take_one_of("-/. ") != separator) return {};
  if (name.empty() ? separator == ' ' : !second.empty()) return {};
  const std::string_view third = scanner.take_digits();

  const int month = name.empty() ? figure(second, 1, 2) : month_number(name);
  if (first.size() == 4) {
    const bool standard = separator == '-' && second.size() == 2 && third.size() == 2;
    return {first, month, third, standard, !standard && name.empty() && separator != '/'};
  }
  if (!name.empty() || order == DateOrder::day_first) return {third, month, first};
  return {third, figure(first, 1, 2), second};
}

/// In a year that records speak of, or one of the days that stand for "always" and "never".
bool is_likely_day(chrono::year_month_day date) {
  if (date.year() >= chrono::year(2200)) return date == date.year() / 12 / 31;
  return date.year() >= chrono::year(1500) || date == chrono::year(1) / 1 / 1;
}

std::optional<WrittenClock> take_clock(Scanner& scanner) {
  int hour = figure(scanner.take_digits(), 1, 2);
  const int minute = scanner.take(":") ? figure(scanner.take_digits(), 2, 2) : -1;
  const bool has_seconds = scanner.take(":");
  const int second = has_seconds ? figure(scanner.take_digits(), 2, 2) : 0;
  std::string fraction(has_seconds && scanner.take_one_of(".,") != 0 ? scanner.take_digits() : "0");
  if (fraction.empty()) return std::nullopt;
  const bool finer = fraction.find_first_not_of('0', 6) != std::string::npos;
  fraction.resize(6, '0');

  Scanner ahead = scanner;
  if (!ahead.take(" ")) ahead.take("\u202f");
  if (const std::string half = take_word(ahead); half == "am" || half == "pm") {
    if (hour < 1 || hour > 12) return std::nullopt;
    hour = hour % 12 + (half == "pm" ? 12 : 0);
    scanner = ahead;
  }
  if (std::min({hour, minute, second}) < 0 || hour > 23 || std::max(minute, second) > 59) {
    return std::nullopt;
  }
  const chrono::seconds whole =
      chrono::hours(hour) + chrono::minutes(minute) + chrono::seconds(second);
  return WrittenClock{whole + chrono::microseconds(figure(fraction, 6, 6)), has_seconds, finer};
}

/// Nothing, `Z`, `UTC`, `+01`, `+0100` or `+01:00`.
std::optional<chrono::minutes> take_offset(Scanner& scanner) {
  if (scanner.done()) return chrono::minutes(0);
  scanner.take(" ");
  if (const std::string zone = take_word(scanner); !zone.empty()) {
    if (zone == "z" || zone == "utc" || zone == "gmt") return chrono::minutes(0);
    return std::nullopt;
  }
  const char sign = scanner.take_one_of("+-");
  std::string digits(scanner.take_digits());
  if (digits.size() == 2) digits += scanner.take(":") ? scanner.take_digits() : "00";
  const int offset = figure(digits, 4, 4);
  if (sign == 0 || offset < 0 || offset / 100 > 23 || offset % 100 > 59) return std::nullopt;
  return chrono::minutes((offset / 100 * 60 + offset % 100) * (sign == '-' ? -1 : 1));
}

}  // namespace

std::variant<Moment, MomentFault> read_moment(std::string_view text, DateOrder order,
                                              std::optional<int> years_from) {
  Scanner scanner(text);
  const WrittenDate written = take_date(scanner, order);
  const std::optional<Date> day = make_date(written, years_from);
  if (!day) return MomentFault::day;
  if (scanner.done()) {
    return Moment{*day, false, written.like_version || !(written.standard || is_likely_day(*day))};
  }
  const bool after_t = scanner.take_one_of("Tt") != 0;
  if (!after_t && !scanner.take(", ") && !scanner.take(" ")) return MomentFault::day;
  const auto clock = take_clock(scanner);
  if (!clock) return MomentFault::clock;
  const auto offset = take_offset(scanner);
  if (!offset || !scanner.done()) return MomentFault::zone;
  if (clock->finer_than_microseconds) return MomentFault::fraction;

  const bool like_hours = !after_t && !clock->has_seconds && *offset < chrono::minutes(0) &&
                          std::ranges::count(text, ':') == 2;
  return Moment{*day + clock->time - *offset, true, like_hours};
}

}  // namespace regiondb::cli

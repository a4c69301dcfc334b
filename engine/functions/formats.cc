// Times and numbers to and from text, by a pattern. Nothing depends on the machine's locale or
// zone.

#include <unicode/decimfmt.h>
#include <unicode/gregocal.h>
#include <unicode/smpdtfmt.h>

#include "engine/functions/function.h"
#include "engine/functions/icu.h"
#include "engine/value/calendar.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

constexpr std::string_view default_time_format = "yyyy-MM-dd HH:mm:ss";
constexpr std::string_view default_number_format = "#,##0.###";

struct TimeFormat {
  icu::SimpleDateFormat format;
  icu::GregorianCalendar calendar;

  TimeFormat(std::string_view pattern, UErrorCode& status)
      : format(to_icu(pattern), icu::Locale::getUS(), status),
        calendar(*icu::TimeZone::getGMT(), icu::Locale::getUS(), status) {
    // Our calendar is Gregorian throughout.
    calendar.setGregorianChange(-1e17, status);
    calendar.setLenient(0);
    format.setCalendar(calendar);
    // ICU would read a year of two digits by today's date.
    const Date century = std::chrono::year{1970} / 1 / 1;
    format.set2DigitYearStart(static_cast<UDate>(epoch_milliseconds(century)), status);
  }
};

std::unique_ptr<TimeFormat> make_time_format(std::string_view pattern) {
  UErrorCode status = U_ZERO_ERROR;
  auto made = std::make_unique<TimeFormat>(pattern, status);
  // An unknown letter shows only in use.
  icu::UnicodeString sample;
  made->format.format(UDate{0}, sample, nullptr, status);
  check_icu(status, pattern, "format of a time");
  return made;
}

std::unique_ptr<icu::DecimalFormat> make_number_format(std::string_view pattern) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::DecimalFormatSymbols symbols(icu::Locale::getUS(), status);
  // Phoenix's literals have escapes, and its users write the currency sign as one.
  const icu::UnicodeString unescaped = to_icu(pattern).findAndReplace(u"\\u00A4", u"\u00A4");
  auto format = std::make_unique<icu::DecimalFormat>(unescaped, symbols, status);
  check_icu(status, pattern, "format of a number");
  return format;
}

[[noreturn]] void fail_to_follow(std::string_view text, std::string_view what,
                                 std::string_view format) {
  fail(ErrorCode::type_mismatch, "{} is not a {} in the format {}", describe(text), what,
       describe(format));
}

Value formatted_time(const Call& call) {
  icu::UnicodeString text;
  remembered<make_time_format>(call.text(1, default_time_format))
      ->format.format(static_cast<UDate>(epoch_milliseconds(call.time(0))), text);
  return from_icu(text);
}

Value formatted_number(const Call& call) {
  const auto format = remembered<make_number_format>(call.text(1, default_number_format));
  icu::UnicodeString text;
  if (call[0].is<double>()) return from_icu(format->format(call.real(0), text));
  UErrorCode status = U_ZERO_ERROR;
  const std::string digits = call[0].to_string();
  format->format(icu::StringPiece(digits), text, nullptr, status);
  check_icu(status, digits, "number");
  return from_icu(text);
}

/// ISO 8601, but a month, day, hour, minute or second may have one digit.
Value parse_loose_time(std::string_view text) {
  std::string padded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool starts_field = i > 0 && std::string_view("-: T").find(text[i - 1]) != text.npos;
    const bool is_last_digit =
        is_ascii_digit(text[i]) && (i + 1 == text.size() || !is_ascii_digit(text[i + 1]));
    if (starts_field && is_last_digit) padded += '0';
    padded += text[i];
  }
  return parse_as(parse_timestamp(padded) ? padded : text, Type::timestamp());
}

Value parsed_time(const Call& call) {
  if (!call.has(1)) return parse_loose_time(call.text(0));
  const auto made = remembered<make_time_format>(call.text(1));
  made->calendar.clear();
  made->calendar.setTimeZone(*zone_named(call.text(2, "GMT")));
  const icu::UnicodeString text = to_icu(call.text(0));
  icu::ParsePosition position;
  made->format.parse(text, made->calendar, position);
  UErrorCode status = U_ZERO_ERROR;
  const UDate milliseconds = made->calendar.getTime(status);
  if (U_FAILURE(status) || position.getIndex() == 0 || position.getIndex() != text.length()) {
    fail_to_follow(call.text(0), "time", call.text(1));
  }
  if (milliseconds < static_cast<UDate>(epoch_milliseconds(first_timestamp)) ||
      milliseconds > static_cast<UDate>(epoch_milliseconds(last_timestamp))) {
    fail_to_fit(call[0], Type::timestamp());
  }
  return Timestamp(std::chrono::milliseconds{static_cast<std::int64_t>(milliseconds)});
}

Type gives_plain_decimal(Node& /*node*/) { return Type::decimal(38, 10); }

Value parsed_number(const Call& call) {
  const std::string_view pattern = call.text(1, default_number_format);
  // ICU takes quadratic time over a long run of digits.
  constexpr std::size_t most_bytes = 1000;
  if (call.text(0).size() > most_bytes) fail_to_fit(call[0], call.node.type);
  const icu::UnicodeString text = to_icu(call.text(0));
  icu::Formattable number;
  icu::ParsePosition position;
  remembered<make_number_format>(pattern)->parse(text, number, position);
  if (position.getIndex() == 0 || position.getIndex() != text.length()) {
    fail_to_follow(call.text(0), "number", pattern);
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::StringPiece digits = number.getDecimalNumber(status);
  check_icu(status, call.text(0), "number");
  return parse_as(std::string_view(digits.data(), digits.size()), call.node.type);
}

}  // namespace

Functions format_functions() {
  using enum Basis;
  const Parameter time_format = a_text.checked_by(check_makeable<make_time_format>).optional();
  const Parameter number_format = a_text.checked_by(check_makeable<make_number_format>).optional();
  const std::vector<Parameter> time_as_text{
      a_text, time_format, a_text.checked_by(check_readable<zone_named>).optional()};
  return {
      {"TO_CHAR", {a_time, time_format}, gives_text, formatted_time, icu_data},
      {"TO_CHAR", {a_number, number_format}, gives_text, formatted_number, icu_data},
      {"TO_NUMBER", {a_text, number_format}, gives_plain_decimal, parsed_number, icu_data},
      {"TO_NUMBER",
       {a_time},
       gives_bigint,
       [](const Call& call) -> Value { return epoch_milliseconds(call.time(0)); }},
      {"TO_DATE", time_as_text, gives_timestamp, parsed_time, icu_data},
      {"TO_TIME", time_as_text, gives_timestamp, parsed_time, icu_data},
      {"TO_TIMESTAMP", time_as_text, gives_timestamp, parsed_time, icu_data},
  };
}

}  // namespace regiondb::engine

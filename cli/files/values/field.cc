#include "cli/files/values/field.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

using Kind = Type::Kind;

bool is_integer(Type type) { return type.kind == Kind::integer || type.kind == Kind::bigint; }

bool is_number(Type type) {
  return is_integer(type) || type.kind == Kind::float64 || type.kind == Kind::decimal;
}

bool is_time(Type type) { return type.kind == Kind::date || type.kind == Kind::timestamp; }

Error unreadable(std::string_view text, Type type, std::string_view why = {}) {
  return {ErrorCode::type_mismatch, fmt::format("cannot read {} as {}{}{}", excerpt(text),
                                                type.to_sql(), why.empty() ? "" : ": ", why)};
}

Error ambiguous(std::string_view text, std::string_view one, std::string_view other) {
  return {ErrorCode::invalid_argument,
          fmt::format("{} is ambiguous: it is {}, and {}", excerpt(text), one, other)};
}

Result<Value> read_boolean(std::string_view text) {
  // In pairs. Spreadsheets save a boolean in their user's language.
  constexpr auto spellings = std::to_array<std::string_view>(
      {"true",      "false", "t",          "f",     "yes",  "no",     "y",    "n",
       "on",        "off",   "1",          "0",     "wahr", "falsch", "vrai", "faux",
       "verdadero", "falso", "verdadeiro", "falso", "vero", "falso",  "waar", "onwaar"});
  const auto* const found = std::ranges::find(spellings, fold_case(text));
  if (found == spellings.end()) return unreadable(text, Type::boolean());
  return Value((found - spellings.begin()) % 2 == 0);
}

Result<Value> read_special_double(std::string_view text) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::string word = fold_case(text.substr(text.starts_with('+') ? 1 : 0));
  if (word == "nan") return Value(std::numeric_limits<double>::quiet_NaN());
  if (word == "inf" || word == "infinity") return Value(infinity);
  if (word == "-inf" || word == "-infinity") return Value(-infinity);
  return unreadable(text, Type::float64());
}

Result<Value> number_of(const Numeral& numeral, std::string_view text, Type type) {
  if (type.kind == Kind::float64) {
    const std::optional<double> number = numeral.to_double();
    if (!number) return unreadable(text, type, "it is out of range");
    return Value(*number);
  }
  std::string plain = numeral.plain();
  if (const std::size_t point = plain.find('.'); is_integer(type) && point != std::string::npos) {
    if (plain.find_last_not_of('0') != point)
      return unreadable(text, type, "it is not a whole number");
    plain.erase(point);
  }
  Result<Value> value = Value::parse(plain, type);
  if (!value.ok()) return unreadable(text, type, "it is out of range");
  return value;
}

Result<Value> read_number(std::string_view text, Type type, const Conventions& conventions,
                          const std::function<Evidence()>& evidence) {
  const NumberReadings readings(text, conventions);
  if (!readings.point && !readings.comma) {
    if (const NumberReadings unbound(text, {}); unbound.point || unbound.comma) {
      return unreadable(text, type, "it does not agree with --decimal");
    }
    if (type.kind != Kind::float64) return unreadable(text, type);
    return read_special_double(text);
  }
  if (!readings.ambiguous)
    return number_of(readings.point ? *readings.point : *readings.comma, text, type);

  const Evidence shown = evidence();
  const Numeral* const chosen = shown.choose(readings);
  // Among whole numbers, and between semicolons, 1.000 is as likely a thousand as one.
  const bool point_is_doubtful = is_integer(type) || conventions.delimiter == ';';
  if (chosen == nullptr || (point_is_doubtful && !shown.point && !shown.comma)) {
    return ambiguous(text, readings.point->plain() + " with --decimal point",
                     readings.comma->plain() + " with --decimal comma");
  }
  return number_of(*chosen, text, type);
}

Value day_of(const Moment& moment) { return std::chrono::floor<std::chrono::days>(moment.time); }

std::string_view why_no_date(std::string_view text, const Conventions& conventions) {
  const auto readable = [&](std::optional<int> years_from) {
    const DateReadings readings(text, {.years_from = years_from});
    return readings.day_first || readings.month_first;
  };
  if (readable(conventions.years_from)) return "it does not agree with --dates";
  if (readable(2000)) return "its century is in doubt; give --dates, and --years-from YEAR";
  switch (DateReadings(text, {.years_from = conventions.years_from.value_or(2000)}).fault) {
    case MomentFault::day:
      break;
    case MomentFault::clock:
      return "its time must be a real time of day, as in 23:59:59";
    case MomentFault::zone:
      return "only Z, UTC or an offset such as +01:00 may follow its time";
    case MomentFault::fraction:
      return "its fraction of a second is finer than a microsecond";
  }
  return "it must be a real day, as in 2024-02-29";
}

Result<Value> read_time(std::string_view text, Type type, const Conventions& conventions,
                        const std::function<Evidence()>& evidence) {
  const DateReadings readings(text, conventions);
  if (!readings.day_first && !readings.month_first) {
    return unreadable(text, type, why_no_date(text, conventions));
  }
  const Moment* chosen = readings.day_first ? &*readings.day_first : &*readings.month_first;
  if (readings.ambiguous) chosen = evidence().choose(readings);
  if (chosen == nullptr) {
    return ambiguous(text, day_of(*readings.day_first).to_string() + " with --dates dmy",
                     day_of(*readings.month_first).to_string() + " with --dates mdy");
  }
  if (type.kind == Kind::timestamp) return Value(chosen->time);
  Value day = day_of(*chosen);
  if (day.as<Date>() != chosen->time)
    return unreadable(text, type, "its time of day would be lost");
  return day;
}

}  // namespace

Result<Value> read_field(std::string_view text, Form form, Type type,
                         const Conventions& conventions,
                         const std::function<Evidence()>& evidence) {
  if (type.kind == Kind::varchar) return Value::parse(text, type);
  text = trimmed(text);
  if (type.kind == Kind::varbinary) {
    if (form == Form::number) return unreadable(text, type, "hex must be a string");
    return Value::parse(text, type);
  }
  // A program that quotes every field writes `""` for a missing number.
  if (text.empty()) return Value();
  if (is_number(type)) {
    constexpr Conventions of_json{.decimal_mark = DecimalMark::point};
    return read_number(text, type, form == Form::number ? of_json : conventions, evidence);
  }
  if (is_time(type)) return read_time(text, type, conventions, evidence);
  return read_boolean(text);
}

void observe_field(std::string_view text, Type type, Evidence& evidence) {
  if (is_number(type)) evidence.observe(NumberReadings(trimmed(text), {}));
  if (is_time(type)) evidence.observe(DateReadings(trimmed(text), {}));
}

}  // namespace regiondb::cli

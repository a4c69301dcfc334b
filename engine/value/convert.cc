#include "engine/value/convert.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/failure.h"
#include "engine/value/calendar.h"
#include "engine/value/decimal.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

[[noreturn]] void fail_to_convert(const Value& value, Type type) {
  fail(ErrorCode::type_mismatch, "{} is not a valid {}", describe(value), type.to_sql());
}

bool fits_integer_type(Int128 number, Type type) {
  return type.kind == Type::Kind::integer ? number == static_cast<std::int32_t>(number)
                                          : number == static_cast<std::int64_t>(number);
}

enum class Fraction : std::uint8_t { refuse, truncate };

std::int64_t convert_to_integer(const Value& number, Type type, Fraction fraction) {
  Int128 whole = 0;
  bool exact = true;
  if (number.is<double>()) {
    const double truncated = std::trunc(number.as<double>());
    if (std::isnan(truncated) || std::abs(truncated) > 0x1p64) fail_to_fit(number, type);
    whole = static_cast<Int128>(truncated);
    exact = truncated == number.as<double>();
  } else {
    const Decimal decimal = to_decimal(number);
    whole = decimal.unscaled / power_of_ten(decimal.scale);
    exact = whole * power_of_ten(decimal.scale) == decimal.unscaled;
  }
  if (!fits_integer_type(whole, type) || (!exact && fraction == Fraction::refuse)) {
    fail_to_fit(number, type);
  }
  return static_cast<std::int64_t>(whole);
}

Decimal convert_to_decimal(const Value& number, Type type) {
  const auto unscaled = number.is<double>() ? scale_double(number.as<double>(), type.scale)
                                            : shift_digits(to_decimal(number).unscaled,
                                                           type.scale - to_decimal(number).scale);
  if (!unscaled || !fits_digits(*unscaled, type.precision)) fail_to_fit(number, type);
  return {*unscaled, type.scale};
}

void check_text(const Value& value, Type type) {
  const auto& text = value.as<std::string>();
  if (!is_utf8(text)) fail(ErrorCode::out_of_range, "the text {} is not UTF-8", describe(value));
  if (type.length != 0 && text.size() > type.length && character_count(text) > type.length) {
    fail_to_fit(value, type);
  }
}

Value parse_exact(std::string_view text, Type type) {
  const auto numeral = Numeral::read(text);
  if (!numeral) fail_to_convert(text, type);
  const auto number = numeral->scaled(type.scale);
  if (number && type.kind == Type::Kind::decimal && fits_digits(*number, type.precision)) {
    return Decimal{*number, type.scale};
  }
  if (number && is_integer(type) && numeral->is_whole() && fits_integer_type(*number, type)) {
    return static_cast<std::int64_t>(*number);
  }
  fail_to_fit(text, type);
}

Value parse_integer(std::string_view text, Type type) {
  std::int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool plain = error == std::errc{} && stop == text.data() + text.size();
  return plain && fits_integer_type(number, type) ? number : parse_exact(text, type);
}

double parse_double(std::string_view text) {
  // from_chars takes no plus sign, and does take "nan(anything)".
  const bool plus = text.starts_with('+') && !text.starts_with("+-");
  const char* const end = text.data() + text.size();
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data() + (plus ? 1 : 0), end, number);
  if (error == std::errc::invalid_argument || stop != end || text.ends_with(')')) {
    fail_to_convert(text, Type::float64());
  }
  if (error != std::errc{}) fail_to_fit(text, Type::float64());
  return number;
}

/// `given` and `code` are for the error if it is not a midnight.
Date exact_day(Timestamp time, const Value& given, ErrorCode code) {
  const Date day = std::chrono::floor<std::chrono::days>(time);
  if (day != time) {
    fail(code, "{} does not fit DATE, which has no time of day; use TIMESTAMP", describe(given));
  }
  return day;
}

Value parse_time(std::string_view text, Type type) {
  const auto time = parse_timestamp(text);
  if (!time) fail_to_convert(text, type);
  if (!in_calendar(*time)) fail_to_fit(text, type);
  if (type.kind == Type::Kind::timestamp) return *time;
  return exact_day(*time, text, ErrorCode::out_of_range);
}

Type type_of_decimal(Decimal number) {
  if (number.scale > max_decimal_digits || !fits_digits(number.unscaled)) {
    fail(ErrorCode::out_of_range, "{} has more than 38 digits", format_decimal(number));
  }
  std::uint8_t precision = std::max<std::uint8_t>(number.scale, 1);
  while (!fits_digits(number.unscaled, precision)) ++precision;
  return Type::decimal(precision, number.scale);
}

}  // namespace

Type type_of(const Value& value) {
  if (value.is<std::int64_t>()) return Type::bigint();
  if (value.is<std::string>()) return Type::varchar();
  if (value.is<double>()) return Type::float64();
  if (value.is<bool>()) return Type::boolean();
  if (value.is<Bytes>()) return Type::varbinary();
  if (value.is<Decimal>()) return type_of_decimal(value.as<Decimal>());
  if (value.is<Date>()) {
    if (!in_calendar(value.as<Date>())) fail_to_fit(value, Type::date());
    return Type::date();
  }
  if (value.is<Timestamp>()) {
    if (!in_calendar(value.as<Timestamp>())) fail_to_fit(value, Type::timestamp());
    return Type::timestamp();
  }
  return {};
}

void check_type(Type type) {
  if (type.kind == Type::Kind::null || type.kind > Type::Kind::varbinary) {
    fail(ErrorCode::invalid_argument, "a column needs a type");
  }
  const bool decimal = type.kind == Type::Kind::decimal;
  if (decimal &&
      (type.precision < 1 || type.precision > max_decimal_digits || type.scale > type.precision)) {
    fail(ErrorCode::invalid_argument,
         "{} is not a type: the precision is from 1 to 38, and the scale at most the precision",
         type.to_sql());
  }
  if (!decimal && (type.precision != 0 || type.scale != 0)) {
    fail(ErrorCode::invalid_argument, "{} takes no precision or scale", type.to_sql());
  }
  if (type.length != 0 && type.kind != Type::Kind::varchar && type.kind != Type::Kind::varbinary) {
    fail(ErrorCode::invalid_argument, "{} takes no length", type.to_sql());
  }
}

void assign_as(Value& value, Type type) {
  if (value.is_null()) return;
  switch (type.kind) {
    case Type::Kind::null:
      break;
    case Type::Kind::boolean:
      if (value.is<bool>()) return;
      break;
    case Type::Kind::integer:
    case Type::Kind::bigint:
      if (value.is<std::int64_t>() && fits_integer_type(value.as<std::int64_t>(), type)) return;
      if (!holds_number(value)) break;
      value = convert_to_integer(value, type, Fraction::refuse);
      return;
    case Type::Kind::float64:
      if (!holds_number(value)) break;
      value.variant() = to_double(value);
      return;
    case Type::Kind::decimal:
      if (!holds_number(value)) break;
      value.variant() = convert_to_decimal(value, type);
      return;
    case Type::Kind::date:
    case Type::Kind::timestamp:
      if (value.is<std::string>()) value = parse_time(value.as<std::string>(), type);
      if (type_of(value).kind == type.kind) return;
      if (value.is<Timestamp>()) {
        value = exact_day(value.as<Timestamp>(), value, ErrorCode::type_mismatch);
        return;
      }
      if (!value.is<Date>()) break;
      value = Timestamp(value.as<Date>());
      return;
    case Type::Kind::varchar:
      if (!value.is<std::string>()) break;
      check_text(value, type);
      return;
    case Type::Kind::varbinary:
      if (!value.is<Bytes>()) break;
      if (type.length != 0 && value.as<Bytes>().data.size() > type.length) fail_to_fit(value, type);
      return;
  }
  fail(ErrorCode::type_mismatch, "{} is of type {}, not {}", describe(value),
       type_of(value).to_sql(), type.to_sql());
}

Value cast_as(const Value& value, Type type) {
  if (value.is_null()) return {};
  if (value.is<std::string>()) return parse_as(value.as<std::string>(), type);
  if (type.kind == Type::Kind::varchar) return parse_as(value.to_string(), type);
  if (is_integer(type) && holds_number(value)) {
    return convert_to_integer(value, type, Fraction::truncate);
  }
  Value result = type.kind == Type::Kind::date && value.is<Timestamp>()
                     ? std::chrono::floor<std::chrono::days>(value.as<Timestamp>())
                     : value;
  assign_as(result, type);
  return result;
}

Value parse_as(std::string_view text, Type type) {
  switch (type.kind) {
    case Type::Kind::null:
      break;
    case Type::Kind::boolean:
      if (std::ranges::equal(text, std::string_view("true"), {}, ascii_lower)) return true;
      if (std::ranges::equal(text, std::string_view("false"), {}, ascii_lower)) return false;
      break;
    case Type::Kind::integer:
    case Type::Kind::bigint:
      return parse_integer(text, type);
    case Type::Kind::float64:
      return parse_double(text);
    case Type::Kind::decimal:
      return parse_exact(text, type);
    case Type::Kind::date:
    case Type::Kind::timestamp:
      return parse_time(text, type);
    case Type::Kind::varchar:
    case Type::Kind::varbinary: {
      Value value = type.kind == Type::Kind::varchar ? Value(text) : Value(Bytes{from_hex(text)});
      assign_as(value, type);
      return value;
    }
  }
  fail_to_convert(text, type);
}

std::string describe(const Value& value) {
  if (holds_number(value)) return value.to_string();
  if (!value.is<std::string>() && !value.is<Bytes>()) return value.to_sql();
  constexpr std::size_t shown_characters = 60;
  const std::string_view whole = contents_of(value);
  const bool readable = value.is<std::string>() && is_utf8(whole);
  const std::string_view shown =
      readable ? characters(whole, 0, shown_characters) : whole.substr(0, shown_characters / 2);
  std::string literal = (readable ? Value(shown) : Value(Bytes{std::string(shown)})).to_sql();
  if (shown.size() == whole.size()) return literal;
  return fmt::format("{}... ({} bytes)", literal, whole.size());
}

void fail_to_fit(const Value& value, Type type) {
  fail(ErrorCode::out_of_range, "{} does not fit {}", describe(value), type.to_sql());
}

}  // namespace regiondb::engine

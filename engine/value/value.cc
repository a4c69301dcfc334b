#include "regiondb/value.h"

#include <cmath>
#include <ostream>

#include "engine/failure.h"
#include "engine/value/arithmetic.h"
#include "engine/value/calendar.h"
#include "engine/value/convert.h"
#include "engine/value/decimal.h"
#include "engine/value/text.h"

namespace regiondb {
namespace {

std::string format_double(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  return fmt::format("{}", number);
}

std::string text_literal(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) literal.append(c == '\'' ? 2 : 1, c);
  literal.push_back('\'');
  return literal;
}

Decimal calculate_checked(engine::Arithmetic operation, Decimal left, Decimal right) {
  // A program can fill in a Decimal that no type holds.
  engine::type_of(left);
  engine::type_of(right);
  return engine::calculate(operation, left, right).as<Decimal>();
}

}  // namespace

std::weak_ordering Decimal::compare(Decimal other) const {
  return engine::compare_decimals(*this, other);
}

Decimal Decimal::plus(Decimal other) const {
  return calculate_checked(engine::Arithmetic::add, *this, other);
}

Decimal Decimal::minus(Decimal other) const {
  return calculate_checked(engine::Arithmetic::subtract, *this, other);
}

Decimal Decimal::times(Decimal other) const {
  return calculate_checked(engine::Arithmetic::multiply, *this, other);
}

Decimal Decimal::divided_by(Decimal other) const {
  return calculate_checked(engine::Arithmetic::divide, *this, other);
}

std::string Type::to_sql() const {
  switch (kind) {
    case Kind::null:
      return "NULL";
    case Kind::boolean:
      return "BOOLEAN";
    case Kind::integer:
      return "INTEGER";
    case Kind::bigint:
      return "BIGINT";
    case Kind::float64:
      return "DOUBLE";
    case Kind::decimal:
      return fmt::format("DECIMAL({},{})", precision, scale);
    case Kind::date:
      return "DATE";
    case Kind::timestamp:
      return "TIMESTAMP";
    case Kind::varchar:
      return length == 0 ? "VARCHAR" : fmt::format("VARCHAR({})", length);
    case Kind::varbinary:
      return length == 0 ? "VARBINARY" : fmt::format("VARBINARY({})", length);
  }
  return "UNKNOWN";
}

Result<Value> Value::parse(std::string_view text, Type type) {
  return engine::guarded([&] {
    engine::check_type(type);
    return engine::parse_as(text, type);
  });
}

std::string Value::to_string() const {
  if (is<std::string>()) return as<std::string>();
  if (is<std::int64_t>()) return std::to_string(as<std::int64_t>());
  if (is<double>()) return format_double(as<double>());
  if (is<bool>()) return as<bool>() ? "true" : "false";
  if (is<Decimal>()) return engine::format_decimal(as<Decimal>());
  if (is<Date>()) return engine::format_date(as<Date>());
  if (is<Timestamp>()) return engine::format_timestamp(as<Timestamp>(), 'T') + 'Z';
  if (is<Bytes>()) return engine::to_hex(as<Bytes>().data);
  return "NULL";
}

std::string Value::to_sql() const {
  if (is<std::string>()) return text_literal(as<std::string>());
  if (is<bool>()) return as<bool>() ? "TRUE" : "FALSE";
  if (is<Timestamp>()) {
    return fmt::format("TIMESTAMP '{}'", engine::format_timestamp(as<Timestamp>(), ' '));
  }
  std::string text = to_string();
  if (is<Date>()) return fmt::format("DATE '{}'", text);
  if (is<Bytes>()) return fmt::format("X'{}'", text);
  if (is<double>()) {
    if (!std::isfinite(as<double>())) return fmt::format("CAST('{}' AS DOUBLE)", text);
    return text.find('e') == std::string::npos ? text + "e0" : text;
  }
  // Bare digits are a BIGINT if they fit one before any sign is applied, and else a DECIMAL.
  if (is<std::int64_t>() && as<std::int64_t>() == INT64_MIN) {
    return fmt::format("CAST({} AS BIGINT)", text);
  }
  if (is<Decimal>() && as<Decimal>().scale == 0 &&
      engine::fits_digits(as<Decimal>().unscaled, 19)) {
    return fmt::format("CAST({} AS {})", text, engine::type_of(*this).to_sql());
  }
  return text;
}

std::ostream& operator<<(std::ostream& out, const Value& value) { return out << value.to_string(); }

void Value::throw_other_type() const {
  if (is_null()) engine::fail(ErrorCode::type_mismatch, "the value is NULL");
  engine::fail(ErrorCode::type_mismatch, "{} is of type {}, not of the type asked for",
               engine::describe(*this), engine::type_of(*this).to_sql());
}

}  // namespace regiondb

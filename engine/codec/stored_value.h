#pragma once

// What keys and rows share: a value is stored as a double, as bytes, or as the integer that counts
// its units.

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/codec/bytes.h"
#include "engine/value/calendar.h"
#include "engine/value/decimal.h"
#include "regiondb/value.h"

namespace regiondb::engine {

/// `value` is not NULL, and is of `type`: any but DOUBLE, VARCHAR and VARBINARY.
inline Int128 stored_integer(const Value& value, Type type) {
  switch (type.kind) {
    case Type::Kind::boolean:
      return value.as<bool>() ? 1 : 0;
    case Type::Kind::decimal:
      return value.as<Decimal>().unscaled;
    case Type::Kind::date:
      return value.as<Date>().time_since_epoch().count();
    case Type::Kind::timestamp:
      return value.as<Timestamp>().time_since_epoch().count();
    default:
      return value.as<std::int64_t>();
  }
}

/// The reverse. Fails with `corruption` if no value of the type's kind is stored as `number`.
inline void load_integer(Int128 number, Type type, Value& into) {
  const auto narrow = static_cast<std::int64_t>(number);
  bool valid = narrow == number;
  switch (type.kind) {
    case Type::Kind::integer:
    case Type::Kind::bigint:
      into.variant() = narrow;
      break;
    case Type::Kind::boolean:
      valid = number == 0 || number == 1;
      into.variant() = number == 1;
      break;
    case Type::Kind::decimal:
      valid = valid || fits_digits(number);
      into.variant() = Decimal{number, type.scale};
      break;
    case Type::Kind::date:
      valid &= in_calendar(into.variant().emplace<Date>(Date::duration(narrow)));
      break;
    case Type::Kind::timestamp:
      valid &= in_calendar(into.variant().emplace<Timestamp>(Timestamp::duration(narrow)));
      break;
    default:
      valid = false;
  }
  if (!valid) fail_damaged("a value is outside its type");
}

/// Of a VARCHAR or a VARBINARY.
inline const std::string& stored_bytes(const Value& value) {
  return value.is<Bytes>() ? value.as<Bytes>().data : value.as<std::string>();
}

/// Makes `into` a VARCHAR or a VARBINARY, in the memory that it has if it is one already.
inline std::string& load_bytes(std::string_view bytes, Type type, Value& into) {
  Value::Variant& variant = into.variant();
  if (type.kind == Type::Kind::varbinary) {
    return (into.is<Bytes>() ? std::get<Bytes>(variant) : variant.emplace<Bytes>())
        .data.assign(bytes);
  }
  return into.is<std::string>() ? std::get<std::string>(variant).assign(bytes)
                                : variant.emplace<std::string>(bytes);
}

}  // namespace regiondb::engine

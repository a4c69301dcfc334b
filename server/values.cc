#include "server/values.h"

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <bit>

#include "server/numeric.h"
#include "server/wire.h"

namespace regiondb::server {
namespace {

namespace oid {
constexpr std::uint32_t boolean = 16, bytea = 17, name = 19, int8 = 20, int2 = 21, int4 = 23,
                        text = 25, float4 = 700, float8 = 701, unknown = 705, bpchar = 1042,
                        varchar = 1043, date = 1082, timestamp = 1114, timestamptz = 1184,
                        numeric = 1700;
}

struct KnownType {
  Type ours;
  WireType theirs;
};

/// A column is given the first of its kind.
constexpr auto known_types = std::to_array<KnownType>({
    {Type::boolean(), {oid::boolean, 1}},
    {Type::integer(), {oid::int4, 4}},
    {Type::integer(), {oid::int2, 2}},
    {Type::bigint(), {oid::int8, 8}},
    {Type::float64(), {oid::float8, 8}},
    {Type::float64(), {oid::float4, 4}},
    {Type::decimal(38, 10), {oid::numeric, -1}},
    {Type::date(), {oid::date, 4}},
    {Type::timestamp(), {oid::timestamp, 8}},
    {Type::timestamp(), {oid::timestamptz, 8}},
    {Type::varchar(), {oid::varchar, -1}},
    {Type::varchar(), {oid::text, -1}},
    {Type::varchar(), {oid::bpchar, -1}},
    {Type::varchar(), {oid::name, -1}},
    {Type::varbinary(), {oid::bytea, -1}},
});

constexpr Date postgres_epoch = std::chrono::year{2000} / 1 / 1;

std::string text_form(const Value& value) {
  if (value.is<bool>()) return value.as<bool>() ? "t" : "f";
  if (value.is<Bytes>()) return "\\x" + value.to_string();
  std::string text = value.to_string();
  if (value.is<Timestamp>()) {
    std::ranges::replace(text, 'T', ' ');
    text.pop_back();
  }
  return text;
}

std::string binary_form(const Value& value, Type type) {
  switch (type.kind) {
    case Type::Kind::boolean:
      return {static_cast<char>(value.as<bool>())};
    case Type::Kind::integer:
      return big_endian(static_cast<std::int32_t>(value.as<std::int64_t>()));
    case Type::Kind::bigint:
      return big_endian(value.as<std::int64_t>());
    case Type::Kind::float64:
      return big_endian(std::bit_cast<std::uint64_t>(value.as<double>()));
    case Type::Kind::decimal:
      return encode_numeric(value.as<Decimal>());
    case Type::Kind::date:
      return big_endian(static_cast<std::int32_t>((value.as<Date>() - postgres_epoch).count()));
    case Type::Kind::timestamp:
      return big_endian((value.as<Timestamp>() - postgres_epoch).count());
    case Type::Kind::varbinary:
      return value.as<Bytes>().data;
    default:
      return text_form(value);
  }
}

bool boolean_from_text(std::string_view text) {
  const auto is = [&](const char* word) { return boost::iequals(text, word); };
  if (std::ranges::any_of(std::array{"t", "true", "y", "yes", "on", "1"}, is)) return true;
  if (std::ranges::any_of(std::array{"f", "false", "n", "no", "off", "0"}, is)) return false;
  refuse(cause::bad_text, "the text is not a valid BOOLEAN");
}

/// `\x` and hex, or else bytes as they are, but for `\\` and `\ooo`.
Bytes bytes_from_text(std::string_view text) {
  Bytes bytes;
  if (text.starts_with("\\x")) {
    try {
      boost::algorithm::unhex(text.substr(2), std::back_inserter(bytes.data));
    } catch (const boost::algorithm::hex_decode_error&) {
      refuse(cause::bad_text, "\\x must be followed by pairs of hex digits");
    }
    return bytes;
  }
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    length = text.starts_with("\\\\") ? 2 : text.starts_with('\\') ? 4 : 1;
    if (length < 4) {
      bytes.data += text[0];
    } else if (text.find_first_not_of("01234567", 1) >= 4 && text.size() >= 4 && text[1] <= '3') {
      bytes.data += static_cast<char>(std::stoi(std::string(text.substr(1, 3)), nullptr, 8));
    } else {
      refuse(cause::bad_text, "a backslash must be followed by another, or by three octal digits");
    }
  }
  return bytes;
}

/// JDBC adds its own zone to dates and timestamps, and counts on PostgreSQL to pass over it.
std::string_view without_zone(std::string_view time) {
  constexpr std::size_t date_length = 10;
  const std::size_t sign = time.find_first_of("+-", date_length);
  if (sign == std::string_view::npos ||
      time.find_first_not_of("0123456789:", sign + 1) != std::string_view::npos)
    return time;
  return time.substr(0, time[sign - 1] == ' ' ? sign - 1 : sign);
}

Value from_text(std::string_view text, std::uint32_t type) {
  if (type == oid::boolean) return boolean_from_text(text);
  if (type == oid::bytea) return bytes_from_text(text);
  if (type == oid::date || type == oid::timestamp) text = without_zone(text);
  Result<Value> value =
      type == oid::numeric ? parse_numeric(text) : Value::parse(text, type_of_oid(type));
  if (!value.ok() && value.error().code == ErrorCode::type_mismatch)
    throw Fault(cause::bad_text, value.error().message);
  return std::move(value).value();
}

template <typename Time>
Time after_epoch(typename Time::duration offset) {
  constexpr Date first = std::chrono::year{1} / 1 / 1;
  constexpr Date end = std::chrono::year{10000} / 1 / 1;
  if (offset < first - postgres_epoch || offset >= end - postgres_epoch)
    refuse(ErrorCode::out_of_range, "the time is not within the years 1 to 9999");
  return postgres_epoch + offset;
}

Value from_binary(WireReader& reader, std::uint32_t type) {
  switch (type) {
    case oid::boolean:
      return reader.number<std::uint8_t>() != 0;
    case oid::int2:
      return reader.number<std::int16_t>();
    case oid::int4:
      return reader.number<std::int32_t>();
    case oid::int8:
      return reader.number<std::int64_t>();
    case oid::float4:
      return static_cast<double>(std::bit_cast<float>(reader.number<std::uint32_t>()));
    case oid::float8:
      return std::bit_cast<double>(reader.number<std::uint64_t>());
    case oid::numeric:
      return read_numeric(reader);
    case oid::date:
      return after_epoch<Date>(Date::duration(reader.number<std::int32_t>()));
    default:
      return after_epoch<Timestamp>(Timestamp::duration(reader.number<std::int64_t>()));
  }
}

}  // namespace

WireType wire_type(Type type) {
  const auto* known = std::ranges::find(known_types, type.kind,
                                        [](const KnownType& each) { return each.ours.kind; });
  if (known == known_types.end()) return {oid::text, -1};
  // PostgreSQL's modifiers count the four bytes of a value's header.
  constexpr std::int64_t header = 4;
  WireType wire = known->theirs;
  if (type.length > 0) wire.modifier = type.length + header;
  if (type.precision > 0) wire.modifier = (type.precision << 16 | type.scale) + header;
  return wire;
}

Type type_of_oid(std::uint32_t type) {
  if (type == 0 || type == oid::unknown) return {};
  for (const KnownType& known : known_types) {
    if (known.theirs.oid == type) return known.ours;
  }
  refuse(ErrorCode::unsupported, "values of PostgreSQL's type with OID {} are not supported", type);
}

std::string encode_value(const Value& value, Type type, Format format) {
  return format == Format::text ? text_form(value) : binary_form(value, type);
}

Value decode_value(std::string_view bytes, std::uint32_t type, Format format) {
  const Type::Kind kind = type_of_oid(type).kind;
  if (kind == Type::Kind::null || kind == Type::Kind::varchar) return bytes;
  if (format == Format::text) return from_text(bytes, type);
  if (kind == Type::Kind::varbinary) return Bytes{std::string(bytes)};
  WireReader reader(bytes, cause::bad_binary);
  Value value = from_binary(reader, type);
  reader.finish();
  return value;
}

}  // namespace regiondb::server

#include "engine/codec/bytes.h"

#include <boost/endian/conversion.hpp>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>

#include "engine/codec/stored_value.h"
#include "engine/codec/varint.h"
#include "engine/failure.h"
#include "engine/value/convert.h"

namespace regiondb::engine {
namespace {

// A number's first byte is the number itself, or the top of a two-byte one, or a count of bytes.
constexpr std::uint64_t first_counted_tag = 249;
constexpr std::uint64_t first_counted_number =
    first_two_byte_tag + (first_counted_tag - first_two_byte_tag) * 256;
constexpr std::size_t least_counted_bytes = 2;

std::size_t counted_bytes(std::uint64_t number) { return (std::bit_width(number) + 7) / 8; }

}  // namespace

void fail_damaged(std::string_view what) { fail(ErrorCode::corruption, "damaged data: {}", what); }

void put_number(std::string& out, std::uint64_t number) {
  if (number < first_two_byte_tag) {
    out.push_back(static_cast<char>(number));
  } else if (number < first_counted_number) {
    put_fixed(out, (first_two_byte_tag << 8) + number - first_two_byte_tag, 2);
  } else {
    const std::size_t width = counted_bytes(number);
    out.push_back(static_cast<char>(first_counted_tag + width - least_counted_bytes));
    put_fixed(out, number, width);
  }
}

std::uint64_t take_number(std::string_view& in) {
  const std::uint64_t tag = take_byte(in);
  if (tag < first_two_byte_tag) return tag;
  if (tag < first_counted_tag) {
    return first_two_byte_tag + (tag - first_two_byte_tag) * 256 + take_byte(in);
  }
  const std::size_t width = tag - first_counted_tag + least_counted_bytes;
  const std::uint64_t number = take_fixed(in, width);
  if (number < first_counted_number || counted_bytes(number) != width) {
    fail_damaged("a number is not in its shortest form");
  }
  return number;
}

void put_escaped(std::string& out, std::string_view bytes) {
  if (bytes.find('\0') == std::string_view::npos && bytes.find('\1') == std::string_view::npos) {
    out.append(bytes);
  } else {
    for (const char byte : bytes) {
      const bool escaped = byte == '\0' || byte == '\1';
      if (escaped) out.push_back('\1');
      out.push_back(escaped ? static_cast<char>(byte + 1) : byte);
    }
  }
  out.push_back('\0');
}

void unescape(std::string& bytes) {
  std::size_t kept = bytes.find('\1');
  if (kept == std::string::npos) return;
  for (std::string_view rest = std::string_view(bytes).substr(kept); !rest.empty();) {
    int byte = take_byte(rest);
    if (byte == 1) {
      byte = take_byte(rest) - 1;
      if (byte != 0 && byte != 1) fail_damaged("a text has an unknown escape");
    }
    bytes[kept++] = static_cast<char>(byte);
  }
  bytes.resize(kept);
}

std::string take_escaped(std::string_view& in) {
  std::string bytes(take_bytes(in, in.find('\0')));
  in.remove_prefix(1);
  unescape(bytes);
  return bytes;
}

void put_type(std::string& out, Type type) {
  out.push_back(static_cast<char>(type.kind));
  if (type.kind == Type::Kind::decimal) {
    out.push_back(static_cast<char>(type.precision));
    out.push_back(static_cast<char>(type.scale));
  } else if (type.kind == Type::Kind::varchar || type.kind == Type::Kind::varbinary) {
    put_number(out, type.length);
  }
}

Type take_type(std::string_view& in) {
  Type type{static_cast<Type::Kind>(take_byte(in))};
  bool valid = type.kind <= Type::Kind::varbinary;
  if (type.kind == Type::Kind::decimal) {
    type.precision = take_byte(in);
    type.scale = take_byte(in);
    valid =
        type.precision >= 1 && type.precision <= max_decimal_digits && type.scale <= type.precision;
  } else if (type.kind == Type::Kind::varchar || type.kind == Type::Kind::varbinary) {
    const std::uint64_t length = take_number(in);
    type.length = static_cast<std::uint32_t>(length);
    valid = type.length == length;
  }
  if (!valid) fail_damaged("a type is unknown");
  return type;
}

void put_value(std::string& out, const Value& value) {
  const Type type = type_of(value);
  put_type(out, type);
  switch (type.kind) {
    case Type::Kind::null:
      break;
    case Type::Kind::float64:
      put_fixed(out, std::bit_cast<std::uint64_t>(value.as<double>()));
      break;
    case Type::Kind::varchar:
    case Type::Kind::varbinary:
      put_string(out, stored_bytes(value));
      break;
    default:
      put_varint(out, zigzag(stored_integer(value, type)));
  }
}

Value take_value(std::string_view& in) {
  const Type type = take_type(in);
  Value value;
  switch (type.kind) {
    case Type::Kind::null:
      break;
    case Type::Kind::float64:
      value = std::bit_cast<double>(take_fixed(in));
      break;
    case Type::Kind::varchar:
    case Type::Kind::varbinary:
      load_bytes(take_string(in), type, value);
      break;
    default:
      load_integer(unzigzag(take_varint(in)), type, value);
  }
  if (type_of(value) != type) fail_damaged("a value is not of its type");
  return value;
}

KeyHead head_of(std::string_view key) {
  std::array<unsigned char, 16> padded{};
  const auto* bytes = reinterpret_cast<const unsigned char*>(key.data());
  if (key.size() < padded.size()) {
    std::ranges::copy(key, padded.begin());
    bytes = padded.data();
  }
  return {boost::endian::load_big_u64(bytes), boost::endian::load_big_u64(bytes + 8)};
}

std::string prefix_end(std::string_view prefix) {
  std::string end(prefix.substr(0, prefix.find_last_not_of('\xff') + 1));
  if (!end.empty()) end.back() = static_cast<char>(end.back() + 1);
  return end;
}

std::uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace regiondb::engine

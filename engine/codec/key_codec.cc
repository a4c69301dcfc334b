// A part is written ascending, and a descending one then has every byte inverted. That reverses the
// order only because no part is a prefix of another. docs/format.md has the bytes.

#include "engine/codec/key_codec.h"

#include <boost/endian/conversion.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "engine/codec/bytes.h"
#include "engine/codec/stored_value.h"

namespace regiondb::engine {
namespace {

constexpr std::uint8_t null_tag = 0x01;
constexpr std::uint8_t double_tag = 0x02;
constexpr std::uint8_t bytes_tag = 0x03;
// An integer's tag moves away from these two by one for each byte that follows it.
constexpr std::uint8_t minus_one_tag = 0x7f;
constexpr std::uint8_t zero_tag = 0x80;

constexpr std::uint64_t each_byte = 0x0101010101010101;
constexpr std::uint64_t double_sign_bit = std::uint64_t{1} << 63;
constexpr std::uint64_t only_nan_bits = 0x7ff8000000000000;

void invert_bytes(std::span<char> bytes) {
  for (char& byte : bytes) byte = static_cast<char>(~byte);
}

void put_ordered_integer(std::string& out, Int128 number) {
  const auto magnitude = static_cast<UInt128>(number < 0 ? ~number : number);
  const auto high = static_cast<std::uint64_t>(magnitude >> 64);
  const std::size_t bits =
      high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(magnitude));
  const std::size_t width = (bits + 7) / 8;
  std::array<unsigned char, 1 + sizeof(Int128)> bytes{};
  boost::endian::store_big_u64(&bytes[1], static_cast<std::uint64_t>(number >> 64));
  boost::endian::store_big_u64(&bytes[9], static_cast<std::uint64_t>(number));
  unsigned char& tag = bytes[sizeof(Int128) - width];
  tag = static_cast<unsigned char>(number < 0 ? minus_one_tag - width : zero_tag + width);
  out.append(reinterpret_cast<const char*>(&tag), 1 + width);
}

std::uint64_t ordered_double_bits(double number) {
  if (number == 0) return double_sign_bit;
  const auto bits = std::isnan(number) ? only_nan_bits : std::bit_cast<std::uint64_t>(number);
  return number < 0 ? ~bits : bits | double_sign_bit;
}

/// One part of a key, cut out but not decoded.
struct RawKeyPart {
  /// As it would be if ascending.
  std::uint8_t tag = 0;
  /// Exclusive-or with this makes a byte of the body ascending.
  std::uint8_t mask = 0;
  /// Without the tag, or a terminator.
  std::string_view body{};
};

[[gnu::always_inline]] inline RawKeyPart cut_key_part(std::string_view& in, KeyPart part) {
  const std::uint8_t mask = part.direction == Direction::descending ? 0xff : 0;
  const std::uint8_t tag = take_byte(in) ^ mask;
  if (tag == null_tag) return {tag, mask};
  switch (part.type.kind) {
    case Type::Kind::null:
      break;
    case Type::Kind::float64:
      if (tag == double_tag) return {tag, mask, take_bytes(in, sizeof(double))};
      break;
    case Type::Kind::varchar:
    case Type::Kind::varbinary:
      if (tag == bytes_tag) {
        const std::string_view body = take_bytes(in, in.find(static_cast<char>(mask)));
        in.remove_prefix(1);
        return {tag, mask, body};
      }
      break;
    default:
      const std::size_t width = tag >= zero_tag ? tag - zero_tag : minus_one_tag - tag;
      if (width <= sizeof(Int128)) return {tag, mask, take_bytes(in, width)};
  }
  fail_damaged("a key part has the wrong tag for its type");
}

Int128 ordered_integer_of(RawKeyPart raw) {
  // All ones if it is negative. Signs are often random, and a branch on them is slow.
  const int sign = (raw.tag - zero_tag) >> 8;
  const auto to_magnitude = static_cast<std::uint8_t>(raw.mask ^ sign);
  UInt128 magnitude = 0;
  std::string_view rest = raw.body;
  if (rest.size() >= 8) {
    const auto* const word = reinterpret_cast<const unsigned char*>(take_bytes(rest, 8).data());
    magnitude = boost::endian::load_big_u64(word) ^ (to_magnitude * each_byte);
  }
  for (const char byte : rest) {
    magnitude = magnitude << 8 | static_cast<std::uint8_t>(byte ^ to_magnitude);
  }
  const auto number = static_cast<Int128>(magnitude);
  if (number < 0 || raw.body.starts_with(static_cast<char>(to_magnitude))) {
    fail_damaged("a key has a malformed number");
  }
  return number ^ sign;
}

double ordered_double_of(RawKeyPart raw) {
  const std::uint64_t stored = take_fixed(raw.body);
  const std::uint64_t bits = raw.mask == 0 ? stored : ~stored;
  const auto number =
      std::bit_cast<double>(bits >= double_sign_bit ? bits ^ double_sign_bit : ~bits);
  if (ordered_double_bits(number) != bits) fail_damaged("a key has a malformed double");
  return number;
}

/// Most parts are plain integers. False, with nothing taken, unless this is a sound one.
bool take_plain_integer(std::string_view& in, KeyPart part, std::int64_t& number) {
  const bool is_plain =
      part.type.kind == Type::Kind::bigint || part.type.kind == Type::Kind::integer;
  if (!is_plain || in.empty()) return false;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(in.data());
  const std::uint64_t mask = part.direction == Direction::descending ? UINT64_MAX : 0;
  const std::int64_t from_zero = static_cast<std::uint8_t>(bytes[0] ^ mask) - zero_tag;
  // All ones if it is negative. Signs are often random, and a branch on them is slow.
  const std::uint64_t sign = from_zero >> 8;
  const std::size_t width = from_zero ^ sign;
  if (width > 8 || width >= in.size()) return false;

  std::uint64_t magnitude = 0;
  if (width == 8) {
    magnitude = boost::endian::load_big_u64(bytes + 1) ^ mask ^ sign;
  } else {
    for (std::size_t i = 1; i <= width; ++i) {
      magnitude = magnitude << 8 | static_cast<std::uint8_t>(bytes[i] ^ mask ^ sign);
    }
  }
  if (magnitude > INT64_MAX || (std::bit_width(magnitude) + 7) / 8 != width) return false;
  number = static_cast<std::int64_t>(magnitude ^ sign);
  in.remove_prefix(1 + width);
  return true;
}

[[gnu::noinline]] void take_any_part(std::string_view& in, KeyPart part, Value& into) {
  const RawKeyPart raw = cut_key_part(in, part);
  if (raw.tag == null_tag) {
    into.variant() = std::monostate{};
  } else if (raw.tag == bytes_tag) {
    std::string& bytes = load_bytes(raw.body, part.type, into);
    if (raw.mask != 0) invert_bytes(bytes);
    unescape(bytes);
  } else if (raw.tag == double_tag) {
    into.variant() = ordered_double_of(raw);
  } else {
    load_integer(ordered_integer_of(raw), part.type, into);
  }
}

}  // namespace

void put_key_part(std::string& out, const Value& value, KeyPart part) {
  const std::size_t start = out.size();
  if (value.is_null()) {
    out.push_back(null_tag);
  } else if (part.type.kind == Type::Kind::varchar || part.type.kind == Type::Kind::varbinary) {
    out.push_back(bytes_tag);
    put_escaped(out, stored_bytes(value));
  } else if (part.type.kind == Type::Kind::float64) {
    out.push_back(double_tag);
    put_fixed(out, ordered_double_bits(value.as<double>()));
  } else {
    put_ordered_integer(out, stored_integer(value, part.type));
  }
  if (part.direction == Direction::descending) invert_bytes(std::span(out).subspan(start));
}

void take_key_part(std::string_view& in, KeyPart part, Value& into) {
  // A cursor reuses its row, so it nearly always holds a number already.
  auto* const number = std::get_if<std::int64_t>(&into.variant());
  if (number == nullptr || !take_plain_integer(in, part, *number)) take_any_part(in, part, into);
}

void skip_key_part(std::string_view& in, KeyPart part) { cut_key_part(in, part); }

}  // namespace regiondb::engine

// Functions of bytes and bits.

#include <algorithm>

#include "engine/functions/function.h"
#include "engine/names.h"
#include "engine/value/convert.h"
#include "engine/value/md5.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

/// Where the call's second argument points in its first, in fields of so many bits.
template <unsigned bits>
struct BitField {
  static constexpr unsigned mask = (1U << bits) - 1;
  std::size_t byte = 0;
  unsigned shift = 0;

  explicit BitField(const Call& call) {
    constexpr std::int64_t in_a_byte = 8 / bits;
    const std::int64_t offset = call.integer(1);
    if (offset < 0 || offset / in_a_byte >= std::ssize(call.text(0))) {
      fail(ErrorCode::out_of_range, "{} has no {} {}; the first is 0", describe(call[0]),
           bits == 1 ? "bit" : "byte", offset);
    }
    byte = offset / in_a_byte;
    shift = static_cast<unsigned>(offset % in_a_byte);
  }
};

template <unsigned bits>
Value get_field(const Call& call) {
  const BitField<bits> field(call);
  return unsigned{static_cast<std::uint8_t>(call.text(0)[field.byte])} >> field.shift & field.mask;
}

template <unsigned bits>
Value set_field(const Call& call) {
  const BitField<bits> field(call);
  std::string bytes(call.text(0));
  const unsigned others =
      static_cast<std::uint8_t>(bytes[field.byte]) & ~(field.mask << field.shift);
  const unsigned value = static_cast<unsigned>(call.integer(2)) & field.mask;
  bytes[field.byte] = static_cast<char>(others | value << field.shift);
  return Bytes{std::move(bytes)};
}

Value inverted_bits(const Call& call) {
  if (call[0].is<std::int64_t>()) return ~call.integer(0);
  std::string bytes(call.text(0));
  for (char& byte : bytes) byte = static_cast<char>(~byte);
  return Bytes{std::move(bytes)};
}

Value md5_of_argument(const Call& call) {
  return Bytes{md5(call[0].is<Bytes>() ? call[0].as<Bytes>().data : call[0].to_string())};
}

void require_encoding(std::string_view given, std::string_view known, std::string_view of) {
  if (!same_name(given, known)) {
    fail(ErrorCode::invalid_argument, "the encoding of {} is '{}', not {}", of, known,
         describe(given));
  }
}

void require_base62(const Value& name) {
  require_encoding(name.as<std::string>(), "BASE62", "an integer");
}

void require_hex(const Value& name) { require_encoding(name.as<std::string>(), "HEX", "bytes"); }

Value encoded_integer(const Call& call) {
  require_base62(call[1]);
  constexpr std::string_view digits =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::string text;
  for (std::int64_t rest = call.integer(0); rest != 0 || text.empty(); rest /= 62) {
    text += digits[std::abs(rest % 62)];
  }
  if (call.integer(0) < 0) text += '-';
  std::ranges::reverse(text);
  return text;
}

Value encoded_bytes(const Call& call) {
  require_hex(call[1]);
  return to_hex(call.text(0));
}

Value decoded_bytes(const Call& call) {
  require_hex(call[1]);
  return Bytes{from_hex(call.text(0))};
}

}  // namespace

Functions binary_functions() {
  const Parameter some_bits{a_binary.kinds | an_integer.kinds, "a VARBINARY or an integer"};
  return {
      {"OCTET_LENGTH",
       {a_string},
       gives_bigint,
       [](const Call& call) -> Value { return call.text(0).size(); }},
      {"GET_BIT", {a_binary, an_integer}, gives_bigint, get_field<1>},
      {"GET_BYTE", {a_binary, an_integer}, gives_bigint, get_field<8>},
      {"SET_BIT", {a_binary, an_integer, an_integer}, gives_same, set_field<1>},
      {"SET_BYTE", {a_binary, an_integer, an_integer}, gives_same, set_field<8>},
      {"INVERT", {some_bits}, gives_same, inverted_bits},
      {"MD5", {a_value}, [](Node&) { return Type::varbinary(16); }, md5_of_argument},
      {"ENCODE", {an_integer, a_text}, gives_text, encoded_integer},
      {"ENCODE", {a_binary, a_text.checked_by(require_hex)}, gives_text, encoded_bytes},
      {"DECODE", {a_text, a_text.checked_by(require_hex)}, gives_binary, decoded_bytes},
  };
}

}  // namespace regiondb::engine

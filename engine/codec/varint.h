#pragma once

// Numbers of up to 128 bits where order does not matter: seven bits a byte, the lowest first, and
// the top bit set on all bytes but the last.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/codec/bytes.h"
#include "engine/value/decimal.h"

namespace regiondb::engine {

inline void put_varint(std::string& out, UInt128 number) {
  if (number < 0x80) return out.push_back(static_cast<char>(number));
  std::array<char, 128 / 7 + 1> bytes;
  std::size_t count = 0;
  for (; number > UINT64_MAX; number >>= 7) bytes[count++] = static_cast<char>(number | 0x80);
  auto low = static_cast<std::uint64_t>(number);
  for (; low >= 0x80; low >>= 7) bytes[count++] = static_cast<char>(low | 0x80);
  bytes[count++] = static_cast<char>(low);
  out.append(bytes.data(), count);
}

/// The rest of one that starts with `byte`.
inline UInt128 take_long_varint(std::uint8_t byte, std::string_view& whole) {
  // A copy, which stays in registers.
  std::string_view in = whole;
  // Nearly all fit 63 bits, where shifts are cheaper.
  std::uint64_t low = byte & 0x7f;
  int shift = 7;
#pragma GCC unroll 8
  for (; byte >= 0x80 && shift < 63; shift += 7) {
    byte = take_byte(in);
    low |= std::uint64_t{byte & 0x7fU} << shift;
  }
  UInt128 number = low;
  for (; byte >= 0x80; shift += 7) {
    byte = take_byte(in);
    if (shift == 126 && byte > 3) fail_damaged("a number has more than 128 bits");
    number |= UInt128{byte & 0x7fU} << shift;
  }
  if (byte == 0) fail_damaged("a number is not in its shortest form");
  whole = in;
  return number;
}

[[gnu::always_inline]] inline UInt128 take_varint(std::string_view& in) {
  const std::uint8_t byte = take_byte(in);
  return byte < 0x80 ? byte : take_long_varint(byte, in);
}

/// 0, -1, 1, -2 become 0, 1, 2, 3, so that small negative numbers are short too.
constexpr UInt128 zigzag(Int128 number) {
  return (static_cast<UInt128>(number) << 1) ^ static_cast<UInt128>(number >> 127);
}
constexpr Int128 unzigzag(UInt128 number) {
  return static_cast<Int128>((number >> 1) ^ -(number & 1));
}

}  // namespace regiondb::engine

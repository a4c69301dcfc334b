#pragma once

// The building blocks of stored records. A `take_` function consumes the front of `in`, and fails
// with `corruption` on bytes that its `put_` twin could not have written.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "regiondb/value.h"

namespace regiondb::engine {

/// Fails with `corruption`, as "damaged data: WHAT".
[[noreturn]] void fail_damaged(std::string_view what);

[[gnu::always_inline]] inline std::string_view take_bytes(std::string_view& in,
                                                          std::uint64_t count) {
  if (count > in.size()) fail_damaged("a record ends too soon");
  const std::string_view bytes(in.data(), count);
  in.remove_prefix(count);
  return bytes;
}
[[gnu::always_inline]] inline std::uint8_t take_byte(std::string_view& in) {
  return static_cast<std::uint8_t>(take_bytes(in, 1).front());
}

/// The low `width` bytes of a number, at most eight, the most significant first.
inline void put_fixed(std::string& out, std::uint64_t number, std::size_t width = 8) {
  while (width > 0) out.push_back(static_cast<char>(number >> (8 * --width)));
}
inline std::uint64_t take_fixed(std::string_view& in, std::size_t width = 8) {
  std::uint64_t number = 0;
  for (const char byte : take_bytes(in, width))
    number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

/// One byte below 240, at most nine. Byte order is number order, and none is a prefix of another.
void put_number(std::string& out, std::uint64_t number);
std::uint64_t take_number(std::string_view& in);
inline constexpr std::uint64_t first_two_byte_tag = 240;

/// A length, then the bytes. Sorts do little else, so the usual lengths take no call.
inline void put_string(std::string& out, std::string_view bytes) {
  const std::size_t size = bytes.size();
  size < first_two_byte_tag ? out.push_back(static_cast<char>(size)) : put_number(out, size);
  if (size > 0) out.append(bytes);
}
[[gnu::always_inline]] inline std::string_view take_string(std::string_view& in) {
  const bool is_short = !in.empty() && static_cast<std::uint8_t>(in.front()) < first_two_byte_tag;
  return take_bytes(in, is_short ? take_byte(in) : take_number(in));
}

/// Escaped and terminated: order is kept, and none is a prefix of another. The terminator is the
/// only 00 byte; 00 becomes 01 01, and 01 becomes 01 02.
void put_escaped(std::string& out, std::string_view bytes);
std::string take_escaped(std::string_view& in);
/// Undoes the escapes in place, in bytes without their terminator.
void unescape(std::string& bytes);

void put_type(std::string& out, Type type);
Type take_type(std::string_view& in);

/// Any value, with its type in front. Not order-preserving. A double keeps its every bit.
void put_value(std::string& out, const Value& value);
Value take_value(std::string_view& in);

/// A key's first sixteen bytes, padded with zeros. Where those of two keys differ, they are in the
/// keys' order, and quicker to compare.
using KeyHead = std::pair<std::uint64_t, std::uint64_t>;
KeyHead head_of(std::string_view key);

/// The smallest string above all that start with `prefix`; empty if there is none.
std::string prefix_end(std::string_view prefix);

/// XXH3, which is fixed for good: salts and HASH() are stored.
std::uint64_t hash_bytes(std::string_view bytes);

}  // namespace regiondb::engine

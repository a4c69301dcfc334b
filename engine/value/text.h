#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::engine {

constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr char ascii_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }
constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }

/// Of a VARCHAR or VARBINARY.
inline std::string_view contents_of(const Value& value) {
  return value.is<Bytes>() ? value.as<Bytes>().data : value.as<std::string>();
}

bool is_all_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// In code points, as are `first` (from 0) and `count`.
std::size_t character_count(std::string_view text);
std::string_view characters(std::string_view text, std::size_t first, std::size_t count);

/// ICU's root-locale mappings.
std::string to_upper(std::string_view text);
std::string to_lower(std::string_view text);
std::string fold_case(std::string_view text);
/// Such as "72.1". An index whose entries depend on ICU records it.
std::string icu_version();

/// Lower case. `from_hex` takes either case, and fails with `invalid_argument`.
std::string to_hex(std::string_view bytes);
std::string from_hex(std::string_view hex);

}  // namespace regiondb::engine

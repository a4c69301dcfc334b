#include "engine/value/text.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/utf8.h>
#include <unicode/uversion.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>

#include "engine/failure.h"
#include "engine/value/convert.h"

namespace regiondb::engine {
namespace {

bool starts_character(char byte) { return !U8_IS_TRAIL(byte); }

std::size_t bytes_of_characters(std::string_view text, std::size_t count) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && count-- == 0) return i;
  }
  return text.size();
}

template <auto map_ascii, typename MapUnicode>
std::string map_case(std::string_view text, MapUnicode map_unicode) {
  std::string mapped;
  if (is_all_ascii(text)) {
    mapped = text;
    for (char& letter : mapped) letter = map_ascii(letter);
    return mapped;
  }
  icu::StringByteSink<std::string> sink(&mapped);
  UErrorCode status = U_ZERO_ERROR;
  map_unicode(icu::StringPiece(text), sink, status);
  if (U_FAILURE(status)) {
    fail(ErrorCode::limit_exceeded, "cannot change the case of a text: {}", u_errorName(status));
  }
  return mapped;
}

}  // namespace

bool is_all_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  for (; text.size() >= sizeof seen; text.remove_prefix(sizeof seen)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    seen |= word;
  }
  for (const char byte : text) seen |= static_cast<std::uint8_t>(byte);
  return (seen & 0x8080808080808080) == 0;
}

bool is_utf8(std::string_view text) {
  if (is_all_ascii(text)) return true;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const std::size_t size = text.size();
  for (std::size_t i = 0; i < size;) {
    UChar32 character = 0;
    U8_NEXT(bytes, i, size, character);  // NOLINT(bugprone-*): ICU's macro
    if (character < 0) return false;
  }
  return true;
}

std::size_t character_count(std::string_view text) {
  return is_all_ascii(text) ? text.size() : std::ranges::count_if(text, starts_character);
}

std::string_view characters(std::string_view text, std::size_t first, std::size_t count) {
  text.remove_prefix(bytes_of_characters(text, first));
  return text.substr(0, bytes_of_characters(text, count));
}

std::string to_upper(std::string_view text) {
  return map_case<ascii_upper>(text, [](auto source, auto& sink, auto& status) {
    icu::CaseMap::utf8ToUpper("", 0, source, sink, nullptr, status);
  });
}

std::string to_lower(std::string_view text) {
  return map_case<ascii_lower>(text, [](auto source, auto& sink, auto& status) {
    icu::CaseMap::utf8ToLower("", 0, source, sink, nullptr, status);
  });
}

std::string fold_case(std::string_view text) {
  return map_case<ascii_lower>(text, [](auto source, auto& sink, auto& status) {
    icu::CaseMap::utf8Fold(0, source, sink, nullptr, status);
  });
}

std::string icu_version() {
  std::array<std::uint8_t, U_MAX_VERSION_LENGTH> version{};
  u_getVersion(version.data());
  return fmt::format("{}.{}", version[0], version[1]);
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const char byte : bytes) {
    hex.push_back(digits[(byte >> 4) & 15]);
    hex.push_back(digits[byte & 15]);
  }
  return hex;
}

std::string from_hex(std::string_view hex) {
  if (hex.size() % 2 != 0) {
    fail(ErrorCode::invalid_argument, "{} is not hex: it has an odd length", describe(hex));
  }
  std::string bytes(hex.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char* const pair = &hex[2 * i];
    std::uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) {
      fail(ErrorCode::invalid_argument, "{} is not hex", describe(hex));
    }
    bytes[i] = static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace regiondb::engine

#include "cli/output/text.h"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

namespace regiondb::cli {
namespace {

/// Moves `at` past one code point, which is negative if the bytes are not UTF-8.
UChar32 next_code_point(std::string_view text, std::size_t& at) {
  UChar32 code_point = 0;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // Within ICU's macro.
  U8_NEXT(text, at, text.size(), code_point);  // NOLINT(bugprone-inc-dec-in-conditions)
#pragma GCC diagnostic pop
  return code_point;
}

bool commands_terminal(UChar32 code_point) {
  return u_iscntrl(code_point) != 0 && (u_charType(code_point) != U_FORMAT_CHAR ||
                                        u_hasBinaryProperty(code_point, UCHAR_BIDI_CONTROL) != 0);
}

std::size_t width_of(UChar32 code_point) {
  if (code_point < 0x300) return 1;
  if ((U_GET_GC_MASK(code_point) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int jamo = u_getIntPropertyValue(code_point, UCHAR_HANGUL_SYLLABLE_TYPE);
  if (jamo == U_HST_VOWEL_JAMO || jamo == U_HST_TRAILING_JAMO) return 0;
  const int width = u_getIntPropertyValue(code_point, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const UChar32 code_point = next_code_point(text, at);
    const std::string_view bytes = text.substr(start, at - start);
    if (code_point >= 0 && !commands_terminal(code_point)) {
      shown += bytes;
    } else if (const auto named = std::string_view("\n\r\t").find(bytes); named < 3) {
      shown += {'\\', "nrt"[named]};
    } else if (code_point >= 0x80) {
      shown += fmt::format("\\u{:04x}", code_point);
    } else {
      for (const char byte : bytes) shown += fmt::format("\\x{:02x}", std::uint8_t(byte));
    }
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size();) width += width_of(next_code_point(text, at));
  return width;
}

std::string excerpt(std::string_view text) {
  const std::string_view shown = first_characters(text, 60);
  return fmt::format("'{}{}'", printable(shown), shown.size() < text.size() ? "..." : "");
}

bool is_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (next_code_point(text, at) < 0) return false;
  }
  return true;
}

bool starts_as_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string repaired_utf8(std::string_view text) {
  std::string repaired;
  return icu::UnicodeString::fromUTF8(text).toUTF8String(repaired);
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t at = 0;
  for (; count > 0 && at < text.size(); --count) next_code_point(text, at);
  return text.substr(0, at);
}

std::string fold_case(std::string_view text) {
  std::string folded;
  return icu::UnicodeString::fromUTF8(text).foldCase().toUTF8String(folded);
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace regiondb::cli

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace regiondb::cli {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// The text with whatever could command a terminal spelled out, as `\n`, `\x1b` or `\u202e`.
/// So are bytes that are not UTF-8.
std::string printable(std::string_view text);
/// The columns of a terminal that printable text fills.
std::size_t display_width(std::string_view text);

/// In single quotes, and cut short if long: for a message.
std::string excerpt(std::string_view text);

bool is_utf8(std::string_view text);
bool starts_as_utf16(std::string_view bytes);
/// With U+FFFD for each byte sequence that is not UTF-8.
std::string repaired_utf8(std::string_view text);
/// The first `count` code points.
std::string_view first_characters(std::string_view text, std::size_t count);
/// For matching without regard to case.
std::string fold_case(std::string_view text);
/// Without spaces and tabs at its ends.
std::string_view trimmed(std::string_view text);

}  // namespace regiondb::cli

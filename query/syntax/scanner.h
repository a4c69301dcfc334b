#pragma once

#include <cstdint>
#include <string_view>

namespace regiondb::query {

enum class Lexeme : std::uint8_t {
  end,
  blank,  ///< Spaces or a comment.
  hint,
  word,
  quoted_name,
  number,
  bad_number,
  text,
  bytes,
  parameter,     ///< `?` or `$1`.
  unterminated,  ///< The start of a quotation or comment that never ends.
  symbol,        ///< An operator, or any other one byte.
};

/// Takes the first lexeme off `rest`, behind whose end there must be a NUL byte.
Lexeme take_lexeme(std::string_view& rest);

/// The n of `$n`. 0 for `?`, and for a number that no parameter can have.
std::uint16_t parameter_number(std::string_view lexeme);

}  // namespace regiondb::query

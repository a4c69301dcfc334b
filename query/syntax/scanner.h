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
  unterminated,  ///< The start of a quotation or comment that never ends.
  symbol,        ///< An operator, or any other one byte.
};

/// Takes the first lexeme off `rest`, behind whose end there must be a NUL byte.
Lexeme take_lexeme(std::string_view& rest);

}  // namespace regiondb::query

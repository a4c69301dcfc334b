#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "query/syntax/statement.h"

namespace regiondb::query {

/// Some text of a statement, and where it starts.
struct Span {
  std::string_view text{};
  Place place{};

  /// From the start of this to the end of `last`.
  [[nodiscard]] Span through(const Span& last) const {
    return {{text.data(), last.text.data() + last.text.size()}, place};
  }
  [[nodiscard]] Span end() const { return {text.substr(text.size()), place}; }
};

/// Moves `place` past one byte of UTF-8.
inline void advance(Place& place, char byte) {
  if (byte == '\n') {
    place = {place.line + 1, 1};
  } else if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80U) {
    ++place.column;
  }
}

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// A statement's tokens, by the grammar's numbers for them.
class Tokens {
 public:
  explicit Tokens(std::string_view sql);
  Tokens(const Tokens&) = delete;
  Tokens& operator=(const Tokens&) = delete;
  ~Tokens() = default;

  int next(Span& span);
  /// Fails at the last token, saying what is wrong with it as well as can be told.
  [[noreturn]] void refuse(const std::vector<int>& expected) const;

 private:
  /// WITH, USING and ILIKE are plain words wherever they could be names.
  int in_context(int token);

  std::string sql_;
  std::string_view rest_;
  Place place_{1, 1};
  std::size_t terms_ = 0;
  /// An UPDATE or a DELETE has begun.
  bool changes_rows_ = false;
  bool has_join_ = false;
  Span last_;
  int last_token_ = 0;
  Span before_last_;
  int token_before_last_ = 0;
};

/// The grammar's keywords, in upper case.
std::vector<std::string_view> grammar_keywords();

}  // namespace regiondb::query

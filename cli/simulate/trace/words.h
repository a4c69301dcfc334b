#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::cli::simulate {

/// A piece of a statement. Enough is known of SQL to tell values from the rest.
struct Word {
  enum class Kind : std::uint8_t { name, quoted_name, value, symbol, comment };

  Kind kind = Kind::symbol;
  /// It points into the statement.
  std::string_view text{};

  /// `keyword` is in capitals.
  [[nodiscard]] bool is(std::string_view keyword) const;
  /// Case-folded, and without its quotes.
  [[nodiscard]] std::string as_name() const;
};

using Words = std::vector<Word>;

/// All but the spaces.
Words words_of(std::string_view sql);
Words without_comments(Words words);

/// What statements have in common that differ only in their values, or in how many they list. A
/// long one is cut short.
std::string shape_of(const Words& words);

}  // namespace regiondb::cli::simulate

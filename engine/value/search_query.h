#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/value/words.h"

namespace regiondb::engine {

/// What a search asks of a row's words. By default it finds nothing.
struct SearchQuery {
  enum class Kind : std::uint8_t {
    word,
    phrase,  ///< Its operands are words, which must follow each other.
    all,
    any,
    negation,
  };

  /// With phrases, OR, NOT and brackets. It makes sense of whatever is typed, and fails only past a
  /// limit.
  static std::shared_ptr<const SearchQuery> parse(std::string_view text);
  /// Without operators it is each word of `text`, whatever stands between them.
  static std::shared_ptr<const SearchQuery> of(std::string_view text, bool has_operators);

  [[nodiscard]] bool finds_nothing() const { return kind == Kind::any && operands.empty(); }
  /// Whether each row that it finds has one of its words, so that an index can lead to them all.
  [[nodiscard]] bool requires_word() const;

  Kind kind = Kind::any;
  /// Of a word.
  SearchTerm term{};
  std::vector<SearchQuery> operands{};
};

}  // namespace regiondb::engine

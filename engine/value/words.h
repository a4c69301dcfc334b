#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::engine {

/// Appends the words of `text`, by ICU's word breaks, case-folded. Spaces and punctuation are none.
void append_words(std::string_view text, std::vector<std::string>& words);

struct SearchTerm {
  std::string word;
  /// It was followed by `*`.
  bool is_prefix = false;

  [[nodiscard]] bool matches(std::string_view other) const {
    return is_prefix ? other.starts_with(word) : other == word;
  }
};

/// Breaks a query as `append_words` breaks a text.
std::vector<SearchTerm> search_terms(std::string_view query);
/// Whether there are terms, and each matches one of `words`.
bool has_all_terms(std::span<const std::string> words, std::span<const SearchTerm> terms);

}  // namespace regiondb::engine

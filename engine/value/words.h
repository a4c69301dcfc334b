#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::engine {

/// Search indexes record it, so it must change whenever a text comes to give other words.
inline constexpr std::string_view word_rules_version = "words-2";

/// Appends all that a term may equal to find `text`, some perhaps twice: its words, in a spelling
/// that hides case and form, and the parts of those that have punctuation inside.
void append_words(std::string_view text, std::vector<std::string>& words);

struct SearchTerm {
  std::string word;
  bool is_prefix = false;

  [[nodiscard]] bool matches(std::string_view other) const {
    return is_prefix ? other.starts_with(word) : other == word;
  }
};

/// The words of a query, spelled as by `append_words`, but only whole.
std::vector<SearchTerm> search_terms(std::string_view query);
/// Whether there are terms, and each matches one of `words`.
bool has_all_terms(std::span<const std::string> words, std::span<const SearchTerm> terms);

}  // namespace regiondb::engine

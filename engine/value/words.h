#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace regiondb::engine {

/// Search indexes record it, so it must change whenever a text comes to give other words.
inline constexpr std::string_view word_rules_version = "words-2";

/// The character at `offset`, which it moves on.
std::int32_t take_code_point(std::string_view text, std::size_t& offset);

/// Appends all that a term may equal to find `text`, some perhaps twice: its words, in a spelling
/// that hides case and form, and the parts of those that have punctuation inside.
void append_words(std::string_view text, std::vector<std::string>& words);

/// A word or some of its parts. Places count parts, so `user_id` is as long as `user id`.
struct PlacedWord {
  std::string word;
  std::uint32_t start = 0;
  std::uint32_t end = 0;
};

/// One way to cut a text into words.
struct Reading {
  std::vector<PlacedWord> words;
  /// Where its last word ends.
  std::uint32_t length = 0;
};

/// What `append_words` gives, with their places. There are one or two.
std::vector<Reading> readings_of(std::string_view text);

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

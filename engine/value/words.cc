#include "engine/value/words.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "engine/failure.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

void check_word_status(UErrorCode status) {
  if (U_FAILURE(status)) {
    fail(ErrorCode::unsupported, "ICU cannot break text into words: {}", u_errorName(status));
  }
}

void replace_each(std::string& text, std::string_view from, std::string_view to) {
  std::string replaced;
  std::size_t done = 0;
  for (std::size_t found = 0; (found = text.find(from, done)) != std::string::npos;) {
    replaced.append(text, done, found - done).append(to);
    done = found + from.size();
  }
  if (done > 0) text = std::move(replaced.append(text, done));
}

std::string in_normal_form(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  // ICU sorts a letter's marks in quadratic time, so it gets no more at once than any script needs.
  constexpr std::size_t most_marks = 32;

  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normalizer = form(status);
  check_word_status(status);
  std::string normal;
  icu::StringByteSink<std::string> sink(&normal);
  while (!text.empty()) {
    std::size_t end = 0;
    for (std::size_t marks = 0; end < text.size() && marks < most_marks;) {
      marks = normalizer->hasBoundaryBefore(take_code_point(text, end)) ? 0 : marks + 1;
    }
    normalizer->normalizeUTF8(0, icu::StringPiece(text.substr(0, end)), sink, nullptr, status);
    text.remove_prefix(end);
  }
  check_word_status(status);
  return normal;
}

/// Composed, with one apostrophe for all that are typed as one, and a space for what only some
/// versions of ICU break at.
std::string with_plain_punctuation(std::string_view text) {
  constexpr std::u32string_view apostrophes =
      U"\u2019\u2018\u201b\u02bc\u02bb\u00b4\u2032\uff07\uff40";
  // Forms of the colon, comma and semicolon, a narrow space, a loose cedilla, and the signs that
  // span a number or an abbreviation in Arabic, Syriac and Kaithi.
  constexpr std::u32string_view separators =
      U"\uff1a\ufe55\ufe13\ufe10\ufe14\u202f\u00b8"
      U"\u0600\u0601\u0602\u0603\u0604\u0605\u06dd\u070f\u0890\u0891\u08e2\U000110bd\U000110cd";

  std::string plain;
  if (is_all_ascii(text)) {
    plain = text;
  } else {
    const std::string composed = in_normal_form(icu::Normalizer2::getNFCInstance, text);
    for (std::size_t start = 0, end = 0; start < composed.size(); start = end) {
      const auto character = static_cast<char32_t>(take_code_point(composed, end));
      if (apostrophes.find(character) != std::u32string_view::npos) {
        plain += '\'';
      } else if (separators.find(character) != std::u32string_view::npos) {
        plain += ' ';
      } else {
        plain.append(composed, start, end - start);
      }
    }
  }
  std::ranges::replace(plain, '`', '\'');
  std::ranges::replace(plain, ':', ' ');
  return plain;
}

/// Without case, ligatures, wide forms and invisible characters.
std::string folded_word(std::string_view word) {
  if (is_all_ascii(word)) return fold_case(word);
  std::string folded = in_normal_form(icu::Normalizer2::getNFKCCasefoldInstance, word);
  // Turkish pairs I with ı and İ with i, and other languages I with i.
  replace_each(folded, "i\u0307", "i");
  replace_each(folded, "\u0131", "i");
  return folded;
}

/// Calls `visit(word, rest)` with each word, folded, and the text that follows it.
template <typename Visit>
void for_each_word(std::string_view given, Visit visit) {
  // Opening a breaker costs far more than breaking a short text.
  thread_local icu::LocalUBreakIteratorPointer breaker;
  thread_local icu::LocalUTextPointer source;

  const std::string text = with_plain_punctuation(given);
  // An address is one word, though only ICU 72 takes its @ for a letter.
  std::string shown = text;
  std::ranges::replace(shown, '@', 'a');

  UErrorCode status = U_ZERO_ERROR;
  if (breaker.isNull()) breaker.adoptInstead(ubrk_open(UBRK_WORD, "", nullptr, 0, &status));
  source.adoptInstead(utext_openUTF8(source.orphan(), shown.data(), shown.size(), &status));
  if (U_SUCCESS(status)) ubrk_setUText(breaker.getAlias(), source.getAlias(), &status);
  check_word_status(status);

  std::int32_t start = 0;
  for (std::int32_t end = 0; (end = ubrk_next(breaker.getAlias())) != UBRK_DONE; start = end) {
    if (ubrk_getRuleStatus(breaker.getAlias()) < UBRK_WORD_NONE_LIMIT) continue;
    std::string word = folded_word(std::string_view(text).substr(start, end - start));
    word.erase(0, word.find_first_not_of('@'));
    if (!word.empty()) visit(std::move(word), std::string_view(text).substr(end));
  }
}

/// Letters and digits that stand between a word's punctuation.
struct WordPart {
  std::size_t start = 0;
  std::size_t end = 0;
  /// It goes on with a number that the part before it began, as in 3.14.
  bool is_inside_number = false;
};

void find_word_parts(std::string_view word, std::vector<WordPart>& parts) {
  parts.clear();
  bool after_digit = false;
  for (std::size_t start = 0, end = 0; start < word.size(); start = end) {
    const std::uint32_t category = U_GET_GC_MASK(take_code_point(word, end));
    if ((category & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) == 0) continue;
    const bool is_digit = category == U_GC_ND_MASK;
    if (parts.empty() || parts.back().end != start) {
      const bool after_point = after_digit && (word[start - 1] == '.' || word[start - 1] == ',');
      parts.push_back({start, end, after_point && is_digit});
    }
    parts.back().end = end;
    after_digit = is_digit;
  }
}

/// Calls `visit(first, end)` for each part, and each run of parts that cuts no number, such as
/// example.org of www.example.org.
template <typename Visit>
void for_each_run(std::span<const WordPart> parts, Visit visit) {
  // The number of runs is quadratic.
  constexpr std::size_t most_parts_with_runs = 8;

  for (std::uint32_t first = 0; first < parts.size(); ++first) {
    visit(first, first + 1);
    if (parts.size() > most_parts_with_runs || parts[first].is_inside_number) continue;
    for (std::uint32_t end = first + 2; end <= parts.size(); ++end) {
      if (end == parts.size() || !parts[end].is_inside_number) visit(first, end);
    }
  }
}

/// Calls `visit(word, start, end)` with each word's runs of parts, and then with the word.
template <typename Visit>
void for_each_placed_word(std::string_view text, Visit visit) {
  std::vector<WordPart> parts;
  std::uint32_t place = 0;
  for_each_word(text, [&](std::string word, std::string_view /*rest*/) {
    find_word_parts(word, parts);
    for_each_run(parts, [&](std::uint32_t first, std::uint32_t end) {
      const std::size_t start = parts[first].start;
      const std::size_t size = parts[end - 1].end - start;
      if (size < word.size()) visit(word.substr(start, size), place + first, place + end);
    });
    const std::uint32_t start = place;
    place += std::max(static_cast<std::uint32_t>(parts.size()), 1U);
    visit(std::move(word), start, place);
  });
}

/// A zero-width space, or a form such as ₂ or ™, may end a word or be inside it. So `visit` gets
/// such a text both ways.
template <typename Visit>
void for_each_spelling(std::string_view text, Visit visit) {
  visit(text);
  if (is_all_ascii(text)) return;
  std::string joined = in_normal_form(icu::Normalizer2::getNFKCInstance, text);
  replace_each(joined, "\u200b", "");
  if (joined != text) visit(joined);
}

}  // namespace

UChar32 take_code_point(std::string_view text, std::size_t& offset) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(bytes, offset, text.size(), character);  // NOLINT(bugprone-*): ICU's macro
  return character;
}

void append_words(std::string_view text, std::vector<std::string>& words) {
  for_each_spelling(text, [&](std::string_view spelling) {
    for_each_placed_word(spelling, [&](std::string word, std::uint32_t, std::uint32_t) {
      words.push_back(std::move(word));
    });
  });
}

std::vector<Reading> readings_of(std::string_view text) {
  std::vector<Reading> readings;
  for_each_spelling(text, [&](std::string_view spelling) {
    Reading& reading = readings.emplace_back();
    for_each_placed_word(spelling, [&](std::string word, std::uint32_t start, std::uint32_t end) {
      reading.words.push_back({std::move(word), start, end});
      reading.length = end;
    });
  });
  return readings;
}

std::vector<SearchTerm> search_terms(std::string_view query) {
  std::vector<SearchTerm> terms;
  for_each_word(query, [&](std::string word, std::string_view rest) {
    const bool is_prefix = rest.starts_with('*') || word.ends_with('@');
    terms.push_back({std::move(word), is_prefix});
  });
  return terms;
}

bool has_all_terms(std::span<const std::string> words, std::span<const SearchTerm> terms) {
  // Many terms against many words would be quadratic without a sort.
  constexpr std::size_t few_terms = 16;
  if (terms.size() <= few_terms) {
    return !terms.empty() && std::ranges::all_of(terms, [&](const SearchTerm& term) {
      return std::ranges::any_of(words, [&](const auto& word) { return term.matches(word); });
    });
  }
  std::vector<std::string_view> sorted(words.begin(), words.end());
  std::sort(sorted.begin(), sorted.end());
  return std::ranges::all_of(terms, [&](const SearchTerm& term) {
    const auto first = std::lower_bound(sorted.begin(), sorted.end(), term.word);
    return first != sorted.end() && term.matches(*first);
  });
}

}  // namespace regiondb::engine

#include "engine/value/words.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <algorithm>
#include <cstdint>

#include "engine/failure.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

/// Calls `visit(word, rest)` with each word and the text that follows it.
template <typename Visit>
void for_each_word(std::string_view text, Visit visit) {
  // Opening a breaker costs far more than breaking a short text.
  thread_local icu::LocalUBreakIteratorPointer breaker;
  thread_local icu::LocalUTextPointer source;

  UErrorCode status = U_ZERO_ERROR;
  if (breaker.isNull()) breaker.adoptInstead(ubrk_open(UBRK_WORD, "", nullptr, 0, &status));
  source.adoptInstead(utext_openUTF8(source.orphan(), text.data(), text.size(), &status));
  if (U_SUCCESS(status)) ubrk_setUText(breaker.getAlias(), source.getAlias(), &status);
  if (U_FAILURE(status)) {
    fail(ErrorCode::unsupported, "ICU cannot break text into words: {}", u_errorName(status));
  }

  std::int32_t start = 0;
  for (std::int32_t end = 0; (end = ubrk_next(breaker.getAlias())) != UBRK_DONE; start = end) {
    if (ubrk_getRuleStatus(breaker.getAlias()) >= UBRK_WORD_NONE_LIMIT) {
      visit(text.substr(start, end - start), text.substr(end));
    }
  }
}

}  // namespace

void append_words(std::string_view text, std::vector<std::string>& words) {
  for_each_word(text, [&](std::string_view word, std::string_view /*rest*/) {
    words.push_back(fold_case(word));
  });
}

std::vector<SearchTerm> search_terms(std::string_view query) {
  std::vector<SearchTerm> terms;
  for_each_word(query, [&](std::string_view word, std::string_view rest) {
    terms.push_back({fold_case(word), rest.starts_with('*')});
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

#include "engine/value/searched_row.h"

#include <algorithm>

namespace regiondb::engine {
namespace {

std::span<const PlacedWord> words_matching(const Reading& reading, const SearchTerm& term) {
  const auto first = std::ranges::lower_bound(reading.words, term.word, {}, &PlacedWord::word);
  return {first, std::partition_point(first, reading.words.end(),
                                      [&](const PlacedWord& x) { return term.matches(x.word); })};
}

/// At how many places the phrase starts. It is followed backwards from its last word.
std::size_t count_phrase(const Reading& reading, std::span<const SearchQuery> phrase) {
  std::vector<std::uint32_t> starts;
  for (auto word = phrase.rbegin(); word != phrase.rend(); ++word) {
    std::vector<std::uint32_t> earlier;
    for (const PlacedWord& found : words_matching(reading, word->term)) {
      if (word == phrase.rbegin() || std::ranges::binary_search(starts, found.end)) {
        earlier.push_back(found.start);
      }
    }
    if (earlier.empty()) return 0;
    starts = std::move(earlier);
    std::ranges::sort(starts);
  }
  return std::unique(starts.begin(), starts.end()) - starts.begin();
}

/// BM25's weight of a count, with its usual k1 of 1.2 and b of 0.75, among texts of 100 words.
double weight_of_count(std::size_t count, std::uint32_t text_length) {
  const auto times = static_cast<double>(count);
  return times / (times + 0.3 + 0.009 * text_length);
}

}  // namespace

SearchedRow::SearchedRow(std::span<const Value> texts) {
  for (const Value& text : texts) {
    if (text.is_null()) continue;
    for (Reading& reading : texts_.emplace_back(readings_of(text.as<std::string>()))) {
      std::ranges::sort(reading.words, {}, &PlacedWord::word);
    }
  }
}

std::optional<double> SearchedRow::score(const SearchQuery& query) const {
  using Kind = SearchQuery::Kind;
  if (query.kind == Kind::word) return score_of_phrase({&query, 1});
  if (query.kind == Kind::phrase) return score_of_phrase(query.operands);
  if (query.kind == Kind::negation) {
    return score(query.operands.front()) ? std::nullopt : std::optional(0.0);
  }
  std::optional<double> sum;
  for (const SearchQuery& operand : query.operands) {
    const std::optional<double> part = score(operand);
    if (!part && query.kind == Kind::all) return std::nullopt;
    if (part) sum = sum.value_or(0) + *part;
  }
  return sum;
}

std::optional<double> SearchedRow::score_of_phrase(std::span<const SearchQuery> words) const {
  double sum = 0;
  for (const std::vector<Reading>& readings : texts_) {
    std::size_t count = 0;
    for (const Reading& reading : readings) count = std::max(count, count_phrase(reading, words));
    sum += weight_of_count(count, readings.front().length);
  }
  return sum > 0 ? std::optional(sum * static_cast<double>(words.size())) : std::nullopt;
}

std::vector<std::string_view> SearchedRow::words_under(std::span<const SearchTerm> terms) const {
  std::vector<std::string_view> words;
  for (const std::vector<Reading>& readings : texts_) {
    for (const Reading& reading : readings) {
      for (const SearchTerm& term : terms) {
        for (const PlacedWord& found : words_matching(reading, term)) {
          if (words.empty() || words.back() != found.word) words.emplace_back(found.word);
        }
      }
    }
  }
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

}  // namespace regiondb::engine

#include "region/read/search.h"

#include <algorithm>
#include <functional>

#include "engine/value/searched_row.h"
#include "region/read/estimate.h"

namespace regiondb::region {
namespace {

using engine::SearchQuery;
using SoughtTerms = std::vector<engine::SearchTerm>;
/// Of the entries under some terms. It need count no further than its second argument.
using CountEntries = std::function<std::uint64_t(const SoughtTerms&, std::uint64_t)>;

/// Terms with few entries, one of which is in each row that the query finds. It must require a
/// word.
SoughtTerms rarest_terms(const SearchQuery& query, const CountEntries& count) {
  if (query.kind == SearchQuery::Kind::word) return {query.term};
  std::vector<SoughtTerms> choices;
  for (const SearchQuery& operand : query.operands) {
    if (operand.requires_word()) choices.push_back(rarest_terms(operand, count));
  }
  SoughtTerms sought;
  if (query.kind == SearchQuery::Kind::any || choices.size() == 1) {
    for (const SoughtTerms& terms : choices)
      sought.insert(sought.end(), terms.begin(), terms.end());
    return sought;
  }
  // Long words tend to be rare, and once one is known to be, the others are counted no further.
  std::ranges::stable_sort(choices, std::greater(),
                           [](const SoughtTerms& terms) { return terms.front().word.size(); });
  std::uint64_t fewest = UINT64_MAX;
  for (SoughtTerms& terms : choices) {
    const std::uint64_t entries = count(terms, std::min<std::uint64_t>(fewest, 256));
    if (entries >= fewest) continue;
    fewest = entries;
    sought.swap(terms);
    if (fewest <= 1) break;
  }
  return sought;
}

}  // namespace

Search::Search(const Storage& storage, Storage::Read read, const TableState& table,
               const Index& index, const Scan& scan)
    : layout_(index.layout.get()), query_(SearchQuery::of(scan.match, scan.match_has_operators)) {
  if (!query_->requires_word()) {
    engine::fail(ErrorCode::invalid_argument,
                 "search index {} cannot find rows by only the words that they lack",
                 layout_->name());
  }
  for (const Range& range : scan.ranges) {
    if (range.prefix.size() != layout_->tenant_parts() || range.min || range.max) {
      engine::fail(ErrorCode::invalid_argument,
                   "search index {} takes words to match, and no range but a tenant",
                   layout_->name());
    }
    tenants_.push_back(range.prefix);
  }
  if (tenants_.empty() && layout_->tenant_parts() == 0) tenants_.emplace_back();
  sought_ = rarest_terms(*query_, [&](const SoughtTerms& terms, std::uint64_t most) {
    return estimate_keys(storage, read, Lanes(table, &index, spans_of(terms)), most).keys;
  });
}

std::vector<index::Span> Search::spans_of(std::span<const engine::SearchTerm> terms) const {
  if (terms.empty()) return {};
  std::vector<Range> ranges;
  ranges.reserve(tenants_.size() * terms.size());
  for (const Key& tenant : tenants_) {
    for (const engine::SearchTerm& term : terms) {
      // No UTF-8 has the byte FF.
      ranges.push_back(
          {tenant, Bound{term.word}, Bound{term.is_prefix ? term.word + '\xff' : term.word}});
    }
  }
  return index::spans_of(ranges, layout_->parts());
}

std::string Search::word_of(std::string_view key) const {
  return layout_->decode_head(key, layout_->value_parts()).back().as<std::string>();
}

std::string Search::primary_key_of(std::string_view key) const {
  std::string buffer;
  return std::string(layout_->primary_key_of(key, buffer));
}

std::optional<bool> Search::earlier_verdict(std::string_view key) const {
  if (judged_.empty()) return std::nullopt;
  const auto row = judged_.find(primary_key_of(key));
  if (row == judged_.end()) return std::nullopt;
  return row->second == word_of(key);
}

bool Search::admits_entry(std::string_view key) const {
  if (tenants_.empty()) {
    const std::string word = word_of(key);
    if (std::ranges::none_of(sought_, [&](const auto& x) { return x.matches(word); })) return false;
  }
  return earlier_verdict(key).value_or(true);
}

bool Search::admits_row(std::string_view key, std::span<const Value> row) const {
  constexpr std::size_t few_words = 8;
  constexpr std::size_t most_judged_bytes = std::size_t{8} << 20;
  constexpr std::size_t map_node_bytes = 128;

  if (const std::optional<bool> verdict = earlier_verdict(key)) return *verdict;
  const engine::SearchedRow searched(layout_->texts_of(row));
  // Several of the row's words may be sought. The first one speaks for it.
  const std::vector<std::string_view> words = searched.words_under(sought_);
  const std::string_view admitted = !words.empty() && searched.score(*query_) ? words.front() : "";
  if (words.size() > few_words && judged_bytes_ < most_judged_bytes) {
    judged_.emplace(primary_key_of(key), admitted);
    judged_bytes_ += key.size() + admitted.size() + map_node_bytes;
  }
  return admitted == word_of(key);
}

}  // namespace regiondb::region

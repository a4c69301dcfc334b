#include "region/read/search.h"

#include <algorithm>

#include "region/read/estimate.h"

namespace regiondb::region {

Search::Search(const Storage& storage, Storage::Read read, const TableState& table,
               const Index& index, const Scan& scan)
    : layout_(index.layout.get()), terms_(engine::search_terms(scan.match)) {
  for (const Range& range : scan.ranges) {
    if (range.prefix.size() != layout_->tenant_parts() || range.min || range.max) {
      engine::fail(ErrorCode::invalid_argument,
                   "search index {} takes words to match, and no range but a tenant",
                   layout_->name());
    }
    tenants_.push_back(range.prefix);
  }
  if (tenants_.empty() && layout_->tenant_parts() == 0) tenants_.emplace_back();
  if (terms_.size() < 2) return;

  // Long words tend to be rare, and once one is known to be, the others are counted no further.
  std::ranges::stable_sort(terms_, std::greater(),
                           [](const auto& term) { return term.word.size(); });
  std::uint64_t fewest = UINT64_MAX;
  for (engine::SearchTerm& term : terms_) {
    const Lanes lanes(table, &index, spans_of(term));
    const std::uint64_t entries =
        estimate_keys(storage, read, lanes, std::min<std::uint64_t>(fewest, 256)).keys;
    if (entries >= fewest) continue;
    fewest = entries;
    std::swap(term, terms_.front());
    if (fewest <= 1) break;
  }
}

std::vector<index::Span> Search::spans() const {
  return terms_.empty() ? std::vector<index::Span>() : spans_of(terms_.front());
}

std::vector<index::Span> Search::spans_of(const engine::SearchTerm& term) const {
  std::vector<Range> ranges;
  ranges.reserve(tenants_.size());
  for (const Key& tenant : tenants_) {
    // No UTF-8 has the byte FF.
    ranges.push_back(
        {tenant, Bound{term.word}, Bound{term.is_prefix ? term.word + '\xff' : term.word}});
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
  return (!tenants_.empty() || terms_.front().matches(word_of(key))) &&
         earlier_verdict(key).value_or(true);
}

bool Search::admits_row(std::string_view key, std::span<const Value> row) const {
  constexpr std::ptrdiff_t few_words = 8;
  constexpr std::size_t most_judged_bytes = std::size_t{8} << 20;
  constexpr std::size_t map_node_bytes = 128;

  if (const std::optional<bool> verdict = earlier_verdict(key)) return *verdict;
  const std::vector<std::string> words = layout_->words_of(row);
  const engine::SearchTerm& sought = terms_.front();
  // A prefix may match several of the row's words. The first one speaks for it.
  const auto first = std::ranges::lower_bound(words, sought.word);
  const std::string admitted = engine::has_all_terms(words, terms_) ? *first : "";
  if (words.end() - first > few_words && sought.matches(first[few_words]) &&
      judged_bytes_ < most_judged_bytes) {
    judged_.emplace(primary_key_of(key), admitted);
    judged_bytes_ += key.size() + admitted.size() + map_node_bytes;
  }
  return admitted == word_of(key);
}

}  // namespace regiondb::region

#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/value/search_query.h"
#include "index/spans.h"
#include "region/catalog/state.h"

namespace regiondb::region {

/// A match on a search index. It reads the entries of the rarest term of each alternative, and
/// checks the rest on the rows, so that it needs little memory however common the terms are.
class Search {
 public:
  Search(const Storage& storage, Storage::Read read, const TableState& table, const Index& index,
         const Scan& scan);

  [[nodiscard]] std::vector<index::Span> spans() const { return spans_of(sought_); }
  [[nodiscard]] bool admits_entry(std::string_view key) const;
  /// Whether `admits_row` has anything to add.
  [[nodiscard]] bool needs_rows() const {
    return query_->kind != engine::SearchQuery::Kind::word || query_->term.is_prefix;
  }
  /// True for one entry of each matching row.
  [[nodiscard]] bool admits_row(std::string_view key, std::span<const Value> row) const;

 private:
  [[nodiscard]] std::vector<index::Span> spans_of(std::span<const engine::SearchTerm> terms) const;
  [[nodiscard]] std::string word_of(std::string_view key) const;
  [[nodiscard]] std::string primary_key_of(std::string_view key) const;
  [[nodiscard]] std::optional<bool> earlier_verdict(std::string_view key) const;

  const index::IndexLayout* layout_;
  /// What stands before the word in the entries to read; empty if that is any tenant.
  std::vector<Key> tenants_;
  std::shared_ptr<const engine::SearchQuery> query_;
  /// Each row that the query finds has one of these.
  std::vector<engine::SearchTerm> sought_;
  /// A row with many of those words would be read again for each. So it is noted here by its
  /// primary key, with the word whose entry is admitted, or else an empty one.
  mutable std::map<std::string, std::string> judged_;
  mutable std::size_t judged_bytes_ = 0;
};

}  // namespace regiondb::region

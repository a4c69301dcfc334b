#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/value/words.h"
#include "index/spans.h"
#include "region/catalog/state.h"

namespace regiondb::region {

/// A match on a search index. It reads the entries of the rarest term, and checks the other terms
/// on the rows, so that it needs little memory however common they are.
class Search {
 public:
  Search(const Storage& storage, Storage::Read read, const TableState& table, const Index& index,
         const Scan& scan);

  [[nodiscard]] std::vector<index::Span> spans() const;
  [[nodiscard]] bool admits_entry(std::string_view key) const;
  /// Whether `admits_row` has anything to add.
  [[nodiscard]] bool needs_rows() const { return terms_.size() != 1 || terms_.front().is_prefix; }
  /// True for one entry of each matching row.
  [[nodiscard]] bool admits_row(std::string_view key, std::span<const Value> row) const;

 private:
  [[nodiscard]] std::vector<index::Span> spans_of(const engine::SearchTerm& term) const;
  [[nodiscard]] std::string word_of(std::string_view key) const;
  [[nodiscard]] std::string primary_key_of(std::string_view key) const;
  [[nodiscard]] std::optional<bool> earlier_verdict(std::string_view key) const;

  const index::IndexLayout* layout_;
  /// What stands before the word in the entries to read; empty if that is any tenant.
  std::vector<Key> tenants_;
  /// The rarest first.
  std::vector<engine::SearchTerm> terms_;
  /// A row with many words under a prefix would be read again for each. So it is noted here by its
  /// primary key, with the word whose entry is admitted, or else an empty one.
  mutable std::map<std::string, std::string> judged_;
  mutable std::size_t judged_bytes_ = 0;
};

}  // namespace regiondb::region

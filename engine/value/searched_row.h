#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/value/search_query.h"
#include "regiondb/value.h"

namespace regiondb::engine {

/// The words of a row's texts, and where they stand.
class SearchedRow {
 public:
  /// Each is text or NULL.
  explicit SearchedRow(std::span<const Value> texts);

  /// Empty unless the query finds the row. It depends on no other row, so on no plan or tenant.
  [[nodiscard]] std::optional<double> score(const SearchQuery& query) const;
  /// Those that match any of `terms`, sorted, each once.
  [[nodiscard]] std::vector<std::string_view> words_under(std::span<const SearchTerm> terms) const;

 private:
  [[nodiscard]] std::optional<double> score_of_phrase(std::span<const SearchQuery> words) const;

  /// For each text, its readings, with their words sorted.
  std::vector<std::vector<Reading>> texts_;
};

}  // namespace regiondb::engine

#pragma once

// A unique index, local or global, is unique in the whole table. Keys with a NULL are exempt, and
// so are expired rows.

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "index/spans.h"
#include "region/catalog/catalog.h"
#include "region/read/workspace.h"

namespace regiondb::region {

/// Two entry keys with the same indexed values.
struct Duplicate {
  const index::IndexLayout& index;
  std::string_view first;
  std::string_view second;

  /// All entries that have these values.
  [[nodiscard]] index::Span span() const;
  [[nodiscard]] Error error() const;
};

/// Calls `found` for each entry in `span` that has the values of the one before it.
void for_each_duplicate(const Storage& storage, const View& view, const TableState& table,
                        const Index& index, index::Span span, const Job& job,
                        const std::function<void(const Duplicate&)>& found);

/// The values that a batch takes and gives up in unique indexes.
class UniqueClaims {
 public:
  /// One row's old entry, and its new one unless that has expired already.
  /// The table's state must outlive it.
  void add(const TableState& table, const Index& index, const index::Entries& before,
           const index::Entries& after);

  [[nodiscard]] bool empty() const { return by_index_.empty(); }
  void for_each_value_hash(
      const std::function<void(const TableState&, std::uint64_t)>& visit) const;
  [[nodiscard]] std::vector<std::uint64_t> value_hashes() const;
  /// With those values locked: checks the latest state of all regions, overlaid with the batch.
  /// A transaction checks its own view instead, and then depends on what it found.
  void check(const Storage& storage, const Vantage& vantage) const;

 private:
  struct Claims {
    const TableState* table = nullptr;
    /// Entry keys by their indexed values.
    std::map<std::string, std::string, std::less<>> taken;
    std::set<std::string, std::less<>> given_up;
  };
  std::map<const Index*, Claims> by_index_;
};

}  // namespace regiondb::region

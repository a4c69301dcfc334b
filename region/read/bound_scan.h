#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "region/read/lanes.h"
#include "region/read/search.h"

namespace regiondb::region {

/// Marks, by position, the columns that `options` asks for; empty for all.
std::vector<std::uint8_t> wanted_columns(const engine::TableLayout& table,
                                         const ReadOptions& options);

inline bool reads_history(const Scan& scan) { return scan.all_versions || scan.as_of; }

/// A Scan, checked against a table's state and turned into keys.
struct BoundScan {
  BoundScan(const Storage& storage, Storage::Read read, const TableState& table, const Scan& scan);

  /// Null for a scan of the rows.
  const Index* index = nullptr;
  std::optional<Search> search;
  /// Set if primary keys must be checked one by one.
  std::optional<std::vector<index::Span>> primary_keys;
  Lanes lanes;
};

ScanEstimate estimate_scan(const Storage& storage, Storage::Read read, const TableState& table,
                           const Scan& scan);

}  // namespace regiondb::region

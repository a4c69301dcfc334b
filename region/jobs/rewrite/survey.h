#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "region/catalog/catalog.h"
#include "region/read/range_walk.h"

namespace regiondb::region {

struct RowsSize {
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
};

/// Reads the rest of the walk's ranges.
RowsSize measure_rows(RangeWalk& row, const Job& job);

/// The rows of some regions, known by position, at one moment. Making it corrects their sizes. Hold
/// the table's turn.
class Survey {
 public:
  Survey(const Storage& storage, const Catalog& catalog, TableLocks& table,
         std::span<const std::size_t> positions, const Job& job);

  [[nodiscard]] RowsSize size(std::size_t position) const { return sizes_.at(position); }
  /// The places that cut a region into `pieces` of about equal bytes; at most one piece for each
  /// row.
  std::vector<std::string> points(std::size_t position, std::uint64_t pieces, const Job& job);

 private:
  RangeWalk& rows_of(std::size_t position);

  const Storage& storage_;
  View view_;
  const TableState* table_ = nullptr;
  std::optional<RangeWalk> row_;
  std::map<std::size_t, RowsSize> sizes_;
};

}  // namespace regiondb::region

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "region/catalog/catalog.h"

namespace regiondb::region {

struct RowsSize {
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
};

/// Reads all of `range`.
RowsSize measure_rows(const Storage& storage, const View& view, const KeyRange& range,
                      const Job& job);

/// One region's rows at one moment. Making it corrects the region's size. Hold the table's turn.
class Survey {
 public:
  Survey(const Storage& storage, const Catalog& catalog, TableLocks& table, std::size_t position,
         const Job& job);

  [[nodiscard]] RowsSize size() const { return size_; }
  /// The places that cut it into `pieces` of about equal bytes; at most one piece for each row.
  [[nodiscard]] std::vector<std::string> points(std::uint64_t pieces, const Job& job) const;

 private:
  const Storage& storage_;
  View view_;
  const TableState* table_ = nullptr;
  KeyRange range_;
  RowsSize size_;
};

}  // namespace regiondb::region

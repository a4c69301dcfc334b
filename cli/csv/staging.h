#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "regiondb/table.h"

namespace regiondb::cli {

/// A loader that refuses, row by row and before anything is stored, all that it can foresee.
class Staging {
 public:
  /// `columns` are spelled as in the table, and hold its key.
  Staging(Table table, const std::vector<std::string>& columns);

  /// Throws BadRow if the row is at fault.
  void add(std::span<const Value> values);
  LoadReport store(const JobOptions& job);

 private:
  void require_existing_row(std::span<const Value> values) const;

  Table table_;
  Loader loader_;
  std::vector<std::size_t> key_positions_;
  /// A column that a new row needs, and that is not among those given.
  std::optional<std::string> lacking_;
};

}  // namespace regiondb::cli

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/backend/backend.h"
#include "cli/files/sheet.h"

namespace regiondb::cli {

/// A loader that refuses, row by row and before anything is stored, all that it can foresee.
class Staging {
 public:
  /// Gives a record's values, or none if it is to be passed over. It may throw BadRow.
  using Convert = std::function<std::optional<std::vector<Value>>(const Record&)>;

  /// `columns` are those of the load. They are spelled as in the table, and hold its key.
  Staging(std::unique_ptr<Load> load, const TableSpec& table,
          const std::vector<std::string>& columns);

  /// `reject` hears of the rows at fault in the file's order, but not of their fields.
  void add_rows(const Sheet& sheet, const Convert& convert, const Sheet::Reject& reject);
  LoadReport store(const JobOptions& job);

 private:
  using Rows = std::vector<std::vector<Value>>;

  /// Why each row was refused, if it was.
  std::vector<Result<void>> add(Rows rows);
  std::vector<Result<void>> require_existing(const Rows& rows);

  std::unique_ptr<Load> load_;
  std::vector<std::size_t> key_positions_;
  /// A column that a new row needs, and that is not among those given.
  std::optional<std::string> lacking_;
};

}  // namespace regiondb::cli

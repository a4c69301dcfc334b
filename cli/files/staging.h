#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/backend/backend.h"
#include "cli/files/layout.h"

namespace regiondb::cli {

/// A loader that refuses, row by row and before anything is stored, all that it can foresee.
class Staging {
 public:
  /// Gives a record's values, or none if it is to be passed over. It may throw BadRow.
  using Convert = std::function<std::optional<GivenRow>(const Record&)>;
  /// Shows the table's row with this key, if it has one.
  using Fetch = std::function<void(const Key&, const std::function<void(const Row&)>&)>;

  /// `columns` are those of the load. They are spelled as in the table, and hold its key. `fetch`
  /// is needed for rows with absent fields.
  Staging(std::unique_ptr<Load> load, const TableSpec& table,
          const std::vector<std::string>& columns, Fetch fetch = {});

  /// `reject` hears of the rows at fault in the file's order, but not of their fields.
  void add_rows(const Sheet& sheet, const Convert& convert, const Sheet::Reject& reject);
  LoadReport store(const JobOptions& job);

 private:
  /// Why each row was refused, if it was.
  std::vector<Result<void>> add(std::vector<GivenRow> rows);
  std::vector<Result<bool>> find(const std::vector<GivenRow>& rows);
  /// A load sets all its columns in each row, so an absent field is given the value that it has.
  Result<void> complete(GivenRow& row, const Result<bool>& exists) const;
  [[nodiscard]] Key key_of(const GivenRow& row) const;

  std::unique_ptr<Load> load_;
  Fetch fetch_;
  std::vector<Column> columns_;
  std::vector<std::size_t> key_positions_;
  /// A column that a new row needs, and that is not among those given.
  std::optional<std::string> lacking_;
};

}  // namespace regiondb::cli

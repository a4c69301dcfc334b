#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cli/files/sheet.h"
#include "cli/files/values/evidence.h"
#include "regiondb/schema.h"

namespace regiondb::cli {

struct GivenRow {
  /// One for each column.
  std::vector<Value> values;
  /// The positions of those that the row does not mention. They hold their columns' defaults.
  std::vector<std::size_t> absent;
};

/// How a sheet's rows become a table's.
class Layout {
 public:
  /// Finds the sheet's names, and pairs them with the table's columns, less a hidden one.
  static Layout of_table(Sheet& sheet, const TableSpec& table, std::optional<std::size_t> hidden,
                         Conventions conventions, bool skip_unknown);
  /// Finds the names, and reads the whole sheet for the types of a new table. Rows that cannot be
  /// read go to `reject`.
  static Layout inferred(Sheet& sheet, std::span<const std::string> key, Conventions conventions,
                         const Sheet::Reject& reject);

  /// One for each of the sheet's names.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// Of an inferred layout; it may be empty.
  [[nodiscard]] const std::vector<KeyColumn>& key() const { return key_; }
  /// Which columns are skipped, and why columns that look typed are text.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// A program that quotes every field writes an empty row as `"",""`. That can be told from a row
  /// of empty strings if some column needs a value and takes no text.
  [[nodiscard]] bool is_empty(const Record& row) const;
  /// Throws BadRow.
  GivenRow read(const Record& row);

 private:
  Layout(const Sheet& sheet, Conventions conventions) : sheet_(&sheet), conventions_(conventions) {
    conventions_.delimiter = sheet.delimiter();
  }
  void add_column(Column column);
  /// Makes a key column text if its type would give two different fields one value.
  void keep_keys_apart(std::size_t column);
  Value read_value(const std::optional<std::string>& text, Form form, std::size_t column);
  const Evidence& evidence_of(std::size_t column);

  const Sheet* sheet_;
  Conventions conventions_;
  std::vector<Column> columns_;
  std::set<std::string> folded_names_;
  std::vector<KeyColumn> key_;
  std::vector<std::string> notes_;
  /// Empty until it is needed, as it takes a pass over the sheet.
  std::vector<Evidence> evidence_;
};

}  // namespace regiondb::cli

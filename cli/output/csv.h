#pragma once

#include <span>
#include <string>
#include <vector>

#include "regiondb/schema.h"

namespace regiondb::cli {

enum class CsvStyle : bool {
  exact,
  /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
  spreadsheet,
};

/// As a row of text, for a header.
std::vector<Value> column_names(std::span<const Column> columns);

/// One row, with its line end. NULL is an empty field, and the empty string is `""`.
std::string csv_row(std::span<const Value> values, CsvStyle style = CsvStyle::exact);

}  // namespace regiondb::cli

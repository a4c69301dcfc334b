#pragma once

#include <span>
#include <string>

#include "regiondb/value.h"

namespace regiondb::cli {

enum class CsvStyle : bool {
  exact,
  /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
  spreadsheet,
};

/// One row, with its line end. NULL is an empty field, and the empty string is `""`.
std::string csv_row(std::span<const Value> values, CsvStyle style = CsvStyle::exact);

}  // namespace regiondb::cli

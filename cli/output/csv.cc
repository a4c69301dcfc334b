#include "cli/output/csv.h"

#include <csv.h>

#include <algorithm>

#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

/// Anything that `import` could take for a separator, padding, or damage.
bool needs_quotes(std::string_view text) {
  const auto special = [](char byte) {
    return static_cast<unsigned char>(byte) < ' ' || byte == '"' || byte == ',' || byte == ';' ||
           byte == '|';
  };
  return text.empty() || text.front() == ' ' || text.back() == ' ' ||
         text.starts_with(byte_order_mark) || std::ranges::any_of(text, special);
}

bool could_be_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return std::ranges::any_of(std::initializer_list<std::string_view>{"=", "+", "-", "@", "\t", "\r",
                                                                     "\n", "＝", "＋", "－", "＠"},
                             [&](std::string_view start) { return text.starts_with(start); });
}

void append_field(std::string& row, std::string_view text) {
  if (!needs_quotes(text)) {
    row += text;
    return;
  }
  const std::size_t start = row.size();
  const std::size_t room = 2 * text.size() + 2;
  row.resize(start + room);
  row.resize(start + csv_write(&row[start], room, text.data(), text.size()));
}

}  // namespace

std::vector<Value> column_names(std::span<const Column> columns) {
  std::vector<Value> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.emplace_back(column.name);
  return names;
}

std::string csv_row(std::span<const Value> values, CsvStyle style) {
  std::string row;
  for (const Value& value : values) {
    if (&value != values.data()) row += ',';
    if (value.is_null()) continue;
    const std::string text = value.to_string();
    const bool guard =
        style == CsvStyle::spreadsheet && value.is<std::string>() && could_be_formula(text);
    append_field(row, guard ? "'" + text : text);
  }
  return row + '\n';
}

}  // namespace regiondb::cli

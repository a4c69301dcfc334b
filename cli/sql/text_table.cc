#include "cli/sql/text_table.h"

#include <algorithm>

#include "cli/output/console.h"
#include "cli/output/text.h"

namespace regiondb::cli {
namespace {

constexpr std::size_t max_page_bytes = std::size_t{4} << 20;
/// A wider cell sticks out, so that one huge value does not pad every other row.
constexpr std::size_t max_column_width = 500;

}  // namespace

TextTable::TextTable(std::span<const Column> columns) : widths_(columns.size()) {
  for (const Column& column : columns) {
    const Type::Kind kind = column.type.kind;
    heading_.push_back(printable(column.name));
    right_aligned_.push_back(kind == Type::Kind::integer || kind == Type::Kind::bigint ||
                             kind == Type::Kind::float64 || kind == Type::Kind::decimal);
  }
  measure(heading_);
}

void TextTable::add(std::span<const Value> values) {
  Cells& cells = page_.emplace_back();
  for (const Value& value : values) {
    cells.push_back(printable(value.to_string()));
    page_bytes_ += sizeof(std::string) + cells.back().size();
  }
  measure(cells);
  ++rows_;
  if (page_bytes_ >= max_page_bytes) print_page();
}

void TextTable::finish() {
  print_page();
  print("(" + counted(rows_, "row") + ")\n");
}

void TextTable::measure(const Cells& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t width = std::min(display_width(cells[i]), max_column_width);
    heading_due_ = heading_due_ || width > widths_[i];
    widths_[i] = std::max(widths_[i], width);
  }
}

void TextTable::print_page() {
  if (std::exchange(heading_due_, false)) {
    print_cells(heading_);
    std::string rule;
    for (const std::size_t& width : widths_) {
      rule.append(&width == widths_.data() ? "" : "-+-").append(width, '-');
    }
    print(rule + '\n');
  }
  for (const Cells& cells : page_) print_cells(cells);
  page_.clear();
  page_bytes_ = 0;
}

void TextTable::print_cells(const Cells& cells) const {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t padding = widths_[i] - std::min(widths_[i], display_width(cells[i]));
    if (i > 0) line += " | ";
    if (right_aligned_[i]) line.append(padding, ' ');
    line += cells[i];
    if (!right_aligned_[i] && i + 1 < cells.size()) line.append(padding, ' ');
  }
  print(line + '\n');
}

}  // namespace regiondb::cli

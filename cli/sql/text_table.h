#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "regiondb/schema.h"

namespace regiondb::cli {

/// Prints rows in aligned columns. It measures a page of rows at a time, so a long result starts at
/// once and takes little memory. A page that needs wider columns repeats the heading.
class TextTable {
 public:
  explicit TextTable(std::span<const Column> columns);

  void add(std::span<const Value> values);
  /// Prints the last page and the number of rows.
  void finish();

 private:
  using Cells = std::vector<std::string>;

  void measure(const Cells& cells);
  void print_page();
  void print_cells(const Cells& cells) const;

  Cells heading_;
  std::vector<bool> right_aligned_;
  std::vector<std::size_t> widths_;
  bool heading_due_ = true;
  std::vector<Cells> page_;
  std::size_t page_bytes_ = 0;
  std::uint64_t rows_ = 0;
};

}  // namespace regiondb::cli

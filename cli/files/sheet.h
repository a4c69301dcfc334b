#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/file.h"
#include "cli/files/csv/reader.h"
#include "cli/output/progress_bar.h"

namespace regiondb::cli {

/// Thrown for a row that cannot be read. The rows after it still can.
struct BadRow {
  std::string why{};
  /// A position in `Sheet::names`.
  std::optional<std::size_t> column{};
};

/// A CSV file seen as a header and the rows below it.
class Sheet {
 public:
  struct Options {
    std::optional<char> delimiter{};
    std::optional<std::string> encoding{};
    bool trim = false;
  };
  /// Is given a row with one field for each name. It may throw BadRow.
  using Visit = std::function<void(const Record&)>;
  /// Is given a row that cannot be read, and a message that says where and why.
  using Reject = std::function<void(const Record&, const std::string&)>;

  Sheet(File input, const Options& options);

  /// The header is the first row that names all of `key`. Call this before the rest.
  void find_header(std::span<const std::string> key);

  /// From now on a line of nothing but its separators is a row of NULLs.
  void keep_null_rows() { dialect_.null_row_fields = header_.fields.size(); }
  /// Leaves one of `names` out of all rows.
  void skip_column(std::size_t column);

  /// Of the columns that have one.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const Record& header() const { return header_; }
  [[nodiscard]] char delimiter() const { return dialect_.delimiter; }
  /// Starts a message: "a.csv, line 3, column city".
  [[nodiscard]] std::string place(std::uint64_t line, std::optional<std::size_t> column = {}) const;

  /// One pass over the rows, with a progress bar that says `activity`.
  void for_each_row(std::string activity, const Visit& visit, const Reject& reject) const;
  void for_each_row(ProgressBar& bar, const Visit& visit, const Reject& reject) const;

 private:
  [[noreturn]] void fail_for_lack_of_header(std::span<const std::string> key) const;
  [[nodiscard]] RecordReader read_from_top(char delimiter) const;
  [[nodiscard]] std::string place_of_field(const Record& record, std::size_t field) const;
  [[nodiscard]] std::optional<std::string> fit_to_header(Record& record) const;

  std::string file_name_;
  File file_;
  std::string candidate_delimiters_;
  bool decoded_;
  Dialect dialect_;
  Record header_;
  std::vector<std::string> names_;
  /// For each of `names_`, its field in the header.
  std::vector<std::size_t> named_fields_;
  std::set<std::size_t> skipped_fields_;
  /// A row may lack only the header's last fields that have no name.
  std::size_t least_fields_ = 0;
  RecordReader::Position first_row_;
};

}  // namespace regiondb::cli

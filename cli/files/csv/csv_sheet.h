#pragma once

#include <set>

#include "cli/files/csv/reader.h"
#include "cli/files/sheet.h"

namespace regiondb::cli {

/// A CSV file: a header, which is the first row that names the key, and the rows below it.
class CsvSheet final : public Sheet {
 public:
  struct Options {
    std::optional<char> delimiter{};
    bool trim = false;
    /// If not, the fields are the table's columns in order.
    bool has_header = true;
    /// An encoding was named.
    bool is_decoded = false;
  };

  CsvSheet(std::unique_ptr<Source> source, const Options& options);

  void find_names(std::span<const std::string> key, std::span<const std::string> columns) override;
  /// From now on a line of nothing but its separators is one.
  void keep_null_rows() override { dialect_.null_row_fields = header_.fields.size(); }
  void skip_column(std::size_t column) override;
  void refuse_column(std::size_t column, const std::string& why) override;

  [[nodiscard]] std::uint64_t line_naming(std::size_t /*column*/) const override {
    return header_.line;
  }
  [[nodiscard]] std::string_view heading() const override { return header_.raw; }
  [[nodiscard]] char delimiter() const override { return dialect_.delimiter; }

  void note_loaded(const Record& row) override;
  [[nodiscard]] std::vector<std::string> notes() const override;

 private:
  struct Shape {
    char delimiter = ',';
    std::size_t fields = 0;
  };

  void find_header(std::span<const std::string> key);
  void assume_header(std::span<const std::string> key, std::span<const std::string> columns);
  [[nodiscard]] std::vector<Shape> commonest_shapes(std::size_t fields) const;
  [[noreturn]] void fail_on_header(std::string_view why) const;
  [[noreturn]] void fail_for_lack_of_header(std::span<const std::string> key) const;
  [[nodiscard]] RecordReader read_from_top(char delimiter) const;
  [[nodiscard]] std::string place_of_field(const Record& record, std::size_t field) const;
  [[nodiscard]] std::optional<std::string> fit_to_header(Record& record) const;
  void read_rows(const Take& take) const override;

  Options options_;
  std::string candidate_delimiters_;
  Dialect dialect_;
  Record header_;
  /// Ends the message for a row that does not fit the header.
  std::string misfit_hint_;
  /// For each of `names_`, its field in the header.
  std::vector<std::size_t> named_fields_;
  std::set<std::size_t> skipped_fields_;
  /// A row may lack only the header's last fields that have no name.
  std::size_t least_fields_ = 0;
  LineReader::Position first_row_;

  /// The lines of the first loaded rows that equal the header, and that have no value; or 0.
  std::uint64_t second_header_ = 0;
  std::uint64_t null_row_ = 0;
  bool padded_ = false;
};

}  // namespace regiondb::cli

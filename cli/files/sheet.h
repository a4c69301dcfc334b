#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/files/record.h"
#include "cli/files/source.h"
#include "cli/output/progress_bar.h"

namespace regiondb::cli {

/// Thrown for a row that cannot be read. The rows after it still can.
struct BadRow {
  std::string why{};
  /// A position in `Sheet::names`.
  std::optional<std::size_t> column{};
};

/// A file seen as named columns and rows.
class Sheet {
 public:
  /// Is given a row with one field for each name. It may throw BadRow.
  using Visit = std::function<void(const Record&)>;
  /// Is given a row that cannot be read, and a message that says where and why.
  using Reject = std::function<void(const Record&, const std::string&)>;

  explicit Sheet(std::unique_ptr<Source> source) : source_(std::move(source)) {}
  virtual ~Sheet() = default;

  /// Call this before the rest. The names will include all of `key`. `columns` are the table's, in
  /// their order, and none for a new table.
  virtual void find_names(std::span<const std::string> key,
                          std::span<const std::string> columns) = 0;
  /// Says that the table can hold a row of NULLs.
  virtual void keep_null_rows() {}
  /// Leaves one of `names` out of all rows.
  virtual void skip_column(std::size_t column) = 0;
  /// The same, but no row that has it can be read. It fails at once if all do.
  virtual void refuse_column(std::size_t column, const std::string& why) = 0;

  /// Of the columns that have one.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] virtual std::uint64_t line_naming(std::size_t column) const = 0;
  /// What a file needs in front of such rows.
  [[nodiscard]] virtual std::string_view heading() const { return {}; }
  [[nodiscard]] virtual char delimiter() const { return ','; }
  /// Starts a message: "a.csv, line 3, column city".
  [[nodiscard]] std::string place(std::uint64_t line, std::optional<std::size_t> column = {}) const;

  /// One pass over the rows, with a progress bar that says `activity`.
  void for_each_row(std::string activity, const Visit& visit, const Reject& reject) const;
  void for_each_row(ProgressBar& bar, const Visit& visit, const Reject& reject) const;

  virtual void note_loaded(const Record& /*row*/) {}
  /// Of what the user may not have meant, in the rows that were loaded or around them.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }

 protected:
  /// Is given a record, a message if it is no row of this sheet, and the offset of its end.
  using Take = std::function<void(const Record&, std::optional<std::string>, std::uint64_t)>;
  virtual void read_rows(const Take& take) const = 0;

  std::unique_ptr<Source> source_;
  std::vector<std::string> names_;
};

}  // namespace regiondb::cli

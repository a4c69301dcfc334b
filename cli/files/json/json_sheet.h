#pragma once

#include <unordered_map>

#include "cli/files/json/members.h"
#include "cli/files/sheet.h"

namespace regiondb::cli {

/// A file of JSON Lines. Its names are all that any object has, in the order in which they appear.
class JsonSheet final : public Sheet {
 public:
  using Sheet::Sheet;

  /// It reads the whole file.
  void find_names(std::span<const std::string> key, std::span<const std::string> columns) override;
  void skip_column(std::size_t column) override;
  void refuse_column(std::size_t column, const std::string& why) override;
  [[nodiscard]] std::uint64_t line_naming(std::size_t column) const override {
    return uses_[column]->first_line;
  }

 private:
  /// What becomes of the members of one name.
  struct Use {
    std::uint64_t first_line = 1;
    /// Why a line that has one cannot be read, if it cannot.
    std::string refusal{};
  };
  /// Is given a line, what it holds, and the offset of its end.
  using TakeLine = std::function<void(Record&, Result<std::vector<Member>>, std::uint64_t)>;

  void read_lines(const TakeLine& take) const;
  void read_rows(const Take& take) const override;

  /// Names that differ only in letter case share one.
  std::unordered_map<std::string, std::shared_ptr<Use>> uses_by_spelling_;
  /// One for each of `names_`.
  std::vector<std::shared_ptr<Use>> uses_;
};

}  // namespace regiondb::cli

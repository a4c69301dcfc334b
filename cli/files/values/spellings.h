#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/file.h"
#include "regiondb/value.h"

namespace regiondb::cli {

/// Finds out whether the fields of a column spell some value in two ways. It sorts their hashes, in
/// runs that wait in a temporary file.
class Spellings {
 public:
  void add(const Value& value, std::string_view text, std::uint64_t line);
  /// The lines of two such fields, in order. Call it once, after the last `add`.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> find_two_of_one_value();

 private:
  struct Field {
    std::uint64_t value_hash = 0;
    std::uint64_t line = 0;
    std::uint64_t text_hash = 0;

    auto operator<=>(const Field&) const = default;
  };

  /// Where a sorted run goes on in the file, and its next fields, the first of them last.
  struct Run {
    std::uint64_t offset = 0;
    std::uint64_t end = 0;
    std::vector<Field> ahead{};
  };

  void spill();
  /// False at its end.
  bool read_ahead(Run& run) const;

  std::vector<Field> unsorted_;
  std::vector<Run> runs_;
  std::optional<File> file_;
};

}  // namespace regiondb::cli

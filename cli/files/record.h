#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/files/values/form.h"
#include "regiondb/limits.h"

namespace regiondb::cli {

/// The largest row, in hex or with every quote escaped, and room to spare.
inline constexpr std::size_t max_record_bytes = 2 * limits::row_bytes + (std::size_t{4} << 20);
/// As many as a spreadsheet has columns.
inline constexpr std::size_t max_record_fields = 16384;

/// A row as it is read from a file.
struct Record {
  struct Fault {
    enum class Kind : std::uint8_t {
      quoting,
      encoding,
      /// There is no telling where the next record starts, so reading cannot go on.
      lost_place,
    };
    Kind kind = Kind::quoting;
    std::size_t field = 0;
    std::string why{};
  };

  /// Where it starts, from 1.
  std::uint64_t line = 0;
  /// CSV's unquoted empty field has no value, nor has JSON's null or absent one.
  std::vector<std::optional<std::string>> fields{};
  /// One for each field, if the format tells them.
  std::vector<Form> forms{};
  /// As the file has it.
  std::string raw{};
  std::optional<Fault> fault{};

  [[nodiscard]] Form form(std::size_t field) const {
    return forms.empty() ? Form::unknown : forms[field];
  }
  [[nodiscard]] bool lost_place() const { return fault && fault->kind == Fault::Kind::lost_place; }
};

}  // namespace regiondb::cli

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/simulate/record.h"

namespace regiondb::cli::simulate {

/// Bytes written to files for one reason.
struct Cause {
  /// As the JSON has it, and as the page does.
  std::string_view name{};
  std::string_view label{};
  std::uint64_t rows = 0;
  std::uint64_t entries = 0;
  std::uint64_t other = 0;

  [[nodiscard]] std::uint64_t total() const { return rows + entries + other; }
};

/// Together they are `Statistics::disk_bytes`.
std::vector<Cause> causes_of_bytes(const Statistics& statistics);

std::string percentiles_as_json(const Histogram& durations);
std::string bytes_as_json(const Statistics& statistics);

/// One object on one line. docs/simulation.md lists its fields.
std::string figures_as_json(const Record& record);

}  // namespace regiondb::cli::simulate

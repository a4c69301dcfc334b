#pragma once

#include <string>

#include "cli/simulate/record.h"

namespace regiondb::cli::simulate {

/// What a run shows, in plain sentences.
struct Findings {
  std::string workload{};
  /// A few words that sum up `load`.
  std::string headline{};
  std::string load{};
  std::string regions{};
  std::string latency{};
  std::string bytes{};
  std::string lookups{};
  std::string checks{};
};

Findings findings(const Record& record);

/// `text` beside `label`, within 80 columns.
std::string labelled_lines(std::string_view label, const std::string& text);

/// The findings, laid out for a terminal.
std::string summary(const Record& record);

}  // namespace regiondb::cli::simulate

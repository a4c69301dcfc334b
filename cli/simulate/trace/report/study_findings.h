#pragma once

#include <string>
#include <vector>

#include "cli/simulate/trace/outcome.h"

namespace regiondb::cli::simulate {

/// What a study shows, in plain sentences. Those that do not apply are empty.
struct StudyFindings {
  std::string headline{};
  std::string bytes{};
  std::string load{};
  std::string reads{};
  std::string latency{};
  std::string indexes{};
  std::string scans{};
  std::string failures{};
  std::string checks{};
};

StudyFindings findings(const StudyOutcome& outcome);

/// Such as "global", "8 buckets" or "without by_city".
std::string label_of(const StudyOutcome& outcome, const RunFigures& run);
/// Their numbers, by the time that they took in all runs, the most first.
std::vector<std::size_t> costliest_shapes(const StudyOutcome& outcome);

/// For a terminal: the findings, and then the figures of each shape and index.
std::string summary(const StudyOutcome& outcome);

}  // namespace regiondb::cli::simulate

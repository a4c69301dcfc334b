#pragma once

// What a study measured. Shapes and failures are capped, so it does not grow with the trace.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cli/simulate/record.h"
#include "regiondb/scan.h"
#include "regiondb/schema.h"

namespace regiondb::cli::simulate {

/// A table's name and its index's.
using IndexName = std::pair<std::string, std::string>;

/// The statements of one shape, in one run.
struct ShapeFigures {
  Histogram durations{};
  double seconds = 0;
  std::uint64_t failures = 0;
  ScanCounters counters{};
  /// How many of them read all of some table.
  std::uint64_t whole_scans = 0;
  std::map<IndexName, std::uint64_t> index_uses{};

  [[nodiscard]] std::uint64_t count() const { return durations.count(); }
};

struct IndexFigures {
  IndexName name{};
  IndexKind kind = IndexKind::local;
  bool unique = false;
  IndexStatistics cost{};
  /// The statements that read it.
  std::uint64_t uses = 0;
};

struct Failure {
  std::uint32_t line = 0;
  std::string message{};
};

/// One layout's figures, from the start of the trace.
struct RunFigures {
  static constexpr std::size_t most_failures_shown = 20;

  /// The value of `--vary`.
  std::string value{};
  /// In the order of `StudyOutcome::shapes`.
  std::vector<ShapeFigures> shapes{};
  Histogram durations{};
  std::uint64_t failure_count = 0;
  std::vector<Failure> failures{};
  std::vector<IndexFigures> indexes{};
  Statistics statistics{};
  Rewrites rewrites{};
  std::uint64_t split_bytes = 0;
  std::uint64_t merge_bytes = 0;
  /// Without `last`.
  WriteShares shares{};
  std::size_t peak_regions = 0;
  std::size_t end_regions = 0;
  VerifyReport verified{};
};

/// How the runs' answers compared, in statements.
struct Agreement {
  std::uint64_t same = 0;
  /// They differed where SQL promises no one answer.
  std::uint64_t excused = 0;
  std::uint64_t different = 0;
  std::uint32_t first_different_line = 0;
  /// The line from which the tables may rightly differ, or 0.
  std::uint32_t parted_at_line = 0;
};

struct StudyOutcome {
  std::string varied{};
  std::uint64_t statements = 0;
  std::vector<std::string> shapes{};
  std::vector<RunFigures> runs{};
  Agreement agreement{};
};

}  // namespace regiondb::cli::simulate

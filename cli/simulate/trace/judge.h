#pragma once

#include <cstdint>
#include <span>

#include "cli/simulate/trace/outcome.h"
#include "cli/simulate/trace/words.h"
#include "regiondb/row.h"

namespace regiondb::cli::simulate {

/// What a statement gave in one run.
struct Answer {
  bool failed = false;
  /// Returned or changed.
  std::uint64_t rows = 0;
  /// Of the rows, in any order, since ORDER BY leaves that of ties open.
  std::uint64_t digest = 0;

  void add(const Row& row);
  bool operator==(const Answer&) const = default;
};

/// Counts one statement, given each run's answer.
void judge(const Words& code, std::uint32_t line, std::span<const Answer> answers,
           Agreement& agreement);

}  // namespace regiondb::cli::simulate

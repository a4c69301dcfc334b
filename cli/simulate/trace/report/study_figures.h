#pragma once

#include <string>

#include "cli/simulate/trace/outcome.h"

namespace regiondb::cli::simulate {

/// One object on one line. docs/own-workload.md lists its fields.
std::string figures_as_json(const StudyOutcome& outcome);

}  // namespace regiondb::cli::simulate

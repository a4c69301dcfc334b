#pragma once

#include <string>

#include "cli/simulate/trace/outcome.h"

namespace regiondb::cli::simulate {

/// One HTML page, with no script and nothing to fetch.
std::string page(const StudyOutcome& outcome);

}  // namespace regiondb::cli::simulate

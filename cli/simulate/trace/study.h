#pragma once

#include <filesystem>

#include "cli/simulate/trace/outcome.h"
#include "cli/simulate/trace/variant.h"
#include "regiondb/options.h"

namespace regiondb::cli::simulate {

/// Gives each variant a store in `folder`, and runs each statement on all of them in turn. So the
/// trace is read once, and all meet the same clock and the same state of the machine.
StudyOutcome run_study(const Study& study, const std::filesystem::path& folder,
                       StoreOptions options, const JobOptions& job);

}  // namespace regiondb::cli::simulate

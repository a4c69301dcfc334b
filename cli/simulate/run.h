#pragma once

#include <filesystem>

#include "cli/simulate/record.h"
#include "cli/simulate/settings.h"
#include "regiondb/options.h"

namespace regiondb::cli::simulate {

/// Makes a store in `directory`, runs the workload on it, and verifies it. The first wrong answer
/// or error throws. The store is closed on return.
Record run_simulation(const Settings& settings, const std::filesystem::path& directory,
                      StoreOptions options, const JobOptions& job);

}  // namespace regiondb::cli::simulate

#pragma once

#include <filesystem>
#include <functional>

#include "regiondb/options.h"

namespace regiondb::cli::simulate {

/// Runs `work` in a new folder under TMPDIR, with a progress bar. A signal stops it, so that the
/// folder is removed before the program ends.
void in_scratch(const std::function<void(const std::filesystem::path&, const JobOptions&)>& work);

}  // namespace regiondb::cli::simulate

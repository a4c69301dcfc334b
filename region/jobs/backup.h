#pragma once

#include <filesystem>

#include "region/api/core.h"

namespace regiondb::region {

/// As `Store::backup`.
FeedPosition back_up(Core& core, const std::filesystem::path& destination);

}  // namespace regiondb::region

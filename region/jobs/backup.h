#pragma once

#include <filesystem>

#include "engine/storage/storage.h"
#include "regiondb/feed.h"

namespace regiondb::region {

/// As `Store::backup`.
FeedPosition back_up(engine::Storage& storage, const StoreOptions& options,
                     const std::filesystem::path& destination);

}  // namespace regiondb::region

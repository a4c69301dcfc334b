#pragma once

#include <filesystem>
#include <functional>

#include "cli/backend/backend.h"
#include "cli/command.h"

namespace regiondb::cli {

/// The directory is missing or empty, so opening it would make a store.
bool is_vacant(const std::filesystem::path& directory);

/// Opens a store, or makes it, for `work`, which must keep no handle to it. If `work` throws or
/// returns false, and the store is new and holds nothing, the store is removed and the user is told
/// that there was none.
void with_store(const std::filesystem::path& directory, const StoreOptions& options,
                const std::function<bool(const Store&)>& work);
/// The same for STORE, which may also be one that is being served.
void with_backend(const Arguments& arguments, const StoreOptions& options,
                  const std::function<bool(Backend&)>& work);

}  // namespace regiondb::cli

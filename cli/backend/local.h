#pragma once

#include "cli/backend/backend.h"

namespace regiondb::cli {

/// For a store that this process has open.
std::unique_ptr<Backend> local_backend(Store store);
std::unique_ptr<Load> local_load(Table table, const std::vector<std::string>& columns);

}  // namespace regiondb::cli

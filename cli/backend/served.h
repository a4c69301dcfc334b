#pragma once

#include "cli/backend/backend.h"

namespace regiondb::cli {

/// For a store that another process serves. Null if none does.
std::unique_ptr<Backend> served_backend(const std::string& store);

}  // namespace regiondb::cli

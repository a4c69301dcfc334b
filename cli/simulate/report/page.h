#pragma once

#include <string>

#include "cli/simulate/record.h"

namespace regiondb::cli::simulate {

/// One HTML page, with no script and nothing to fetch.
std::string page(const Record& record);

}  // namespace regiondb::cli::simulate

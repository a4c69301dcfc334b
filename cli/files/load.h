#pragma once

#include <string>

#include "regiondb/table.h"

namespace regiondb::cli {

/// Upserts a file's rows, as `import` does with no options. It stops at the first bad row.
void load_csv(const Table& table, const std::string& path, const JobOptions& job);

}  // namespace regiondb::cli

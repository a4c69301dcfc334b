#pragma once

#include <functional>

#include "region/api/core.h"

namespace regiondb::region {

/// As Table's function.
void for_each_region(const TableHandle& table,
                     const std::function<void(const RegionInfo&, Cursor&)>& visit,
                     const ReadOptions& options);

}  // namespace regiondb::region

#pragma once

#include "engine/sort/scratch.h"
#include "regiondb/store.h"

namespace regiondb::region {

/// Where a query spills. It lasts as long as the store is open.
engine::Scratch& scratch_of(const Store& store);

}  // namespace regiondb::region

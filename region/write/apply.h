#pragma once

#include "region/api/core.h"

namespace regiondb::region {

/// As `Store::apply`.
bool apply_batch(Core& core, const ChangeBatch& batch, const WriteOptions& options);

}  // namespace regiondb::region

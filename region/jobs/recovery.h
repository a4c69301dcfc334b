#pragma once

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// For a store being opened: undoes unfinished rewrites, and renews the indexes that were computed
/// under other rules.
void recover(const Workshop& shop);

}  // namespace regiondb::region

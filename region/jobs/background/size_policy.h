#pragma once

// A region above `max_region_bytes` is cut into pieces of about half that. Two neighbours are
// merged if the policy made the boundary between them, and they have less than half of it together.
// So a merged region must double before it is split, and split halves must halve before they are
// merged. When splits fall behind, the most overgrown regions go first.

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// Splits and merges until no region of any table calls for it.
void apply_size_policy(const Workshop& shop, const Job& job);
/// So that the next open need not measure.
void save_region_sizes(const Workshop& shop);

}  // namespace regiondb::region

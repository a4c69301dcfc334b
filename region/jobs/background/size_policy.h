#pragma once

// A region above `max_region_bytes` is cut into pieces of about half that. Two neighbours are
// merged if the policy made the boundary between them, and they have less than half of it together.
// So a merged region must double before it is split, and split halves must halve before they are
// merged.

#include "region/base/job.h"

namespace regiondb::region {

class Core;

/// Splits and merges until no region of any table calls for it.
void apply_size_policy(Core& core, const Job& job);
/// So that the next open need not measure.
void save_region_sizes(Core& core);

}  // namespace regiondb::region

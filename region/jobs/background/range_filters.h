#pragma once

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// Makes the range filters that scans have wanted, as far as the budget allows, and renews those
/// that have gone stale. One that no scan has used by then is dropped.
void refresh_range_filters(const Workshop& shop, const Job& job);

}  // namespace regiondb::region

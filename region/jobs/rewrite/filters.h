#pragma once

#include "region/jobs/workshop.h"

namespace regiondb::region {

/// In a table of one region, a filter would have nothing to skip.
inline bool wants_filters(std::size_t region_count) { return region_count > 1; }

/// About how many values a filter for this region and index must hold.
std::uint64_t leading_values_in(const Storage& storage, const Region& region,
                                std::uint64_t index_id);

/// Makes the filters that are missing or of the wrong size, as far as the budget allows.
void refresh_filters(const Workshop& shop, const Job& job);

}  // namespace regiondb::region

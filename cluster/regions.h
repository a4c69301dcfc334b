#pragma once

// What goes with each region on a cluster: its guards, its size and its machine.

#include "cluster/keys.h"
#include "cluster/shared_storage.h"

namespace regiondb::cluster {

/// The version of `region` that `table` has, or null.
const Region* find_region(const TableState& table, const Region& region);
/// Those that `other`, which may be null, lacks.
region::Regions regions_new_in(const TableState& table, const TableState* other);

/// Gives new regions their sizes, and their guards with that epoch. Those of old ones go.
void store_region_records(const TableState* before, const TableState& after, std::uint64_t epoch,
                          Storage::Batch& batch);

/// For regions that have just been loaded.
void read_sizes(const Storage& storage, Storage::Read read, const region::Regions& regions);
/// Adds to the stored sizes what this process has changed since it last did so, and takes the sums.
void pool_sizes(SharedStorage& storage, const region::Regions& regions);

/// Where regions lie changes only speed, so this never fails.
void spread_regions(SharedStorage& storage, const TableState& table) noexcept;

}  // namespace regiondb::cluster

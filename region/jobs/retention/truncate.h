#pragma once

// A truncation is a change of the catalog: regions get new ids and their places a new extent, and
// the old prefixes are erased in the same batch. Older snapshots keep the old catalog, and so their
// rows.

#include "region/jobs/workshop.h"

namespace regiondb::region {

// As Table's functions.
void truncate_table(const Workshop& shop, TableLocks& table, const Job& job);
void truncate_region_at(const Workshop& shop, TableLocks& table, const Key& point, const Job& job);
void erase_range(const Workshop& shop, TableLocks& table, const Range& range, const Job& job);

/// For a follower. Rows that it cannot truncate with a whole region go in batches first, and the
/// position comes last, so after a failure it can be repeated.
void repeat_truncation(const Workshop& shop, TableLocks& table, const TableChange& change,
                       const Job& job, const Mandate& mandate);

}  // namespace regiondb::region

#pragma once

// A local index is built a region or a group of them to a turn, and a region's record says which
// indexes it has. So splits and merges take turns with a build, and it resumes where a crash left
// it. A global index is one rewrite of the whole table.
//
// Writers check uniqueness once an index is complete, so from then on no duplicate can arise. One
// pass over the index then finds those that were there before.

#include <string_view>

#include "region/jobs/workshop.h"

namespace regiondb::region {

// As Table's functions.
void create_index(const Workshop& shop, TableLocks& table, const IndexSpec& spec,
                  const BuildOptions& options);
void rebuild_index(const Workshop& shop, TableLocks& table, std::string_view name,
                   const BuildOptions& options);

/// Rebuilds an index that nobody asked to have rebuilt, so an inactive one stays inactive. False if
/// it is dropped, disabled or rebuilt meanwhile.
bool refresh_index(const Workshop& shop, TableLocks& table, std::uint64_t id,
                   const JobOptions& options);

/// For a store being opened. A build that resumes fills the very range that it had to abandon.
void purge_interrupted_builds(const Workshop& shop);

/// Builds each BUILDING index that no other thread has taken on.
void build_waiting_indexes(const Workshop& shop, const Job& job);

}  // namespace regiondb::region

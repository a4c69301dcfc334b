#pragma once

#include <span>
#include <vector>

#include "cluster/mongodb/link.h"

namespace regiondb::cluster {

/// Shards a new store's collections, and keeps MongoDB's balancer from parting rows and entries.
void shard_collections(const Link& link);
/// As `SharedStorage::spread`. A group stays where its first key is, unless that is unfair.
void spread_groups(const Link& link, std::span<const std::vector<KeyRange>> groups);

}  // namespace regiondb::cluster

#pragma once

// What stands in front of an entry's key:
//
//   local_index:   table id, region start key, region id, index id
//   global_index:  index id, [salt]
//
// The start key is escaped and terminated, or `k` and an id could pass for the start key `k\0...`.
// Start keys come back (split, merge, split); ids never do, so neither does a prefix.

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/storage/storage.h"
#include "index/index_layout.h"

namespace regiondb::index {

/// In front of all local entries of a region.
std::string region_prefix(std::uint64_t table_id, std::string_view start, std::uint64_t region_id);

engine::Family family_of(const IndexLayout& index);
/// In front of all of an index's entries in a region; a global index ignores the region.
std::string index_prefix(const IndexLayout& index, std::string_view region_prefix);
std::string index_prefix(std::uint64_t local_index_id, std::string_view region_prefix);
/// Whether a key of `local_index` has the index id 0, under which a cluster keeps its own records.
bool is_of_no_index(std::string_view stored);
/// Replaces `stored` with the entry's whole key.
void make_stored_key(const IndexLayout& index, std::string_view region_prefix, std::string_view key,
                     std::string& stored);

}  // namespace regiondb::index

#pragma once

// What a store on a cluster keeps besides a directory's records; docs/format.md has their values.
//
//   in the catalog:                     under a region's prefix, as if of index 0:
//
//   head           its version          0 N                 a guard
//   sharing/ ID    a table's Sharing    0 "size"            the region's size
//   gate/ ID       a table's lease      ID EPOCH ID KEY     a change in a journal
//   turn/ ID       another
//   build/ ID      an index's lease

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/codec/bytes.h"
#include "region/catalog/state.h"

namespace regiondb::cluster {

using region::Region;
using region::TableLocks;
using region::TableState;

inline constexpr std::string_view head_key = "head";
inline constexpr std::string_view sharing_prefix = "sharing/";

inline std::string numbered(std::string_view start, std::uint64_t number) {
  std::string key(start);
  engine::put_number(key, number);
  return key;
}

/// For values that are compared.
inline std::string fixed(std::uint64_t number) {
  std::string value;
  engine::put_fixed(value, number);
  return value;
}

inline std::string gate_key(std::uint64_t table_id) { return numbered("gate/", table_id); }
inline std::string turn_key(std::uint64_t table_id) { return numbered("turn/", table_id); }
inline std::string build_key(std::uint64_t index_id) { return numbered("build/", index_id); }

/// More would let more writers into a region at once, and make a gate slower to close.
inline constexpr std::uint64_t guards_in_a_region = 32;

inline std::string journal_prefix(const Region& region, std::uint64_t journal_id) {
  return numbered(numbered(region.prefix, 0), journal_id);
}
inline std::string size_key(const Region& region) { return journal_prefix(region, 0) + "size"; }
inline std::string guard_key(const Region& region, std::uint64_t hash) {
  return numbered(journal_prefix(region, 0), hash % guards_in_a_region);
}
inline void add_guards(const Region& region, std::vector<std::string>& keys) {
  for (std::uint64_t guard = 0; guard < guards_in_a_region; ++guard)
    keys.push_back(guard_key(region, guard));
}

}  // namespace regiondb::cluster

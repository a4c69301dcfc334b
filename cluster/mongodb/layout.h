#pragma once

// A key is a document. Its _id is its family's digit and then its bytes in hex, because MongoDB
// sorts binary data by length first; its value is the field v. Collections are sharded by _id.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/mongodb/document.h"
#include "cluster/shared_storage.h"
#include "engine/value/text.h"

namespace regiondb::cluster {

/// Not sharded.
inline constexpr const char* catalog_collection = "regiondb_catalog";
/// Rows, and what goes with them. We place its chunks.
inline constexpr const char* regions_collection = "regiondb_regions";
/// MongoDB's balancer places its chunks.
inline constexpr const char* global_collection = "regiondb_global";

inline std::string id_of(Family family, std::string_view key) {
  return static_cast<char>('0' + static_cast<int>(family)) + engine::to_hex(key);
}
inline std::string key_of(std::string_view id) { return engine::from_hex(id.substr(1)); }

inline const char* collection_of(std::string_view id) {
  const auto family = static_cast<Family>(id.front() - '0');
  if (family == Family::global_index) return global_collection;
  return family > Family::catalog && family <= Family::changes ? regions_collection
                                                               : catalog_collection;
}

/// From `begin` up to, and without, `end`.
struct IdRange {
  std::string begin;
  std::string end;

  static IdRange of(const KeyRange& keys) {
    return {id_of(keys.family, keys.begin),
            id_of(keys.family, keys.end) + (keys.end.empty() ? "g" : "")};
  }
  [[nodiscard]] Document filter() const { return {"_id", Document("$gte", begin, "$lt", end)}; }
  auto operator<=>(const IdRange&) const = default;
};

/// Cuts a list of ids into those that fit in one command each.
inline std::vector<std::vector<std::string>> in_lists(std::vector<std::string> ids) {
  constexpr std::size_t most_bytes = std::size_t{1} << 20;
  std::vector<std::vector<std::string>> lists;
  std::size_t bytes = 0;
  for (std::string& id : ids) {
    if (lists.empty() || bytes > most_bytes) lists.emplace_back(), bytes = 0;
    bytes += id.size() + 16;
    lists.back().push_back(std::move(id));
  }
  return lists;
}

inline std::vector<std::vector<std::string>> guard_lists(std::span<const std::string> keys) {
  std::vector<std::string> ids;
  ids.reserve(keys.size());
  for (const std::string& key : keys) ids.push_back(id_of(Family::local_index, key));
  return in_lists(std::move(ids));
}

}  // namespace regiondb::cluster

#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "region/catalog/catalog.h"

namespace regiondb::region {

/// A key of the rows or of an index family, taken apart as far as the catalog allows.
struct KeyAnatomy {
  KeyAnatomy(const Tables& tables, Family family, std::string_view key);

  /// Such as "table t, region start (5), region 9, index i, city 'Oslo', id 7".
  [[nodiscard]] std::string to_string() const;

  std::vector<StoredKey::Part> parts;
  /// Null where the catalog has no such thing.
  const TableState* table = nullptr;
  const Index* index = nullptr;
  /// It lies under a prefix that the index is read from.
  bool is_live_entry = false;
};

/// As Table's function.
void visit_stored_keys(const Storage& storage, const View& view, const TableLocks& table,
                       const std::function<bool(const StoredKey&)>& visit, std::string_view family);

}  // namespace regiondb::region

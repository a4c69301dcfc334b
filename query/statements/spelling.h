#pragma once

// What EXPLAIN and SHOW both spell out.

#include <string>
#include <string_view>

#include "regiondb/schema.h"

namespace regiondb::query {

template <typename Items, typename Spell>
std::string joined(const Items& items, const Spell& spell, std::string_view separator = ", ") {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text.append(before).append(spell(item));
    before = separator;
  }
  return text;
}

inline std::string_view name_of(IndexKind kind) {
  if (kind == IndexKind::search) return "search";
  return kind == IndexKind::local ? "local" : "global";
}

}  // namespace regiondb::query

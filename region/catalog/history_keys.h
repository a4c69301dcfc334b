#pragma once

// A row's earlier states lie in the `rows` family too, but apart, since no id is 0:
//
//   00     row key           its *head*: the numbers of the states that are kept
//   00 00  row key, number   one of them

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/table_layout.h"

namespace regiondb::region {

inline constexpr std::string_view head_prefix{"\0", 1};
inline constexpr std::string_view state_prefix{"\0\0", 2};

inline std::string head_key(std::string_view row_key) {
  return std::string(head_prefix).append(row_key);
}

inline std::string state_key(std::string_view row_key, std::uint64_t number) {
  std::string key = std::string(state_prefix).append(row_key);
  engine::put_number(key, number);
  return key;
}

inline engine::KeyRange under(std::string_view prefix, engine::KeyRange rows) {
  rows.begin.insert(0, prefix);
  rows.end.insert(0, prefix);
  return rows;
}

inline std::vector<engine::KeyRange> heads_in(const engine::TableLayout& table,
                                              const engine::Places& places) {
  if (!table.epochs().timed) return {};
  std::vector<engine::KeyRange> ranges = table.rows_in(places);
  for (engine::KeyRange& range : ranges) range = under(head_prefix, std::move(range));
  return ranges;
}

/// Rows, heads and earlier states.
inline std::vector<engine::KeyRange> all_states_in(const engine::TableLayout& table,
                                                   const engine::Places& places) {
  std::vector<engine::KeyRange> ranges;
  for (const engine::KeyRange& rows : table.rows_in(places)) {
    ranges.push_back(rows);
    if (!table.epochs().timed) continue;
    ranges.push_back(under(head_prefix, rows));
    ranges.push_back(under(state_prefix, rows));
  }
  return ranges;
}

}  // namespace regiondb::region

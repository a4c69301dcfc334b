#pragma once

// The parts of regiondb/feed_text.h that the program shares, for `apply` and `sync`. So this header
// includes only public ones.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "regiondb/feed.h"

namespace regiondb::feed_text {

/// By TableChange::Kind.
inline constexpr std::array<std::string_view, 10> table_operations = {
    "create_table", "drop_table",    "add_column", "drop_column",  "start_feed",
    "stop_feed",    "set_retention", "truncate",   "rename_table", "rename_column"};

std::string string_json(std::string_view text);
/// NULL, booleans, integers and finite doubles are JSON's own. All else is a string.
std::string value_json(const Value& value);
std::string key_json(const Key& key);
std::string row_json(const Row& row);

/// What `to_json` makes of each item, with commas between.
template <typename Items, typename ToJson>
std::string joined_json(const Items& items, ToJson to_json) {
  std::string json;
  for (const auto& item : items) json += (json.empty() ? "" : ",") + to_json(item);
  return json;
}

std::string percent_escaped(std::string_view text, std::string_view special);
/// Of version 5, in the URL namespace.
std::string uuid_of(std::string_view text);
std::string index_name_for(std::string_view table);
std::string document_id_for(const Key& key);
Key key_of(const TableSpec& table, const Row& row);

/// One item of a `_bulk` request. `index` is empty if the URL names it, and `row` null for a
/// deletion.
std::string bulk_item(std::string_view index, std::string_view id, const Row* row,
                      std::uint64_t version, std::string_view version_type);
/// Whether rows that the table had already now need other documents, or none.
bool outdates_documents(const TableChange& change);

}  // namespace regiondb::feed_text

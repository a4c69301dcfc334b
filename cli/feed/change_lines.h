#pragma once

// The feed as JSON Lines, which docs/feed.md describes. A line is a whole batch, so that neither a
// reader's saved position nor a cut in the stream can fall inside one.

#include <array>
#include <string_view>

#include "regiondb/store.h"

namespace boost::json {
class value;
}

namespace regiondb::cli {

/// By TableChange::Kind.
inline constexpr std::array<std::string_view, 10> table_operations = {
    "create_table", "drop_table",    "add_column", "drop_column",  "start_feed",
    "stop_feed",    "set_retention", "truncate",   "rename_table", "rename_column"};

void print_change_line(const ChangeBatch& batch);

/// These take what JsonLines has read. Values get the types that their columns have in `store`.
FeedPosition position_of_line(const boost::json::value& line);
ChangeBatch batch_of_line(const boost::json::value& line, const Store& store);

}  // namespace regiondb::cli

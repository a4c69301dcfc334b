#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "regiondb/feed.h"

// The feed as the program prints it, for a host that ships it by its own means. docs/feed.md
// describes both forms.

namespace regiondb {

/// With its line end. `regiondb apply` reads it.
std::string to_json_line(const ChangeBatch& batch);

/// Items for the `_bulk` API of OpenSearch, one for each changed row of `table`, or by default of
/// all tables. Any run of them, joined, is a request's body. Fails with `unsupported` at a change
/// to a table that leaves its documents out of date.
Result<std::vector<std::string>> to_bulk_items(const ChangeBatch& batch,
                                               std::string_view table = {});
/// For a first load: the item of a whole row, read from a snapshot that has that position.
Result<std::string> to_bulk_item(const TableSpec& table, const Row& row, FeedPosition position);
/// The body of `PUT INDEX/_mapping` for those items.
std::string to_bulk_mapping(const TableSpec& table);

}  // namespace regiondb

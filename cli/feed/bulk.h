#pragma once

#include <functional>
#include <optional>
#include <string>

#include "regiondb/feed.h"

namespace regiondb::cli {

/// Of all tables, or of one. Fails at a table's change that leaves its documents out of date.
void print_bulk_changes(const ChangeBatch& batch, const std::optional<std::string>& only_table);
/// Prints the table's rows as they are at a position of the feed.
std::function<void(const Row&)> bulk_row_printer(const TableSpec& table, FeedPosition position);

}  // namespace regiondb::cli

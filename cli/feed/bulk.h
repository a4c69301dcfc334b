#pragma once

// Requests for the `_bulk` API of OpenSearch and Elasticsearch. A document's version is a sequence
// number of the feed, so that the server refuses a request that is older than what it has.

#include <optional>
#include <string>

#include "regiondb/store.h"

namespace regiondb::cli {

/// Of all tables, or of one. Fails at a table's change that leaves its documents out of date.
void print_bulk_changes(const ChangeBatch& batch, const std::optional<std::string>& only_table);
/// All rows, in the version of the feed's latest batch.
void print_bulk_rows(const Store& store, const Table& table);

}  // namespace regiondb::cli

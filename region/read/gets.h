#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/sort/record.h"
#include "region/read/workspace.h"

namespace regiondb::region {

/// Fails unless `key` has a value for each part of the primary key.
void check_key_size(const engine::TableLayout& table, std::span<const Value> key);
/// Empty if no row can have this primary key.
std::optional<std::string> row_key_of(const engine::TableLayout& table, std::span<const Value> key);

/// Sets those of `rows` whose keys exist.
void get_rows(const Storage& storage, const Vantage& vantage, const TableLocks& table,
              std::span<const Key> keys, const ReadOptions& options,
              std::span<std::optional<Row>> rows);

/// Whether the row of an entry is yet to expire. It reads the row if the entry cannot tell.
bool is_live_entry(const Storage& storage, const Vantage& vantage, const TableState& table,
                   const index::IndexLayout& index, engine::Record entry);

}  // namespace regiondb::region

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "region/api/core.h"

namespace regiondb::region {

/// Fails unless `key` has a value for each part of the primary key.
void check_key_size(const engine::TableLayout& table, std::span<const Value> key);
/// Empty if no row can have this primary key.
std::optional<std::string> row_key_of(const engine::TableLayout& table, std::span<const Value> key);

// As Table's functions.
std::optional<Row> get_row(const TableHandle& table, const Key& key, const ReadOptions& options);
std::vector<std::optional<Row>> get_rows(const TableHandle& table, std::span<const Key> keys,
                                         const ReadOptions& options);

}  // namespace regiondb::region

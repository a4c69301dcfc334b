#pragma once

// The catalog's keys in the `default` family:
//
//   format                           the format version, in decimal digits
//   next_id                          above every table, index and region id ever stored
//   clock                            in format 2: no row is newer
//   table/ ID                        a table
//   table/ ID index/ ID              one of its indexes
//   table/ ID region/ ID             one of its regions
//   intent/ ID                       a table's unfinished rewrite
//   identity/ ID                     no number in a table's identity column is larger
//   feed                             see region/feed/stored_feed.h

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "region/catalog/tables.h"

namespace regiondb::region {

std::string region_key(std::uint64_t table_id, std::uint64_t region_id);
std::string intent_key(std::uint64_t table_id);
std::string identity_key(std::uint64_t table_id);

/// Marks a new store as format 1, and refuses a format that is too new.
void check_format(Storage& storage);

std::uint64_t load_next_id(const Storage& storage, Storage::Read read = {});
void store_next_id(std::uint64_t next_id, Storage::Batch& batch);
/// The epoch in a store of format 1.
Timestamp load_clock(const Storage& storage);
/// Also marks the store as format 2.
void store_clock(Timestamp time, Storage::Batch& batch);

/// All, or the one with that id.
Tables load_tables(const Storage& storage, Storage::Read read = {},
                   std::optional<std::uint64_t> only = {});
/// By table id.
std::map<std::uint64_t, std::vector<KeyRange>> load_intents(const Storage& storage,
                                                            Storage::Read read);

/// Adds to `batch` the records that differ between two states of a table; either may be null.
/// Returns the rows and entries that only `before` refers to.
std::vector<KeyRange> store_difference(const TableState* before, const TableState* after,
                                       Storage::Batch& batch);

}  // namespace regiondb::region

#pragma once

// Changes to what tables, columns and indexes there are.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "region/catalog/catalog.h"

namespace regiondb::region {

/// Yet to be published. The catalog only gives it its ids.
std::shared_ptr<TableState> new_table(Catalog& catalog, const TableSpec& spec,
                                      const std::vector<Key>& split_points);

// The rest edit a copy of a table's state.

void add_columns(TableState& table, const std::vector<Column>& columns,
                 const std::vector<Check>& checks);
/// Returns the names of the indexes that went with it.
std::vector<std::string> drop_column(TableState& table, std::string_view column);
void rename_column(TableState& table, std::string_view column, const std::string& new_name);
void rename_table(TableState& table, const std::string& new_name);
/// For a spec that has the same columns and key.
void change_options(TableState& table, TableSpec spec);
void set_change_feed(TableState& table, bool on);
/// If the TTL is to count from something else, a new expiry index with `new_id` is BUILDING.
void change_retention(TableState& table, const Retention& retention, Timestamp now,
                      std::uint64_t new_id);
/// Gives `count` regions from position `first` on new ids, and the places, which include theirs, a
/// new extent. Global indexes start anew, so there must be none unless these are all the regions.
void empty_regions(Catalog& catalog, TableState& table, std::size_t first, std::size_t count,
                   const Places& places);

/// It is BUILDING, with no entries yet.
Index& add_index(TableState& table, std::uint64_t id, const IndexSpec& spec);
/// Replaces an index by an empty one of the same spec, which will be ACTIVE once it is built. With
/// `keep_inactive`, an INACTIVE one will be INACTIVE again.
Index& renew_index(TableState& table, std::uint64_t id, std::uint64_t new_id, bool keep_inactive);
// Each of these also drops the index's predecessor.
void finish_building(TableState& table, std::uint64_t id);
void drop_index(TableState& table, std::uint64_t id);
void disable_index(TableState& table, std::uint64_t id, std::string failure);
void set_index_state(TableState& table, std::string_view name, IndexState state);

}  // namespace regiondb::region

#pragma once

// The values of the catalog's records; docs/format.md lists their fields. Each starts with its
// version. Decoders fail with an Exception on any bytes that are not such a record.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "region/catalog/state.h"

namespace regiondb::region {

void put_column(std::string& out, const Column& column);
Column take_column(std::string_view& in);
void put_table_spec(std::string& out, const TableSpec& spec);
TableSpec take_table_spec(std::string_view& in);

std::string encode_table(const TableState& table);
/// Without indexes or regions.
TableState decode_table(std::uint64_t id, std::string_view record);

std::string encode_index(const Index& index);
Index decode_index(std::uint64_t id, std::shared_ptr<const engine::TableLayout> table,
                   std::string_view record);

std::string encode_region(const Region& region);
Region decode_region(std::uint64_t table_id, std::uint64_t id, std::string_view record);

/// The ranges that an unfinished rewrite is filling.
std::string encode_intent(std::span<const KeyRange> ranges);
std::vector<KeyRange> decode_intent(std::string_view record);

}  // namespace regiondb::region

#pragma once

// The values of the catalog's records; docs/format.md lists their fields. Each starts with its
// version. Decoders fail with an Exception on any bytes that are not such a record.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/storage/storage.h"
#include "engine/table_layout.h"
#include "index/index_layout.h"

namespace regiondb::region {

using engine::Family;
using engine::KeyRange;
using engine::Places;

struct TableRecord {
  std::shared_ptr<const engine::TableLayout> layout{};
  std::uint64_t next_column_id = 0;
};

struct IndexRecord {
  std::shared_ptr<const index::IndexLayout> layout{};
  IndexState state = IndexState::building;
  /// Every row has its entries, and writers check uniqueness. Derived, for a local index.
  bool complete = false;
  std::string failure{};
  /// What `layout->rules()` was when its entries were computed.
  std::string rules{};
};

struct RegionRecord {
  std::string start{};
  bool automatic = false;
  /// The local indexes that it has been filled with, ascending.
  std::vector<std::uint64_t> index_ids{};
  std::uint64_t bytes = 0;
};

void put_column(std::string& out, const Column& column);
Column take_column(std::string_view& in);
void put_table_spec(std::string& out, const TableSpec& spec);
TableSpec take_table_spec(std::string_view& in);
/// What version 3 of a table's record adds.
void put_table_rules(std::string& out, const TableSpec& spec);

bool needs_format_2(const engine::TableLayout& table);
/// The feed leaves the extents out, as they are each store's own.
std::string encode_table(const TableRecord& table, bool with_extents = true);
TableRecord decode_table(std::uint64_t id, std::string_view record);

std::string encode_index(const IndexRecord& index);
IndexRecord decode_index(std::uint64_t id, std::shared_ptr<const engine::TableLayout> table,
                         std::string_view record);

std::string encode_region(const RegionRecord& region);
RegionRecord decode_region(std::string_view record);

/// The ranges that an unfinished rewrite is filling.
std::string encode_intent(std::span<const KeyRange> ranges);
std::vector<KeyRange> decode_intent(std::string_view record);

}  // namespace regiondb::region

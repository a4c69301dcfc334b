#include "region/catalog/records.h"

#include <algorithm>
#include <functional>

#include "engine/codec/bytes.h"
#include "engine/failure.h"

namespace regiondb::region {
namespace {

using engine::put_number;
using engine::put_string;
using engine::take_number;

void expect(bool holds, std::string_view otherwise) {
  if (!holds) engine::fail(ErrorCode::corruption, "{}", otherwise);
}

/// A record has a later version only if it needs the fields that this adds at the end.
std::string start_record(std::uint64_t version = 1) {
  std::string out;
  put_number(out, version);
  return out;
}

std::uint64_t take_version(std::string_view& in, std::uint64_t newest = 1) {
  const std::uint64_t version = take_number(in);
  expect(version >= 1 && version <= newest, "a record has an unknown version");
  return version;
}

void expect_end(std::string_view in) { expect(in.empty(), "a record has bytes left over"); }

/// A flag, an enumerator or a small number.
template <typename T>
void put_small(std::string& out, T value) {
  put_number(out, static_cast<std::uint64_t>(value));
}

template <typename T>
T take_small(std::string_view& in, T largest) {
  const std::uint64_t number = take_number(in);
  expect(number <= static_cast<std::uint64_t>(largest), "a record has a number out of range");
  return static_cast<T>(number);
}

bool take_flag(std::string_view& in) { return take_small(in, true); }
std::string take_text(std::string_view& in) { return std::string(engine::take_string(in)); }

template <typename List, typename Put>
void put_list(std::string& out, const List& list, Put put) {
  put_number(out, list.size());
  for (const auto& item : list) put(out, item);
}

template <typename Take>
auto take_list(std::string_view& in, Take take) {
  std::vector<decltype(take(in))> list;
  for (std::uint64_t left = take_number(in); left > 0; --left) list.push_back(take(in));
  return list;
}

std::vector<std::uint64_t> take_ascending_ids(std::string_view& in) {
  std::vector<std::uint64_t> ids = take_list(in, take_number);
  expect(std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end(),
         "a record's ids are out of order");
  return ids;
}

void put_index_spec(std::string& out, const IndexSpec& spec) {
  put_string(out, spec.name);
  put_small(out, spec.kind);
  put_small(out, spec.unique);
  put_small(out, spec.salt_buckets);
  put_list(out, spec.key, [](std::string& to, const IndexKey& key) {
    engine::put_expression(to, key.expression);
    put_small(to, key.direction);
  });
  put_list(out, spec.include, put_string);
  put_small(out, spec.where.has_value());
  if (spec.where) engine::put_expression(out, *spec.where);
}

void put_retention(std::string& out, const Retention& retention, const engine::Epochs& epochs) {
  put_small(out, retention.ttl.has_value());
  if (retention.ttl) put_small(out, retention.ttl->count());
  put_string(out, retention.ttl_column);
  put_small(out, retention.versions);
  put_small(out, retention.keep_deleted);
  put_small(out, epochs.timed.has_value());
  if (epochs.timed) engine::put_time(out, *epochs.timed);
  engine::put_time(out, epochs.ttl);
  put_number(out, epochs.ttl_id);
  engine::put_time(out, epochs.changed);
}

void take_retention(std::string_view& in, Retention& retention, engine::Epochs& epochs) {
  if (take_flag(in)) retention.ttl = std::chrono::seconds(take_small(in, INT64_MAX));
  retention.ttl_column = take_text(in);
  retention.versions = take_small(in, UINT32_MAX);
  retention.keep_deleted = take_flag(in);
  if (take_flag(in)) epochs.timed = engine::take_time(in);
  epochs.ttl = engine::take_time(in);
  epochs.ttl_id = take_number(in);
  epochs.changed = engine::take_time(in);
}

void put_extent(std::string& out, const engine::Extents::IdsByStart::value_type& extent) {
  put_string(out, extent.first);
  put_number(out, extent.second);
}

std::optional<engine::Extents> take_extents(std::string_view& in) {
  engine::Extents::IdsByStart ids;
  for (std::uint64_t left = take_number(in); left > 0; --left) {
    std::string start = take_text(in);
    expect(ids.empty() ? start.empty() : ids.rbegin()->first < start,
           "a table's extents are out of order");
    ids.emplace(std::move(start), take_number(in));
  }
  if (ids.empty()) return std::nullopt;
  return engine::Extents(std::move(ids));
}

bool is_truncated(const engine::TableLayout& table) {
  return table.extents() != engine::Extents(table.id());
}

bool has_retention(const engine::TableLayout& table) {
  return table.epochs().timed || table.retention() != Retention();
}

bool has_rules(const TableSpec& spec) {
  return !spec.checks.empty() || !spec.identity_column.empty() || spec.is_internal;
}

void take_table_rules(std::string_view& in, TableSpec& spec) {
  spec.checks = take_list(in, [](std::string_view& from) {
    return Check{engine::take_expression(from), take_text(from)};
  });
  spec.identity_column = take_text(in);
  spec.hides_key = take_flag(in);
  spec.is_internal = take_flag(in);
}

IndexSpec take_index_spec(std::string_view& in) {
  IndexSpec spec;
  spec.name = take_text(in);
  spec.kind = take_small(in, IndexKind::search);
  spec.unique = take_flag(in);
  spec.salt_buckets = take_small(in, UINT32_MAX);
  spec.key = take_list(in, [](std::string_view& from) {
    return IndexKey{engine::take_expression(from), take_small(from, Direction::descending)};
  });
  spec.include = take_list(in, take_text);
  if (take_flag(in)) spec.where = engine::take_expression(in);
  return spec;
}

}  // namespace

void put_column(std::string& out, const Column& column) {
  put_string(out, column.name);
  engine::put_type(out, column.type);
  put_small(out, column.nullable);
  engine::put_value(out, column.default_value);
  put_string(out, column.family);
}

Column take_column(std::string_view& in) {
  return {take_text(in), engine::take_type(in), take_flag(in), engine::take_value(in),
          take_text(in)};
}

void put_table_spec(std::string& out, const TableSpec& spec) {
  put_string(out, spec.name);
  put_list(out, spec.columns, put_column);
  put_list(out, spec.key, [](std::string& to, const KeyColumn& part) {
    put_string(to, part.name);
    put_small(to, part.direction);
  });
  put_small(out, spec.salt_buckets);
  put_small(out, spec.multi_tenant);
  put_number(out, spec.max_region_bytes);
  put_small(out, spec.change_feed);
}

TableSpec take_table_spec(std::string_view& in) {
  const auto take_key_column = [](std::string_view& from) {
    return KeyColumn{take_text(from), take_small(from, Direction::descending)};
  };
  return {.name = take_text(in),
          .columns = take_list(in, take_column),
          .key = take_list(in, take_key_column),
          .salt_buckets = take_small(in, UINT32_MAX),
          .multi_tenant = take_flag(in),
          .max_region_bytes = take_number(in),
          .change_feed = take_flag(in)};
}

void put_table_rules(std::string& out, const TableSpec& spec) {
  put_list(out, spec.checks, [](std::string& to, const Check& check) {
    engine::put_expression(to, check.condition);
    put_string(to, check.name);
  });
  put_string(out, spec.identity_column);
  put_small(out, spec.hides_key);
  put_small(out, spec.is_internal);
}

bool needs_format_2(const engine::TableLayout& table) {
  return has_retention(table) || is_truncated(table) || has_rules(table.spec());
}

std::string encode_table(const TableRecord& table, bool with_extents) {
  const engine::TableLayout& layout = *table.layout;
  with_extents = with_extents && is_truncated(layout);
  std::uint64_t version = with_extents || has_retention(layout) ? 2 : 1;
  if (has_rules(layout.spec())) version = 3;
  std::string out = start_record(version);
  put_table_spec(out, layout.spec());
  put_list(out, layout.column_ids(), put_number);
  put_number(out, table.next_column_id);
  if (version == 1) return out;
  put_retention(out, layout.retention(), layout.epochs());
  put_list(out, with_extents ? layout.extents().ids() : engine::Extents::IdsByStart(), put_extent);
  if (version == 3) put_table_rules(out, layout.spec());
  return out;
}

TableRecord decode_table(std::uint64_t id, std::string_view record) {
  const std::uint64_t version = take_version(record, 3);
  TableSpec spec = take_table_spec(record);
  std::vector<std::uint64_t> column_ids = take_ascending_ids(record);
  expect(column_ids.size() == spec.columns.size(), "a table has columns without ids");
  TableRecord table;
  table.next_column_id = take_number(record);
  engine::Epochs epochs;
  if (version > 1) take_retention(record, spec.retention, epochs);
  std::optional<engine::Extents> extents = version > 1 ? take_extents(record) : std::nullopt;
  if (version == 3) take_table_rules(record, spec);
  expect_end(record);
  table.layout = std::make_shared<engine::TableLayout>(id, std::move(spec), std::move(column_ids),
                                                       epochs, std::move(extents));
  return table;
}

std::string encode_index(const IndexRecord& index) {
  const bool has_moved = index.layout->entries_id() != index.layout->id();
  std::string out = start_record(has_moved ? 2 : 1);
  put_index_spec(out, index.layout->spec());
  put_small(out, index.state);
  put_small(out, index.layout->is_global() && index.complete);
  put_string(out, index.failure);
  put_string(out, index.rules);
  if (has_moved) put_number(out, index.layout->entries_id());
  return out;
}

IndexRecord decode_index(std::uint64_t id, std::shared_ptr<const engine::TableLayout> table,
                         std::string_view record) {
  const bool has_moved = take_version(record, 2) == 2;
  IndexSpec spec = take_index_spec(record);
  expect(!spec.name.empty() || (spec.key.empty() && table->expiry().is_on()),
         "an index has no name");
  IndexRecord index;
  index.state = take_small(record, IndexState::disabled);
  index.complete = take_flag(record);
  index.failure = take_text(record);
  index.rules = take_text(record);
  index.layout = std::make_shared<index::IndexLayout>(id, std::move(spec), std::move(table),
                                                      has_moved ? take_number(record) : id);
  expect_end(record);
  return index;
}

std::string encode_region(const RegionRecord& region) {
  std::string out = start_record();
  put_string(out, region.start);
  put_small(out, region.automatic);
  put_list(out, region.index_ids, put_number);
  put_number(out, region.bytes);
  return out;
}

RegionRecord decode_region(std::string_view record) {
  take_version(record);
  RegionRecord region{take_text(record), take_flag(record), take_ascending_ids(record),
                      take_small<std::uint64_t>(record, INT64_MAX)};
  expect_end(record);
  return region;
}

std::string encode_intent(std::span<const KeyRange> ranges) {
  std::string out = start_record();
  put_list(out, ranges, [](std::string& to, const KeyRange& range) {
    put_small(to, range.family);
    put_string(to, range.begin);
    put_string(to, range.end);
  });
  return out;
}

std::vector<KeyRange> decode_intent(std::string_view record) {
  take_version(record);
  std::vector<KeyRange> ranges = take_list(record, [](std::string_view& from) {
    return KeyRange{take_small(from, Family::global_index), take_text(from), take_text(from)};
  });
  expect_end(record);
  return ranges;
}

}  // namespace regiondb::region

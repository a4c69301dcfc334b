#include "region/read/gets.h"

#include "region/read/reader.h"

namespace regiondb::region {
namespace {

void read_rows(const Storage& storage, const View& view, const TableLocks& table,
               std::span<const Key> keys, const ReadOptions& options,
               std::span<std::optional<Row>> rows) {
  const engine::TableLayout& layout = *view.tables->at(table).layout;
  const std::vector<std::uint8_t> wanted = wanted_columns(layout, options);
  std::vector<std::string> row_keys;
  row_keys.reserve(keys.size());
  // No row has the table's bare prefix for a key.
  for (const Key& key : keys) row_keys.push_back(row_key_of(layout, key).value_or(layout.prefix()));
  storage.get_many(Family::rows, std::vector<std::string_view>(row_keys.begin(), row_keys.end()),
                   view.read(options.fill_cache), [&](std::size_t i, std::string_view packed) {
                     layout.unpack(layout.primary_key_of(row_keys[i]), packed,
                                   rows[i].emplace(layout.columns()).values(), wanted);
                   });
}

}  // namespace

void check_key_size(const engine::TableLayout& table, std::span<const Value> key) {
  if (key.size() == table.key_parts().size()) return;
  engine::fail(ErrorCode::invalid_argument,
               "the primary key of table {} has {} parts, but {} has {}", table.name(),
               table.key_parts().size(), engine::describe(key), key.size());
}

std::optional<std::string> row_key_of(const engine::TableLayout& table,
                                      std::span<const Value> key) {
  check_key_size(table, key);
  const std::optional<std::string> primary_key = index::encode_exactly(key, table.key_parts());
  if (!primary_key) return std::nullopt;
  std::string row_key;
  table.make_row_key(*primary_key, row_key);
  return row_key;
}

std::optional<Row> get_row(const TableHandle& table, const Key& key, const ReadOptions& options) {
  const Clock::time_point start = Clock::now();
  Core& core = *table.core;
  std::optional<Row> row;
  read_rows(core.storage, *view_for(table, options.snapshot), *table.locks, {&key, 1}, options,
            {&row, 1});
  core.meters.gets.record_since(start);
  return row;
}

std::vector<std::optional<Row>> get_rows(const TableHandle& table, std::span<const Key> keys,
                                         const ReadOptions& options) {
  std::vector<std::optional<Row>> rows(keys.size());
  read_rows(table.core->storage, *view_for(table, options.snapshot), *table.locks, keys, options,
            rows);
  return rows;
}

}  // namespace regiondb::region

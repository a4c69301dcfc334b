#include "region/read/gets.h"

#include <algorithm>

#include "region/base/few.h"
#include "region/read/bound_scan.h"

namespace regiondb::region {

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

void get_rows(const Storage& storage, const Vantage& vantage, const TableLocks& table,
              std::span<const Key> keys, const ReadOptions& options,
              std::span<std::optional<Row>> rows) {
  const auto& [view, workspace, moment] = vantage;
  const TableState& state = view.tables->at(table);
  const engine::TableLayout& layout = *state.layout;
  const std::vector<std::uint8_t> wanted = wanted_columns(layout, options);
  const auto unpack = [&](std::size_t i, std::string_view row_key, std::string_view packed) {
    const std::string_view primary_key = layout.primary_key_of(row_key);
    if (layout.expiry().is_on() && !vantage.shows(state, layout.deadline_of(primary_key, packed)))
      return;
    layout.unpack(primary_key, packed, rows[i].emplace(layout.columns()).values(), wanted);
    if (options.time_and_dynamic) layout.unpack_time_and_dynamic(packed, *rows[i]);
  };

  Few<std::string, 1> row_keys;
  row_keys.reserve(keys.size());
  // No row has the table's bare prefix for a key.
  for (const Key& key : keys) row_keys.push_back(row_key_of(layout, key).value_or(layout.prefix()));
  for (std::size_t i = 0; workspace != nullptr && i < keys.size(); ++i) {
    if (row_keys[i] == layout.prefix()) continue;
    const std::string_view primary_key = layout.primary_key_of(row_keys[i]);
    if (const Overlay::Content* const own = workspace->writes.find(table.id, primary_key, moment)) {
      if (*own) unpack(i, row_keys[i], **own);
      row_keys[i] = layout.prefix();
    } else {
      workspace->reads.add_key(state, primary_key);
    }
  }
  const Few<std::string_view, 1> views(row_keys.begin(), row_keys.end());
  storage.get_many(Family::rows, {views.data(), views.size()}, view.read(options.fill_cache),
                   [&](std::size_t i, std::string_view packed) { unpack(i, row_keys[i], packed); });
}

bool is_live_entry(const Storage& storage, const Vantage& vantage, const TableState& table,
                   const index::IndexLayout& index, engine::Record entry) {
  const engine::TableLayout& layout = *table.layout;
  if (!layout.expiry().is_on()) return true;
  std::vector<Value> values(layout.expiry().column() ? layout.columns()->size() : 0);
  if (index.knows_deadlines()) {
    if (!values.empty()) index.unpack(entry.key, entry.value, values, {});
    return vantage.shows(table,
                         layout.expiry().deadline_of(values, engine::RowParts(entry.value).time));
  }
  std::string buffer;
  const std::string_view primary_key = index.primary_key_of(entry.key, buffer);
  const Key key = layout.decode_key(primary_key);
  std::optional<Row> row;
  get_rows(storage, vantage, *table.locks, {&key, 1}, {}, {&row, 1});
  if (!row) return false;
  // Without a snapshot, this may be a new row under the old key.
  index::Entries entries;
  index.compute(row->values(), {}, primary_key, entries);
  return std::ranges::count(entries.all(), entry.key, &index::Entry::key) > 0;
}

}  // namespace regiondb::region

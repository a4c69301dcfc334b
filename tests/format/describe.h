#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <vector>

#include "regiondb/regiondb.h"

namespace regiondb::test {

/// The time at which fixtures are written and read.
inline Timestamp fixture_time() { return Date(std::chrono::year(2030) / 1 / 1); }

inline std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline std::string listed(std::span<const Value> values) {
  std::vector<std::string> words;
  words.reserve(values.size());
  for (const Value& value : values) words.push_back(value.to_sql());
  return fmt::format("({})", fmt::join(words, ", "));
}

inline std::string listed(const std::optional<Row>& row) {
  if (!row) return "nothing";
  std::string text = listed(row->values());
  for (const auto& [name, type, value] : row->dynamic_columns())
    text += fmt::format(" {} {} {}", name, type.to_sql(), value.to_sql());
  return row->time() ? text + " at " + Value(*row->time()).to_string() : text;
}

inline std::string describe(const Store& store, const Table& table) {
  std::string text;
  Session session(store);
  for (const Row& row : session.execute("SHOW CREATE TABLE \"" + table.name() + '"').value()) {
    text += row.values().back().to_string() + '\n';
  }
  for (const RegionInfo& region : table.regions().value()) {
    text += fmt::format("region from {}{}\n", listed(region.start),
                        region.automatic ? ", automatic" : "");
  }
  const Scan all{.read = {.time_and_dynamic = true},
                 .all_versions = table.schema().value()->table.retention.is_timed()};
  for (const Row& row : table.scan(all).value()) text += "row " + listed(row) + '\n';

  for (const auto schema = table.schema().value(); const IndexInfo& index : schema->indexes) {
    text += fmt::format("index {} is {}{}{}\n", index.spec.name, to_string(index.state),
                        index.failure.empty() ? "" : ": ", index.failure);
  }
  // In the order of their text, since a rebuild under another ICU moves an index.
  std::set<std::string> entries;
  const auto add_entry = [&](const StoredKey& key) {
    std::string line = key.family;
    for (const StoredKey::Part& part : key.parts) line += " | " + part.meaning;
    if (key.family != "rows") entries.insert(line + '\n');
    return true;
  };
  table.stored_keys(add_entry).value();
  return text + fmt::to_string(fmt::join(entries, ""));
}

inline std::string describe(const ChangeBatch& batch) {
  std::string text = "batch " + batch.position.to_string() + '\n';
  for (const RowChange& row : batch.rows) {
    text += fmt::format("  {} {}: {} becomes {}\n", row.table, listed(row.key), listed(row.before),
                        listed(row.after));
  }
  if (!batch.table) return text;
  constexpr std::array kinds = {"create_table", "drop_table",   "add_column",    "drop_column",
                                "start_feed",   "stop_feed",    "set_retention", "truncate",
                                "rename_table", "rename_column"};
  const TableChange& change = *batch.table;
  if (change.kind == TableChange::Kind::truncate)
    text += fmt::format("  from {} to {}\n", listed(change.start), listed(change.end));
  if (!change.old_name.empty()) text += fmt::format("  formerly {}\n", change.old_name);
  return text + fmt::format("  {} {} with {} columns, column '{}', had rows: {}\n",
                            kinds.at(static_cast<std::size_t>(change.kind)), change.table.name,
                            change.table.columns.size(), change.column, change.had_rows);
}

/// All that a store holds, once its unfinished builds have ended.
inline std::string describe(const Store& store) {
  store.wait_for_background_work().value();
  std::string text;
  for (const Table& table : store.tables()) text += describe(store, table) + '\n';
  for (const char* name : {"regiondb:views", "regiondb:sequences", "regiondb:schemas"}) {
    const Result<Table> internal = store.table(name);
    if (!internal.ok()) continue;
    for (const Row& row : internal.value().scan().value())
      text += name + (" " + listed(row)) + '\n';
  }
  FeedCursor feed = store.changes().value();
  text += "feed after " + feed.position().to_string() + '\n';
  while (const ChangeBatch* const batch = feed.next().value()) text += describe(*batch);
  return text;
}

}  // namespace regiondb::test

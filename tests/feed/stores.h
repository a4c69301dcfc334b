#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/store_test.h"

namespace regiondb::test {

using Lines = std::vector<std::string>;

/// Has the columns id (the key), city and code.
inline TableSpec feed_table(std::string name = "t", bool change_feed = true) {
  return {.name = std::move(name),
          .columns = {{"id", Type::bigint()}, {"city", Type::varchar()}, {"code", Type::integer()}},
          .key = {"id"},
          .change_feed = change_feed};
}

inline std::string text_of(const std::optional<Row>& row) {
  if (!row) return "-";
  std::string text;
  for (const Value& value : row->values()) text += (text.empty() ? "" : ",") + value.to_string();
  return text;
}

inline Lines rows_of(const Table& table) {
  Lines rows;
  for (const Row& row : table.scan().value()) rows.push_back(text_of(row));
  return rows;
}

inline std::vector<ChangeBatch> batches_of(const Store& store,
                                           const std::optional<FeedPosition>& after = {}) {
  std::vector<ChangeBatch> batches;
  FeedCursor feed = store.changes(after).value();
  while (const ChangeBatch* const batch = feed.next().value()) batches.push_back(*batch);
  return batches;
}

/// One line a batch, such as "2: t 1,Oslo,7 > -;".
inline Lines feed_of(const Store& store, const std::optional<FeedPosition>& after = {}) {
  const Lines kinds = {"create", "drop", "add column", "drop column", "start", "stop"};
  Lines lines;
  for (const ChangeBatch& batch : batches_of(store, after)) {
    std::string& line = lines.emplace_back(std::to_string(batch.position.sequence) + ":");
    for (const RowChange& row : batch.rows) {
      line += " " + row.table + " " + text_of(row.before) + " > " + text_of(row.after) + ";";
    }
    if (!batch.table) continue;
    line += " " + batch.table->table.name + " " + kinds.at(static_cast<int>(batch.table->kind));
    if (!batch.table->column.empty()) line += " " + batch.table->column;
    if (batch.table->had_rows) line += " with rows";
  }
  return lines;
}

/// Gives each test a folder for its stores.
class WithStores : public testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path path(std::string_view name) const {
    return folder_.path() / name;
  }
  [[nodiscard]] Store open(std::string_view name, StoreOptions options = {.sync = false},
                           std::function<void(Step)> on_step = {}) const {
    return region::open_with_hooks(path(name), std::move(options), {.on_step = std::move(on_step)})
        .value();
  }
  [[nodiscard]] Store copy_of(const Store& store, std::string_view name) const {
    store.backup(path(name)).value();
    return open(name);
  }

 private:
  TemporaryDirectory folder_;
};

}  // namespace regiondb::test

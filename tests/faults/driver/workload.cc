#include "tests/faults/driver/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <stdexcept>

#include "region/api/handles.h"
#include "region/catalog/stored_catalog.h"

namespace regiondb::test {
namespace {

constexpr int rows_per_batch = 3;
constexpr int transacting_writer = 1;
const std::vector<std::string> item_columns = {"id", "city", "note", "code"};

void expect(bool holds, const std::string& otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

std::vector<Value> item(std::int64_t id, std::int64_t version) {
  const std::int64_t code = version * item_count + id;
  const std::int64_t mixed = code * 7919 % 10007;
  return {id, mixed % 9 == 0 ? Value() : Value(fmt::format("city {}", mixed % 13)),
          fmt::format("note {} of row {}", mixed, id), code};
}

/// Rows by id; an erased one is empty.
std::map<std::int64_t, std::vector<Value>> changes_of(int writer, std::int64_t number) {
  std::map<std::int64_t, std::vector<Value>> changes;
  for (std::int64_t step = number * rows_per_batch; changes.size() < rows_per_batch; ++step) {
    // 23 shares no factor with rows_per_writer, so the steps go round all rows.
    const std::int64_t id = step * 23 % rows_per_writer * writer_count + writer;
    changes[id] = step % 7 == 0 ? std::vector<Value>() : item(id, number);
  }
  return changes;
}

std::string line_of(std::span<const Value> row) {
  std::string line;
  for (const Value& value : row) line += value.to_string() + '|';
  return line;
}

std::vector<std::string> rows_after(const Progress& progress) {
  std::vector<std::string> lines;
  for (int writer = 0; writer < writer_count; ++writer) {
    const std::int64_t last = progress.at(writer);
    const std::int64_t overwritten =
        std::max<std::int64_t>(0, last - rows_per_writer / rows_per_batch);
    for (std::int64_t number = overwritten + 1; number <= last; ++number) {
      for (const auto& [id, row] : changes_of(writer, number)) {
        if (!row.empty()) lines.push_back(line_of(row));
      }
    }
  }
  std::ranges::sort(lines);
  return lines;
}

std::vector<std::string> loaded_rows() {
  std::vector<std::string> lines(item_count);
  for (int id = 0; id < item_count; ++id) lines[id] = line_of(item(id, 0));
  std::ranges::sort(lines);
  return lines;
}

void expect_rows(const Table& table, const Snapshot& snapshot,
                 const std::vector<std::string>& expected) {
  const auto read_through = [&](const std::string& index) {
    const std::vector<std::string> found = read_rows(table, index, {snapshot});
    const auto [got, wanted] = std::ranges::mismatch(found, expected);
    expect(found == expected,
           fmt::format("{} read through '{}' has {} in place of {}", table.name(), index,
                       got == found.end() ? "nothing" : *got,
                       wanted == expected.end() ? "nothing" : *wanted));
  };
  read_through("");
  for (const auto schema = table.schema(snapshot).value();
       const IndexInfo& index : schema->indexes) {
    if (index.state == IndexState::active) read_through(index.spec.name);
  }
}

void create_indexed(const Store& store, const std::string& name) {
  if (!store.table(name).ok()) {
    const TableSpec spec{.name = name,
                         .columns = {{"id", Type::bigint()},
                                     {"city", Type::varchar()},
                                     {"note", Type::varchar()},
                                     {"code", Type::bigint()}},
                         .key = {"id"}};
    store.create_table(spec, {{item_count / 3}, {2 * item_count / 3}}).value();
  }
  const Table table = store.table(name).value();
  for (const IndexSpec& index : {IndexSpec{"by_city", {"city"}, {"note"}},
                                 IndexSpec{"by_note", {"note"}, {"city"}, IndexKind::global},
                                 IndexSpec{.name = "by_code", .key = {"code"}, .unique = true}}) {
    if (table.schema().value()->find_index(index.name) == nullptr)
      table.create_index(index).value();
  }
}

}  // namespace

StoreOptions small_budgets() {
  return {.write_buffer_bytes = 4 << 20,
          .sort_bytes = 12 << 10,
          .capture_bytes = 256,
          .rocksdb = "block_based_table_factory={block_size=512}"};
}

StoreOptions file_budgets() {
  StoreOptions options = small_budgets();
  options.write_buffer_bytes = 256 << 10;
  return options;
}

void create_tables(const Store& store) {
  create_indexed(store, "items");
  create_indexed(store, "loaded");
  if (store.table("progress").ok()) return;
  store
      .create_table(
          {"progress", {{"writer", Type::integer()}, {"batches", Type::bigint()}}, {"writer"}})
      .value();
}

const std::vector<IndexSpec>& extra_indexes() {
  static const std::vector<IndexSpec> indexes = {
      {"extra_local", {"note"}, {"city", "code"}},
      {"extra_global", {"city"}, {"note", "code"}, IndexKind::global},
      {.name = "extra_unique", .key = {{"code", Direction::descending}}, .unique = true}};
  return indexes;
}

Result<void> write_batch(const Store& store, int writer, std::int64_t number, bool sync) {
  const Table items = store.table("items").value();
  Batch batch;
  for (const auto& [id, row] : changes_of(writer, number)) {
    if (row.empty()) {
      batch.erase(items, {id});
    } else {
      batch.replace(items, {{"id", id}, {"city", row[1]}, {"note", row[2]}, {"code", row[3]}});
    }
  }
  batch.replace(store.table("progress").value(), {{"writer", writer}, {"batches", number}});
  if (writer != transacting_writer) return store.write(batch, {sync});
  const auto read_and_write = [&](Transaction& transaction) {
    transaction.get(store.table("progress").value(), {writer}).value();
    return transaction.write(batch);
  };
  return store.transact(read_and_write, {.sync = sync});
}

Result<LoadReport> load_rows(const Store& store) {
  Loader loader = store.table("loaded").value().loader(item_columns).value();
  for (int id = item_count; id-- > 0;) {
    if (const Result<void> added = loader.add(item(id, 0)); !added.ok()) return added.error();
  }
  return loader.finish();
}

std::vector<std::string> read_rows(const Table& table, const std::string& index,
                                   const ReadOptions& options) {
  std::vector<std::string> lines;
  for (const Row& row : table.scan({.index = index, .read = options}).value()) {
    lines.push_back(line_of(row.values()));
  }
  std::ranges::sort(lines);
  return lines;
}

Progress check_rows(const Store& store) {
  Progress progress{};
  if (!store.table("progress").ok()) return progress;
  const Snapshot snapshot = store.snapshot();
  for (const Row& row : store.table("progress").value().scan({.read = {snapshot}}).value()) {
    progress.at(row["writer"].as<std::int64_t>()) = row["batches"].as<std::int64_t>();
  }
  expect_rows(store.table("items").value(), snapshot, rows_after(progress));
  const Table loaded = store.table("loaded").value();
  const bool absent = loaded.scan({.read = {snapshot}}).value().next().value() == nullptr;
  expect_rows(loaded, snapshot, absent ? std::vector<std::string>() : loaded_rows());
  return progress;
}

Progress check_store(const Store& store, const Promise& promise) {
  const Progress progress = check_rows(store);
  for (int writer = 0; writer < writer_count; ++writer) {
    const std::int64_t found = progress.at(writer);
    expect(promise.at_least.at(writer) <= found && found <= promise.at_most.at(writer),
           fmt::format("writer {} has {} batches, and was promised from {} to {}", writer, found,
                       promise.at_least.at(writer), promise.at_most.at(writer)));
  }
  const VerifyReport report = store.verify().value();
  expect(report.sound(), report.problems.empty() ? "" : report.problems.front());
  return progress;
}

Progress check_recovery(const Store& store, const std::filesystem::path& directory,
                        const Promise& promise) {
  store.wait_for_background_work().value();
  for (const Table& table : store.tables()) {
    for (const auto schema = table.schema().value(); const IndexInfo& index : schema->indexes) {
      expect(index.state == IndexState::active,
             index.spec.name + " is not active: " + index.failure);
    }
  }
  // `verify` passes over the keys of a rewrite that is under way.
  expect(region::load_intents(region::Handles::core_of(store)->storage, {}).empty(),
         "a rewrite is left unfinished");
  expect(std::filesystem::is_empty(directory / "tmp"), "a temporary file is left");
  return check_store(store, promise);
}

std::uint64_t setting(std::string_view name, std::uint64_t otherwise) {
  const char* const text = std::getenv(fmt::format("REGIONDB_{}", name).c_str());
  return text == nullptr ? otherwise : std::stoull(text);
}

}  // namespace regiondb::test

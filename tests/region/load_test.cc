#include <thread>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

class Loads : public StoreTest {
 protected:
  Loads() { options.sort_bytes = 16 << 10; }

  Table table_with_all_kinds(std::int64_t rows) {
    Table table = indexed_people(rows, {{300}, {600}});
    table.create_index({.name = "one_age", .key = {"age"}, .unique = true}).value();
    table
        .create_index(
            {.name = "global", .key = {"city"}, .kind = IndexKind::global, .salt_buckets = 2})
        .value();
    table.create_index({.name = "words", .key = {"city"}, .kind = IndexKind::search}).value();
    return table;
  }

  /// Rows 0 to 999 out of order, all in one city.
  static Loader loader_of_a_thousand(const Table& table) {
    Loader loader = table.loader({"city", "id", "age"}).value();
    for (int i = 0; i < 1000; ++i) loader.add(Key{"loaded", i * 7 % 1000, i * 7 % 1000}).value();
    return loader;
  }
};

TEST_F(Loads, AnEmptyTableIngestsAndTheLaterRowWins) {
  const Table table = table_with_all_kinds(0);
  Loader loader = loader_of_a_thousand(table);
  EXPECT_TRUE(fails(loader.add(Key{"x", "not a number", 1}), ErrorCode::type_mismatch, "id"));
  loader.add(Key{"later", 500, 500}).value();
  EXPECT_EQ(ids_of(table.scan()), Ids());

  const LoadReport report = loader.finish().value();
  EXPECT_TRUE(report.ingested);
  EXPECT_EQ(report.rows, 1000);
  EXPECT_EQ(report.repeated_keys, 1);
  EXPECT_EQ(ids_of(table.find("by_city", {"later"})), Ids{500});
  EXPECT_EQ(ids_of(table.find("global", {"loaded"})).size(), 999);
  EXPECT_TRUE(fails(loader.finish(), ErrorCode::invalid_argument, "ended"));
}

TEST_F(Loads, SortedRunsHoldNoDescriptorsWhileTheyAreMerged) {
  const auto spill_files_in = [](const std::filesystem::path& directory) {
    return std::ranges::count_if(std::filesystem::directory_iterator(directory), [](auto& file) {
      std::error_code closed;
      return std::filesystem::canonical(file, closed).extension() == ".spill";
    });
  };
  Loader loader = indexed_people(0).loader({"id"}).value();
  for (int id = 0; id < 2000; ++id) loader.add(Key{id}).value();
  std::ptrdiff_t most_files = 0;
  const auto count_files = [&](double /*done*/) {
    most_files = std::max(most_files, spill_files_in(path() / "tmp"));
    // The second thread may be reading one and writing another.
    EXPECT_LE(spill_files_in("/proc/self/fd"), 2);
  };
  loader.finish({.progress = count_files}).value();
  EXPECT_GT(most_files, 8);
}

TEST_F(Loads, ADuplicateAcrossRegionsStoresNothing) {
  const Table table = table_with_all_kinds(0);
  Loader loader = loader_of_a_thousand(table);
  loader.add(Key{"x", 5000, 3}).value();
  EXPECT_TRUE(fails(loader.finish(), ErrorCode::constraint, "rows (3) and (5000)"));
  EXPECT_EQ(store().verify().value().rows, 0);
}

using LoadThreads = Loads;

TEST_F(LoadThreads, ARegionMaySplitDuringALoadThatOverwritesIndexedRows) {
  const Table table = table_with_all_kinds(1500);
  table.upsert({{"id", 3}, {"note", "kept"}}).value();
  Loader loader = loader_of_a_thousand(table);
  for (int id = 1000; id < 1500; ++id) loader.add(Key{"loaded", id, id}).value();
  auto split = pause_at(Step::ingested, [&] { return table.split_at({1200}); });
  auto load = std::async(std::launch::async, [&] { return loader.finish(); });
  EXPECT_FALSE(load.get().value().ingested);
  split.resume().value();
  EXPECT_EQ(ids_of(table.find("by_city", {"loaded"})).size(), 1500);
  EXPECT_EQ((*table.get({3}).value())["note"], Value("kept"));
}

TEST_F(Loads, AWriteOrSchemaChangeDuringTheSortTurnsItIntoBatches) {
  for (const bool writes : {true, false}) {
    const Table table = table_with_all_kinds(0);
    once_at(Step::load_sorted, [&] {
      (writes ? table.upsert({{"id", 3}, {"city", "early"}}) : table.drop_index("global")).value();
    });
    EXPECT_FALSE(loader_of_a_thousand(table).finish().value().ingested);
    EXPECT_EQ(ids_of(table.find("by_city", {"loaded"})).size(), 1000);
    EXPECT_TRUE(is_sound(store()));
    store().drop_table("people").value();
  }
}

TEST_F(Loads, AnObserverSeesEveryLoadedRow) {
  const Table table = indexed_people(0);
  int seen = 0;
  table.add_observer("count", [&](const Row*, const Row*) { return ++seen, Result<void>(); })
      .value();
  loader_of_a_thousand(table).finish().value();
  EXPECT_EQ(seen, 1000);
}

class LoadedFiles : public StoreTest {
 protected:
  static void load(const Table& table) {
    Loader loader = table.loader({"id", "age"}).value();
    for (std::int64_t id = 0; id < 1000; ++id) loader.add(std::vector<Value>{id, id}).value();
    EXPECT_TRUE(loader.finish().value().ingested);
  }
};

TEST_F(LoadedFiles, AreWrittenOnce) {
  const Table table = indexed_people(0);
  load(table);
  EXPECT_EQ(ids_of(table.scan({.index = "by_city"})).size(), 1000);
  store().settle().value();
  const Statistics statistics = store().statistics();
  EXPECT_EQ(statistics.rows.compaction + statistics.entries.compaction, 0);
}

TEST_F(LoadedFiles, ThreadsSnapshotsShowAllOfThemOrNoneForGood) {
  for (int round = 0; round < 20; ++round) {
    const Table table = store().create_table(people("t" + std::to_string(round))).value();
    table.create_index({.name = "by_age", .key = {"age"}}).value();
    // The entries' file then overlaps a dead key, and so takes another sequence number than the
    // rows'.
    table.insert({{"id", -1}, {"age", 500}}).value();
    table.erase({-1}).value();
    const std::optional<Snapshot> before =
        round % 4 == 0 ? std::optional(store().snapshot()) : std::nullopt;
    const std::jthread loading([&] { load(table); });
    for (std::size_t rows = 0; rows == 0; std::this_thread::yield()) {
      const Snapshot snapshot = store().snapshot();
      rows = ids_of(table.scan({.read = {snapshot}})).size();
      ASSERT_EQ(rows % 1000, 0);
      ASSERT_EQ(ids_of(table.scan({.index = "by_age", .read = {snapshot}})).size(), rows);
    }
    EXPECT_EQ(table.get({7}, {before}).value().has_value(), !before);
  }
}

}  // namespace
}  // namespace regiondb::test

// Work over many regions costs few rewrites and few files, and stays exact.

#include <atomic>
#include <thread>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

std::vector<Key> every(std::int64_t step, std::int64_t end) {
  std::vector<Key> points;
  for (std::int64_t id = step; id < end; id += step) points.push_back({id});
  return points;
}

class ManyRegions : public StoreTest {
 protected:
  /// Runs `action` at each `step` from now on.
  void always_at(Step step, const std::function<void()>& action) {
    once_at(step, [=, this] {
      always_at(step, action);
      action();
    });
  }
  void count_rewrites() {
    always_at(Step::switched, [this] { ++rewrites; });
  }
  [[nodiscard]] int table_files() const {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(path())) {
      files += entry.path().extension() == ".sst" ? 1 : 0;
    }
    return files;
  }

  std::atomic<int> rewrites = 0;
};
using ManyRegionsThreads = ManyRegions;

TEST_F(ManyRegions, SmallSplitsMergesAndBuildsMakeNoFileOfTheirOwn) {
  options.rocksdb = "disable_auto_compactions=true";
  const Table table = indexed_people(100);
  for (int round = 0; round < 50; ++round) {
    table.split_at({50}).value();
    table.create_index({.name = "by_age", .key = {"age"}}).value();
    table.merge_at({50}).value();
    table.drop_index("by_age").value();
  }
  store().wait_for_background_work().value();
  // One flush clears away the range deletes.
  EXPECT_LE(table_files(), 1);
}

TEST_F(ManyRegionsThreads, AutomaticSplitsLeaveNothingThatCouldStallWriters) {
  options.rocksdb = "disable_auto_compactions=true";
  const Table table = indexed_people(0);
  table.create_index({.name = "by_age", .key = {"age"}}).value();
  table.set_max_region_bytes(500).value();
  on_threads(4, [&](int thread) {
    for (int step = thread; step < 4000; step += 4)
      table.upsert(person(step * 7919 % 4000)).value();
  });
  store().wait_for_background_work().value();
  EXPECT_GT(table.regions().value().size(), 60);
  // RocksDB slows writers at 32.
  EXPECT_LT(table_files(), 8);
}

TEST_F(ManyRegions, ThePolicyCutsTheMostOvergrownRegionFirstAndInOneRewrite) {
  const Table table = indexed_people(4000, every(20, 2001));
  std::uint64_t largest_after_one_rewrite = 0;
  once_at(Step::switched, [&] {
    largest_after_one_rewrite =
        std::ranges::max(table.regions().value(), {}, &RegionInfo::row_bytes).row_bytes;
  });
  count_rewrites();
  const std::uint64_t twenty_rows = table.regions().value().at(99).row_bytes;
  table.set_max_region_bytes(twenty_rows / 2).value();
  store().wait_for_background_work().value();
  EXPECT_LE(largest_after_one_rewrite, twenty_rows);
  EXPECT_GT(table.regions().value().size(), 600);
  EXPECT_LE(rewrites, 4);
}

TEST_F(ManyRegions, ThePolicyMergesManyPairsInOneRewrite) {
  const Table table = indexed_people(2000);
  table.set_max_region_bytes(200).value();
  store().wait_for_background_work().value();
  const std::size_t regions = table.regions().value().size();
  ASSERT_GT(regions, 150);
  count_rewrites();
  table.set_max_region_bytes(1 << 20).value();
  store().wait_for_background_work().value();
  EXPECT_EQ(table.regions().value().size(), 1);
  EXPECT_EQ(store().statistics().merges, regions - 1);
  EXPECT_LT(rewrites, 20);
}

TEST_F(ManyRegions, SplitIntoAndBuildsTakeABoundedNumberOfRewrites) {
  options.sort_bytes = 16 << 10;
  const Table table = indexed_people(2000);
  count_rewrites();
  table.split_into(500).value();
  EXPECT_EQ(rewrites.exchange(0), 1);
  table.split_into(1000).value();
  EXPECT_EQ(rewrites.exchange(0), 8);
  table.create_index({.name = "by_age", .key = {"age"}}).value();
  EXPECT_LE(rewrites, 64);
  EXPECT_EQ(table.regions().value().size(), 1000);
  EXPECT_EQ(ids_of(table.scan({.index = "by_age"})), ids_of(table.scan()));
}

TEST_F(ManyRegions, WritesReachEachRegionOfAGroupAndLeaveThoseBetweenAlone) {
  // Every other region has one row, and cannot be split.
  std::vector<Key> points;
  for (int id = 10; id < 400; id += 10) points.insert(points.end(), {{id - 1}, {id}});
  const Table table = indexed_people(400, points);
  int round = 0;
  for (const Step step : {Step::captured, Step::built, Step::ingested, Step::caught_up}) {
    always_at(step, [&] {
      Batch batch;
      const std::string city = std::string(++round % 7, 'x');
      for (int id = round % 3; id < 400; id += 3) batch.upsert(table, {{"id", id}, {"city", city}});
      store().write(batch).value();
    });
  }
  table.split_into(160).value();
  table.create_index({.name = "by_both", .key = {"city", "age"}}).value();
  std::uint64_t bytes = 0;
  for (const RegionInfo& region : table.regions().value()) bytes += region.row_bytes;
  std::uint64_t stored = 0;
  const auto add = [&](const StoredKey& key) {
    for (const StoredKey::Part& part : key.parts) stored += part.bytes.data.size();
    stored += key.value.data.size();
    return true;
  };
  table.stored_keys(add, "rows").value();
  EXPECT_EQ(bytes, stored);
}

TEST_F(ManyRegionsThreads, AGroupMayHoldRegionsWithAndWithoutAnIndexThatIsBeingBuilt) {
  const Table table = indexed_people(300, every(100, 300));
  auto build = pause_at(Step::switched,
                        [&] { return table.create_index({.name = "by_age", .key = {"age"}}); });
  auto split = std::async(std::launch::async, [&] { return table.split_into(6); });
  split.wait_for(std::chrono::milliseconds(50));
  once_at(Step::ingested, [&] {
    for (int id = 0; id < 300; id += 10) table.upsert({{"id", id}, {"age", 1000}}).value();
  });
  build.resume().value();
  split.get().value();
  EXPECT_EQ(ids_of(table.find("by_age", {1000})).size(), 30);
}

TEST_F(ManyRegions, EachRegionOfAnInterruptedGroupIsClearedBeforeTheBuildResumes) {
  const TemporaryDirectory directory;
  const Table table = indexed_people(400, every(2, 400));
  once_at(Step::ingested, [&] {
    // The entries that have been handed over are now stale.
    Batch batch;
    for (int id = 0; id < 400; ++id) batch.upsert(table, {{"id", id}, {"age", -id}});
    store().write(batch).value();
    store().backup(directory.path() / "copy").value();
  });
  table.create_index({.name = "by_age", .key = {"age"}}).value();

  const Store copy = Store::open(directory.path() / "copy").value();
  copy.wait_for_background_work().value();
  EXPECT_EQ(ids_of(copy.table("people").value().scan({.index = "by_age"})).size(), 400);
  EXPECT_TRUE(is_sound(copy));
}

TEST_F(ManyRegions, AllFiltersAreRemadeAfterReopening) {
  indexed_people(600, every(3, 600)).create_index({.name = "by_age", .key = {"age"}}).value();
  close();
  const Table table = store().table("people").value();
  store().settle().value();
  for (int age = 0; age < 600; age += 7) {
    Cursor cursor = table.find("by_age", {age}).value();
    int rows = 0;
    while (cursor.next().value() != nullptr) ++rows;
    EXPECT_EQ(rows, 1);
    EXPECT_LT(cursor.counters().regions_sought, 3);
  }
}

using ManyRegionsAndAUniqueIndex = StoreTest;

TEST_F(ManyRegions, FiltersThatWaitedForAMergeComeToAnEnd) {
  const Table table = store().create_table(people(), {{1000}}).value();
  table.create_index({.name = "by_age", .key = {"age"}}).value();
  store().settle().value();
  auto merge = pause_at(Step::captured, [&] { return table.merge_at({1000}); });
  // The filters are now too full, and their thread gets in line behind the merge.
  add_people(store(), table, 0, 2000);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  merge.resume().value();
  EXPECT_TRUE(store().settle().ok());
}

TEST_F(ManyRegionsAndAUniqueIndex, AWholeValueIsSoughtInFewRegionsThoughAllHaveItsFirstPart) {
  const Table table = store().create_table(people(), {{1000}}).value();
  add_people(store(), table, 0, 1000);
  table.create_index({.name = "once", .key = {"city", "age"}, .unique = true}).value();
  table.split_into(64).value();
  store().wait_for_background_work().value();
  add_people(store(), table, 1000, 2000);
  store().wait_for_background_work().value();

  std::uint64_t sought = 0;
  for (std::int64_t id = 0; id < 2000; id += 10) {
    Cursor cursor = table.find("once", {"c0", id}).value();
    EXPECT_EQ((*cursor.next().value())["id"], Value(id));
    EXPECT_EQ(cursor.next().value(), nullptr);
    sought += cursor.counters().regions_sought;
  }
  EXPECT_LT(sought, 2 * 200);
  EXPECT_EQ(ids_of(table.find("once", {"c3"})).size(), 200);
  EXPECT_TRUE(
      fails(table.insert({{"id", 5000}, {"city", "c7"}, {"age", 7}}), ErrorCode::constraint));
}

}  // namespace
}  // namespace regiondb::test

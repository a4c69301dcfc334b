#include <atomic>
#include <set>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

using Reshapes = StoreTest;
using ReshapeThreads = StoreTest;

std::vector<Key> starts_of(const Table& table) {
  std::vector<Key> starts;
  for (const RegionInfo& region : table.regions().value()) starts.push_back(region.start);
  return starts;
}

/// For each local entry, the region start key in front of it.
std::multiset<std::string> entry_prefixes(const Table& table) {
  std::multiset<std::string> starts;
  const auto note = [&](const StoredKey& key) { return starts.insert(key.parts[1].meaning), true; };
  table.stored_keys(note, "local_index").value();
  return starts;
}

TEST_F(Reshapes, ASplitChangesThePrefixesAndAMergeChangesThemBack) {
  const Table table = indexed_people(3);
  table.split_at({1}).value();
  EXPECT_EQ(entry_prefixes(table), (std::multiset<std::string>{"(first)", "(1)", "(1)"}));
  table.merge_at({1}).value();
  EXPECT_EQ(entry_prefixes(table), (std::multiset<std::string>{"(first)", "(first)", "(first)"}));
}

TEST_F(Reshapes, BadPointsAreRefused) {
  const Table table = indexed_people(3, {{1}});
  EXPECT_TRUE(fails(table.split_at({1}), ErrorCode::already_exists, "(1)"));
  EXPECT_TRUE(fails(table.merge_at({2}), ErrorCode::not_found, "(2)"));
  EXPECT_TRUE(fails(table.split_at({}), ErrorCode::invalid_argument));
  EXPECT_TRUE(fails(table.split_at({1, 2}), ErrorCode::invalid_argument));
  EXPECT_TRUE(fails(table.split_at({"x"}), ErrorCode::type_mismatch));
  EXPECT_TRUE(fails(table.split_into(4), ErrorCode::invalid_argument, "rows enough for 3"));
  EXPECT_EQ(starts_of(table), (std::vector<Key>{{}, {1}}));

  TableSpec spec = people("salted");
  spec.salt_buckets = 256;
  const Table salted = store().create_table(spec).value();
  EXPECT_TRUE(fails(salted.split_at({256, 1}), ErrorCode::invalid_argument, "bucket"));
  EXPECT_TRUE(fails(salted.split_at({0}), ErrorCode::already_exists));
  EXPECT_TRUE(fails(salted.merge_at({0}), ErrorCode::not_found));
}

TEST_F(Reshapes, SplitIntoMakesEvenRegionsAroundOldBoundaries) {
  const Table table = indexed_people(0, {{2000}});
  add_people(store(), table, 1000, 5000);
  table.split_into(100).value();
  const std::vector<RegionInfo> regions = table.regions().value();
  ASSERT_EQ(regions.size(), 100);
  EXPECT_EQ(regions[25].start, Key{2000});
  const auto [smallest, largest] = std::ranges::minmax_element(regions, {}, &RegionInfo::row_bytes);
  EXPECT_GT(smallest->row_bytes, largest->row_bytes * 9 / 10);
}

TEST_F(Reshapes, ThePolicySplitsWhatGrowsAndMergesOnlyItsOwnBoundaries) {
  const Table table = indexed_people(0, {{1000}});
  table.set_max_region_bytes(8000).value();
  for (int first = 0; first < 4000; first += 100) add_people(store(), table, first, first + 100);
  store().wait_for_background_work().value();
  EXPECT_GE(starts_of(table).size(), 6);
  for (const RegionInfo& region : table.regions().value()) EXPECT_LE(region.row_bytes, 8500);

  const Statistics settled = store().statistics();
  add_people(store(), table, 0, 4000);
  store().wait_for_background_work().value();
  EXPECT_EQ(store().statistics().splits + store().statistics().merges,
            settled.splits + settled.merges);

  for (int id = 0; id < 3990; ++id) table.erase({id}).value();
  store().wait_for_background_work().value();
  EXPECT_EQ(starts_of(table), (std::vector<Key>{{}, {1000}}));
}

TEST_F(Reshapes, ThePolicyIsNotFooledByBlindWritesOrOneLargeRow) {
  TableSpec spec = people();
  spec.max_region_bytes = 1000;
  const Table table = store().create_table(spec).value();
  for (int round = 0; round < 500; ++round) table.replace(person(round % 5)).value();
  store().wait_for_background_work().value();
  EXPECT_EQ(starts_of(table).size(), 1);
  table.replace({{"id", 9}, {"note", std::string(50000, 'x')}}).value();
  store().wait_for_background_work().value();
  EXPECT_EQ(starts_of(table), (std::vector<Key>{{}, {9}}));
}

TEST_F(Reshapes, ALoweredLimitSplitsARegionThatWasMeasuredAndLeftWhole) {
  TableSpec spec = people();
  spec.max_region_bytes = 10000;
  const Table table = store().create_table(spec).value();
  for (int id = 0; id < 16; ++id) {
    table.replace({{"id", id % 8}, {"note", std::string(1000, 'x')}}).value();
  }
  store().wait_for_background_work().value();
  ASSERT_EQ(starts_of(table).size(), 1);
  table.set_max_region_bytes(3000).value();
  store().wait_for_background_work().value();
  EXPECT_GT(starts_of(table).size(), 2);
}

TEST(SizePolicy, ATableThatCannotBeSplitDoesNotHoldUpTheOthers) {
  const TemporaryDirectory directory;
  // Only the table with an index has entries to write, and they never fit.
  std::atomic<const Store*> watched = nullptr;
  const auto fail_if_entries_moved = [&](Step step) {
    const Store* const store = watched;
    if (store == nullptr || step != Step::ingested) return;
    int entries = 0;
    const auto count = [&](const StoredKey& /*key*/) { return ++entries > 0; };
    store->table("indexed").value().stored_keys(count, "local_index").value();
    if (entries > 1000) throw Exception({ErrorCode::io, "no room"});
  };
  const Store store =
      region::open_with_hooks(directory.path(), {.sync = false}, {.on_step = fail_if_entries_moved})
          .value();
  const Table indexed = store.create_table(people("indexed")).value();
  const Table plain = store.create_table(people("plain")).value();
  indexed.create_index({.name = "by_city", .key = {"city"}}).value();
  watched = &store;
  for (const Table& table : {indexed, plain}) {
    add_people(store, table, 0, 1000);
    table.set_max_region_bytes(5000).value();
  }
  EXPECT_TRUE(fails(store.wait_for_background_work(), ErrorCode::io, "no room"));
  EXPECT_EQ(starts_of(indexed).size(), 1);
  EXPECT_GT(starts_of(plain).size(), 1);
  indexed.set_max_region_bytes(0).value();
  std::ignore = store.wait_for_background_work();
}

TEST_F(Reshapes, RegionsAndTheirSizesSurviveReopening) {
  indexed_people(100).split_at({30}).value();
  const std::vector<RegionInfo> before = store().table("people").value().regions().value();
  close();
  const std::vector<RegionInfo> after = store().table("people").value().regions().value();
  ASSERT_EQ(after.size(), 2);
  EXPECT_EQ(after[1].start, Key{30});
  EXPECT_EQ(after[1].row_bytes, before[1].row_bytes);
  EXPECT_GT(after[1].row_bytes, 2 * after[0].row_bytes);
}

TEST_F(Reshapes, WritesAtEveryStepGoOnPastTheRecordsMemoryAndReachTheNewRegions) {
  options.capture_bytes = 1024;
  const Table table = indexed_people(1000);
  int round = 0;
  for (const Step step :
       {Step::intended, Step::captured, Step::built, Step::ingested, Step::caught_up}) {
    once_at(step, [&] {
      const std::string city = "round " + std::to_string(++round);
      for (int id = round; id < 1000; ++id) table.upsert({{"id", id}, {"city", city}}).value();
    });
  }
  table.split_at({500}).value();
  EXPECT_GT(store().statistics().spilled_bytes, 0);
  EXPECT_EQ(ids_of(table.find("by_city", {"round 2"})), Ids{2});
  EXPECT_EQ(ids_of(table.find("by_city", {"round 5"})).size(), 995);
}

TEST_F(Reshapes, AnErrorAtAnyStepLeavesOldOrNewRegionsAndARetryWorks) {
  std::vector<Event> events;
  options.listener = [&](const Event& event) { events.push_back(event); };
  const Table table = indexed_people(100);
  for (const Step step : region::rewrite_steps) {
    for (const bool splitting : {true, false}) {
      const auto attempt = [&] { return splitting ? table.split_at({50}) : table.merge_at({50}); };
      once_at(step, [] { throw Exception({ErrorCode::io, "planted"}); });
      EXPECT_TRUE(fails(attempt(), ErrorCode::io, "planted"));
      EXPECT_TRUE(events.back().error);
      EXPECT_EQ(entry_prefixes(table).size(), 100);
      EXPECT_TRUE(is_sound(store()));
      if (step != Step::switched) attempt().value();
      EXPECT_EQ(starts_of(table).size(), splitting ? 2 : 1);
      EXPECT_EQ(events.back().kind, splitting ? Event::Kind::split : Event::Kind::merge);
      EXPECT_EQ(events.back().boundaries, std::vector<Key>(1, Key{50}));
    }
  }
}

TEST_F(Reshapes, SchemaChangesMayLandInTheMiddleOfASplit) {
  const Table table = indexed_people(100);
  table.create_index({.name = "by_age", .key = {"age"}, .include = {"note"}}).value();
  table.upsert({{"id", 7}, {"note", "soon dropped"}}).value();
  once_at(Step::captured, [&] {
    table.drop_column("note").value();
    table.add_column({"extra", Type::integer()}).value();
    table.upsert({{"id", 8}, {"age", 7}, {"extra", 1}}).value();
  });
  once_at(Step::ingested, [&] { table.drop_column("city").value(); });
  table.split_at({8}).value();
  EXPECT_EQ(ids_of(table.find("by_age", {7})), (Ids{7, 8}));
  EXPECT_EQ(entry_prefixes(table).size(), 100);
}

TEST_F(ReshapeThreads, AMergeWaitsForThePausedSplitOfItsRegion) {
  const Table table = indexed_people(100, {{20}});
  auto split = pause_at(Step::built, [&] { return table.split_at({50}); });
  auto merge = std::async(std::launch::async, [&] { return table.merge_at({20}); });
  EXPECT_EQ(merge.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);

  const std::stop_source impatient;
  impatient.request_stop();
  EXPECT_TRUE(fails(table.split_at({70}, {impatient.get_token()}), ErrorCode::cancelled));
  split.resume().value();
  merge.get().value();
  EXPECT_EQ(starts_of(table), (std::vector<Key>{{}, {50}}));
}

TEST_F(ReshapeThreads, ASplitEndsUnderWritersThatNeverRest) {
  const Table table = indexed_people(3000);
  std::atomic<bool> done = false;
  on_threads(5, [&](int thread) {
    if (thread == 0) {
      EXPECT_TRUE(table.split_into(3).ok());
      done = true;
    }
    for (int round = 0; !done; ++round) {
      Batch batch;
      for (int id = thread; id < 3000; id += 30)
        batch.upsert(table, {{"id", id}, {"city", std::to_string(round)}});
      store().write(batch).value();
    }
  });
}

}  // namespace
}  // namespace regiondb::test

#include <atomic>
#include <fstream>
#include <numeric>
#include <random>
#include <set>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

using Reads = StoreTest;
using ReadThreads = StoreTest;

/// `earlier`, followed by up to `count` more ids.
Ids take(Cursor& cursor, std::size_t count, Ids earlier = {}) {
  for (; count > 0; --count) {
    const Row* const row = cursor.next().value();
    if (row == nullptr) break;
    earlier.push_back((*row)["id"].as<std::int64_t>());
  }
  return earlier;
}

std::vector<Key> points_every(int step, int end) {
  std::vector<Key> points;
  for (int point = step; point < end; point += step) points.push_back({point});
  return points;
}

TEST_F(Reads, RangesMayOverlapAndComeInAnyOrder) {
  const Table table = indexed_people(40, {{15}});
  const Scan scan{.ranges = {Range::between(20, 22),
                             Range::equal({3}),
                             Range::between(1.5, 4),
                             Range::equal({2.5}),
                             {.min = Bound{38, false}}}};
  EXPECT_EQ(ids_of(table.scan(scan)), (Ids{2, 3, 4, 20, 21, 22, 39}));
  EXPECT_EQ(ids_of(table.scan({.index = "by_city",
                               .ranges = {{{"c2"}, Bound{12, false}}, Range::equal({"c1"})},
                               .order = Order::reverse})),
            (Ids{32, 22, 31, 21, 11, 1}));
  EXPECT_TRUE(fails(table.scan({.ranges = {Range::equal({1, 2})}}), ErrorCode::invalid_argument));
  EXPECT_TRUE(fails(table.find("by_town", {"x"}), ErrorCode::not_found, "by_town"));
}

TEST_F(Reads, GetManyAnswersEachKeyEvenTwice) {
  const Table table = indexed_people(100);
  std::vector<Key> keys;
  keys.reserve(300);
  for (int i = 0; i < 300; ++i) keys.push_back({i * 7 % 110});
  const std::vector<std::optional<Row>> rows = table.get_many(keys).value();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool exists = keys[i][0].as<std::int64_t>() < 100;
    EXPECT_EQ(rows[i] ? (*rows[i])["age"] : Value(), exists ? keys[i][0] : Value());
  }
}

TEST_F(Reads, ACursorOpenedBeforeASplitOrMergeFinishesRightly) {
  const Table table = indexed_people(200, {{50}});
  for (const Order order : {Order::forward, Order::reverse, Order::any}) {
    const Scan scan{.index = "by_city", .order = order};
    const Ids whole = ids_of(table.scan(scan));
    Cursor cursor = table.scan(scan).value();
    Ids read = take(cursor, 2);
    table.split_at({120}).value();
    read = take(cursor, 70, read);
    table.merge_at({50}).value();
    store().compact().value();
    EXPECT_EQ(take(cursor, 1000, read), whole);
    table.split_at({50}).value();
    table.merge_at({120}).value();
  }
}

TEST_F(Reads, ACursorOutlivesItsIndexItsRowsAndItsTable) {
  const Table table = indexed_people(300, {{100}});
  const Ids whole = ids_of(table.scan({.index = "by_city"}));
  Cursor cursor = table.scan({.index = "by_city"}).value();
  const Snapshot before = store().snapshot();
  const Ids read = take(cursor, 2);
  table.drop_index("by_city").value();
  for (int id = 0; id < 300; id += 2) table.erase({id}).value();
  store().drop_table("people").value();
  store().compact().value();
  store().settle().value();
  EXPECT_EQ(take(cursor, 1000, read), whole);
  EXPECT_EQ(ids_of(table.scan({.index = "by_city", .read = {before}})), whole);
  EXPECT_TRUE(fails(table.scan(), ErrorCode::not_found, "dropped"));
  EXPECT_TRUE(fails(table.upsert(person(1)), ErrorCode::not_found, "dropped"));
}

TEST_F(Reads, APositionStaysGoodAcrossSplitsAndMerges) {
  const Table table = indexed_people(100);
  for (const char* index : {"", "by_city"}) {
    for (const Order order : {Order::forward, Order::reverse}) {
      Scan scan{.index = index, .order = order};
      const Ids whole = ids_of(table.scan(scan));
      Ids paged;
      for (int page = 0; page < 16; ++page) {
        Cursor cursor = table.scan(scan).value();
        paged = take(cursor, 7, paged);
        scan.after = cursor.position().value();
        (page % 2 == 0 ? table.split_at({40 + page}) : table.merge_at({39 + page})).value();
      }
      EXPECT_EQ(paged, whole);
    }
  }
  EXPECT_TRUE(fails(table.scan({.after = "nonsense"}), ErrorCode::invalid_argument));
  EXPECT_TRUE(
      fails(table.scan({.order = Order::any}).value().position(), ErrorCode::invalid_argument));
}

TEST_F(Reads, FiltersLetALookupSkipRegionsAlsoAfterReopening) {
  indexed_people(6400, points_every(100, 6400))
      .create_index({.name = "by_age", .key = {"age"}})
      .value();
  for (int opening = 0; opening < 2; ++opening, close()) {
    store().settle().value();
    const Table table = store().table("people").value();
    std::uint64_t sought = 0;
    for (int age = 0; age < 6400; age += 64) {
      Cursor cursor = table.find("by_age", {age}).value();
      EXPECT_EQ(take(cursor, 9), Ids{age});
      EXPECT_EQ(cursor.counters().regions_sought + cursor.counters().regions_skipped, 64);
      sought += cursor.counters().regions_sought;
    }
    EXPECT_LT(sought, 110);
  }
}

TEST_F(Reads, FiltersGrowWithTheirRegionsAndKeepToTheirBudget) {
  const auto regions_sought_in_vain = [&] {
    store().settle().value();
    std::uint64_t sought = 0;
    for (int age = -1; age >= -100; --age) {
      Cursor cursor = store().table("people").value().find("by_age", {age}).value();
      EXPECT_EQ(take(cursor, 1), Ids());
      sought += cursor.counters().regions_sought;
    }
    return sought;
  };
  indexed_people(0, {{4000}}).create_index({.name = "by_age", .key = {"age"}}).value();
  add_people(store(), store().table("people").value(), 0, 8000);
  EXPECT_LT(regions_sought_in_vain(), 5);

  close();
  options.filter_bytes = 1000;
  EXPECT_EQ(regions_sought_in_vain(), 200);
  EXPECT_LE(store().statistics().filter_bytes, 1000);
  EXPECT_EQ(ids_of(store().table("people").value().find("by_age", {4321})), Ids{4321});
}

TEST_F(Reads, AnOldSnapshotIsNotServedByANewerFilter) {
  const Table table = indexed_people(20, {{10}});
  table.upsert({{"id", 3}, {"city", "once"}}).value();
  const Snapshot then = store().snapshot();
  table.erase({3}).value();
  table.split_at({5}).value();
  EXPECT_EQ(
      ids_of(table.scan({.index = "by_city", .ranges = {Range::equal({"once"})}, .read = {then}})),
      Ids{3});
}

TEST_F(Reads, KeyRangesPruneRegionsAndACoveringScanReadsNoRow) {
  const Scan scan{.index = "by_city",
                  .ranges = {Range::between("c4", "c5")},
                  .key_ranges = {{.min = Bound{25}, .max = Bound{40, false}}},
                  .read = {.columns = std::vector<std::string>{"id", "city"}}};
  Cursor cursor = indexed_people(100, points_every(10, 100)).scan(scan).value();
  EXPECT_EQ(take(cursor, 99), (Ids{34, 25, 35}));
  EXPECT_EQ(cursor.counters().regions_sought, 2);
  EXPECT_EQ(cursor.counters().rows_read, 0);
}

TEST_F(Reads, EstimatesAreExactWhenSmallAndNearWhenLarge) {
  const Table table = indexed_people(20000);
  store().flush().value();
  EXPECT_EQ(table.estimate({.ranges = {Range::between(10, 59)}}).value().rows, 50);
  EXPECT_NEAR(static_cast<double>(table.estimate().value().rows), 20000, 4000);
  const Scan half{.index = "by_city", .ranges = {Range::between("c0", "c4")}};
  EXPECT_NEAR(static_cast<double>(table.estimate(half).value().rows), 10000, 3000);
}

TEST_F(Reads, ALargeScanLeavesTheCacheToOthers) {
  options.cache_bytes = 1 << 20;
  const Table table = indexed_people(0);
  Batch batch;
  for (int id = 0; id < 8000; ++id)
    batch.upsert(table, {{"id", id}, {"note", std::string(1000, 'x')}});
  store().write(batch).value();
  store().compact().value();
  const auto misses_of_a_get = [&] {
    const std::uint64_t before = store().statistics().cache_misses;
    EXPECT_TRUE(table.get({4000}).value());
    return store().statistics().cache_misses - before;
  };
  EXPECT_GT(misses_of_a_get(), 0);
  for (const Scan& scan : {Scan{}, Scan{.order = Order::reverse}, Scan{.index = "by_city"}}) {
    Ids ids = ids_of(table.scan(scan));
    std::ranges::sort(ids);
    EXPECT_EQ(std::ranges::adjacent_find(ids), ids.end());
    EXPECT_EQ(ids.size(), 8000);
    EXPECT_EQ(misses_of_a_get(), 0);
  }
}

TEST_F(Reads, AScanCrossesRunsOfDeletedRowsOfAnyLength) {
  options.rocksdb = "disable_auto_compactions=true";
  const Table table = indexed_people(0);
  table.create_index({.name = "by_age", .key = {"age"}}).value();
  add_people(store(), table, 0, 3000);
  store().flush().value();
  std::set<std::int64_t> left;
  Batch batch;
  std::int64_t id = 0;
  for (const auto& [kept, deleted] :
       {std::pair{0, 100}, {1, 63}, {255, 65}, {256, 200}, {257, 70}, {600, 1}, {700, 432}}) {
    for (int i = 0; i < kept; ++i) left.insert(id++);
    for (int i = 0; i < deleted; ++i) batch.erase(table, {id++});
  }
  store().write(batch).value();

  std::mt19937_64 random(1);
  const Ids starts = {0, 100, 163, 164, 483, 484, 485, 939, 940, 941, 1267, 1868, 2600};
  for (const std::int64_t min : starts) {
    const auto max = static_cast<std::int64_t>(min + random() % 1200);
    const Ids expected(left.lower_bound(min), left.upper_bound(max));
    for (const char* const index : {"", "by_age"}) {
      EXPECT_EQ(ids_of(table.scan({index, {Range::between(min, max)}})), expected) << min;
    }
  }
  EXPECT_EQ(ids_of(table.scan()), Ids(left.begin(), left.end()));
}

TEST_F(Reads, DeletedRowsPastItsEndCostAScanLittle) {
  options.rocksdb = "disable_auto_compactions=true";
  const Table table = indexed_people(5000);
  store().flush().value();
  Batch batch;
  for (int id = 3; id < 5000; ++id) batch.erase(table, {id});
  store().write(batch).value();
  const std::uint64_t before = store().statistics().cache_misses;
  EXPECT_EQ(ids_of(table.scan({.ranges = {Range::between(0, 2)}})), (Ids{0, 1, 2}));
  EXPECT_LE(store().statistics().cache_misses - before, 2);
}

TEST_F(Reads, DamageInTheBlockAfterItsEndDoesNotFailAScan) {
  options.rocksdb = "compression=kNoCompression";
  for (const Table table = indexed_people(0); const int id : {10, 20, 30, 40}) {
    table.insert({{"id", id}, {"note", std::string(3000, id == 30 ? '#' : 'x')}}).value();
  }
  close();
  for (const auto& entry : std::filesystem::directory_iterator(path())) {
    if (entry.path().extension() != ".sst") continue;
    std::fstream file(entry.path());
    const std::size_t at = std::string(std::istreambuf_iterator(file), {}).find("########");
    if (at != std::string::npos) file.seekp(static_cast<std::streamoff>(at)).put('!');
  }
  {
    const Table table = store().table("people").value();
    EXPECT_EQ(ids_of(table.scan({.ranges = {Range::between(10, 20)}})), (Ids{10, 20}));
    Cursor all = table.scan().value();
    EXPECT_EQ(take(all, 2), (Ids{10, 20}));
    EXPECT_TRUE(fails(all.next(), ErrorCode::corruption, ".sst"));
  }
  close();
}

TEST_F(Reads, AScanShowsItsOwnMomentWhateverScansCameBefore) {
  const Table table = indexed_people(2);
  const Table loaded = store().create_table(people("loaded")).value();
  const Snapshot early = store().snapshot();
  EXPECT_EQ(ids_of(table.scan()), (Ids{0, 1}));
  table.erase({0}).value();
  EXPECT_EQ(ids_of(table.scan()), Ids{1});
  EXPECT_EQ(ids_of(table.scan({.read = {early}})), (Ids{0, 1}));

  Loader loader = loaded.loader({"id"}).value();
  loader.add(Key{5}).value();
  once_at(Step::load_sorted, [&] { EXPECT_EQ(ids_of(loaded.scan()), Ids()); });
  EXPECT_TRUE(loader.finish().value().ingested);
  EXPECT_EQ(ids_of(loaded.scan()), Ids{5});
}

TEST_F(Reads, AScanThatHasEndedKeepsNoFileOnDisk) {
  const auto files = [&] {
    store().settle().value();
    return std::ranges::count(std::filesystem::directory_iterator(path()), ".sst",
                              [](const auto& file) { return file.path().extension(); });
  };
  const Table table = indexed_people(10);
  store().compact().value();
  const auto when_compact = files();
  for (const bool ends_first : {true, false}) {
    add_people(store(), table, 5, ends_first ? 20 : 30);
    store().flush().value();
    std::optional<Cursor> cursor = table.scan({.index = "by_city"}).value();
    EXPECT_EQ(take(*cursor, 1), Ids{0});
    if (ends_first) cursor.reset();
    store().compact().value();
    cursor.reset();
    EXPECT_EQ(files(), when_compact);
  }
}

TEST_F(Reads, SearchFindsRowsWithAllTermsThroughWritesAndSplits) {
  const Table table = indexed_people(0);
  table.upsert({{"id", 1}, {"city", "New York"}, {"note", "new, newer, NEWEST"}}).value();
  table.upsert({{"id", 2}, {"city", "York"}}).value();
  table.create_index({.name = "words", .key = {"city", "note"}, .kind = IndexKind::search}).value();
  table.upsert({{"id", 3}, {"note", "北京大学 news"}}).value();
  table.split_at({2}).value();
  const auto matching = [&](const char* terms) {
    Ids ids = ids_of(table.scan({.index = "words", .match = terms}));
    std::ranges::sort(ids);
    return ids;
  };
  EXPECT_EQ(matching("YORK"), (Ids{1, 2}));
  EXPECT_EQ(matching("york newer"), Ids{1});
  EXPECT_EQ(matching("new*"), (Ids{1, 3}));
  EXPECT_EQ(matching("大学"), Ids{3});
  EXPECT_EQ(matching("?!"), Ids());
  table.upsert({{"id", 1}, {"city", "Boston"}}).value();
  EXPECT_EQ(matching("york"), Ids{2});
  EXPECT_EQ(matching("new"), Ids{1});
}

TEST_F(ReadThreads, AnEndpointSeesEachRowOnceAtOneSnapshot) {
  TableSpec spec = people();
  spec.salt_buckets = 3;
  const Table table = store().create_table(spec, {{1, 50}}).value();
  add_people(store(), table, 0, 100);
  table.merge_at({2}).value();
  const auto sum_and_erase = [&](const RegionInfo&, Cursor& rows) {
    for (int id = 0; id < 100; ++id) table.erase({id}).value();
    const Ids ids = take(rows, 1000);
    return std::reduce(ids.begin(), ids.end());
  };
  EXPECT_EQ(table.reduce_regions(std::int64_t{0}, sum_and_erase).value(), 4950);
  EXPECT_TRUE(fails(
      table.for_each_region([](const RegionInfo&, Cursor&) { throw std::runtime_error("oops"); }),
      ErrorCode::refused, "oops"));
}

TEST_F(ReadThreads, AScanAgreesWithAGetAtItsSnapshot) {
  const Table table = indexed_people(1);
  std::atomic<bool> done = false;
  on_threads(3, [&](int thread) {
    for (int age = 1; thread == 0 && age <= 2000; ++age) {
      EXPECT_TRUE(table.upsert({{"id", 0}, {"age", age}}).ok());
      if (age % 500 == 0) store().flush().value();
    }
    if (thread == 0) done = true;
    while (!done) {
      const ReadOptions read{store().snapshot()};
      Cursor cursor = table.scan({.read = read}).value();
      ASSERT_EQ((*cursor.next().value())["age"], table.get({0}, read).value().value()["age"]);
    }
  });
}

TEST_F(ReadThreads, ASnapshotAndItsCatalogAreOnePair) {
  const Table table = indexed_people(3);
  std::atomic<bool> done = false;
  on_threads(4, [&](int thread) {
    for (int round = 0; thread == 0 && round < 150; ++round) {
      EXPECT_TRUE((round % 2 == 0 ? table.split_at({1}) : table.merge_at({1})).ok());
    }
    if (thread == 0) done = true;
    while (!done) ASSERT_EQ(ids_of(table.scan({.index = "by_city"})), (Ids{0, 1, 2}));
  });
}

TEST_F(Reads, AScanTakesAConditionAndALimit) {
  const Table table = indexed_people(100, {{50}});
  Scan scan{.index = "by_city",
            .ranges = {Range::equal({"c1"})},
            .read = {.columns = {{"id"}}},
            .where = column("age") > 35,
            .limit = 2};
  Cursor page = table.scan(scan).value();
  EXPECT_EQ((*page.next().value())["id"], 41);
  EXPECT_EQ((*page.next().value())["id"], 51);
  EXPECT_EQ(page.next().value(), nullptr);
  scan.after = page.position().value();
  EXPECT_EQ(ids_of(table.scan(scan)), (Ids{61, 71}));

  EXPECT_EQ(ids_of(table.scan({.limit = 0})), Ids());
  EXPECT_EQ(ids_of(table.scan({.where = column("note") != "x"})), Ids());
  EXPECT_TRUE(fails(table.scan({.where = column("age")}), ErrorCode::type_mismatch, "BOOLEAN"));
  EXPECT_TRUE(fails(table.scan({.where = column("agee") > 1}), ErrorCode::not_found, "agee"));
}

}  // namespace
}  // namespace regiondb::test

#include "engine/storage/rocksdb/rocks_storage.h"
#include "region/catalog/stored_catalog.h"
#include "tests/retention/timed_test.h"

namespace regiondb::test {
namespace {

using Truncating = TimedTest;

TEST_F(Truncating, WritesNothingForEachRowAndKeepsRegionsAndIndexes) {
  const Table table = indexed_people(3000, {{1000}, {2000}});
  const Statistics before = store().statistics();
  table.truncate_region_at({1500}).value();
  table.erase_range({.min = Bound{2000}}).value();
  const Statistics after = store().statistics();
  EXPECT_EQ(after.rows_written, before.rows_written);
  EXPECT_LT(after.rows.log + after.entries.log + after.other.log - before.rows.log -
                before.entries.log - before.other.log,
            2000);
  EXPECT_EQ(table.regions().value().size(), 3);
  EXPECT_EQ(table.regions().value()[1].row_bytes, 0);
  add_people(store(), table, 1503, 1504);
  EXPECT_EQ(ids_of(table.find("by_city", {"c3"})).size(), 101);
  EXPECT_EQ(ids_of(table.scan({.ranges = {{.min = Bound{998}}}})), (Ids{998, 999, 1503}));
}

TEST_F(Truncating, AnOpenCursorStillReturnsItsWholeSnapshot) {
  const Table table = indexed_people(2000, {{1000}});
  table.create_index({.name = "by_age", .key = {"age"}, .kind = IndexKind::global}).value();
  std::vector<Cursor> cursors;
  for (const char* const index : {"", "by_city", "by_age"}) {
    cursors.push_back(table.scan({.index = index}).value());
    cursors.back().next().value();
  }
  table.truncate().value();
  add_people(store(), table, 5, 7);
  store().compact().value();
  for (Cursor& cursor : cursors) EXPECT_EQ(ids_of(std::move(cursor)).size(), 1999);
  EXPECT_EQ(ids_of(table.scan({.index = "by_age"})), (Ids{5, 6}));
}

TEST_F(Truncating, ATransactionThatReadTheTableConflicts) {
  const Table table = indexed_people(10);
  Transaction reader = store().begin().value();
  reader.upsert(table, {{"id", 1}, {"note", "x"}}).value();
  Transaction blind = store().begin().value();
  blind.replace(table, person(2)).value();
  table.truncate().value();
  EXPECT_TRUE(fails(reader.commit(), ErrorCode::conflict));
  blind.commit().value();
  EXPECT_EQ(ids_of(table.scan()), Ids{2});
}

TEST_F(Truncating, TheRangeTakesABulkLoadAndSplits) {
  const Table table = indexed_people(300, {{100}, {200}});
  add_people(store(), store().create_table(people("between")).value(), 0, 5);
  table.erase_range({.max = Bound{99}}).value();
  table.erase({100}).value();
  table.truncate_region_at({200}).value();
  for (std::int64_t id = 0; id < 200; ++id) table.erase({id}).value();
  Loader loader = table.loader({"id"}).value();
  for (std::int64_t id = 0; id < 300; ++id) loader.add(Key{id}).value();
  EXPECT_TRUE(loader.finish().value().ingested);
  table.merge_at({200}).value();
  table.split_into(7).value();
  EXPECT_EQ(ids_of(table.scan({.order = Order::any})).size(), 300);
  EXPECT_EQ(ids_of(store().table("between").value().scan()).size(), 5);
}

TEST_F(Truncating, EachDayInTurnLeavesTheCatalogSmall) {
  {
    const Table table = indexed_people(500);
    table.split_into(50).value();
    for (std::int64_t id = 0; id < 400; id += 10) table.truncate_region_at({id + 5}).value();
  }
  close();
  EXPECT_EQ(region::load_tables(engine::RocksStorage(path(), {}))
                .at("people")
                .layout->extents()
                .ids()
                .size(),
            2);
}

TEST_F(Truncating, EraseRangeShowsEachRowToObservers) {
  const Table table = indexed_people(3000, {{1000}, {2000}});
  int erased = 0;
  table
      .add_observer("count",
                    [&](const Row* /*before*/, const Row* after) {
                      erased += after == nullptr ? 1 : 0;
                      return Result<void>();
                    })
      .value();
  table.erase_range({.min = Bound{2, false}}).value();
  EXPECT_EQ(erased, 2997);
  EXPECT_EQ(ids_of(table.scan()), (Ids{0, 1, 2}));
}

TEST_F(Truncating, AFollowerWithAGlobalIndexAppliesItAtAnySize) {
  const Table table = indexed_people(6000, {{500}, {5500}});
  table.set_change_feed(true).value();
  const FeedPosition position = store().backup(path() += "-copy").value();
  const Store copy =
      Store::open(path() += "-copy", {.sync = false, .max_batch_bytes = 4096}).value();
  const Table followed = copy.table("people").value();
  followed.create_index({.name = "by_age", .key = {"age"}, .kind = IndexKind::global}).value();
  table.truncate_region_at({500}).value();
  const ChangeBatch batch = *store().changes(position).value().next().value();
  EXPECT_EQ(batch.table->start, Key{500});
  EXPECT_EQ(batch.table->end, Key{5500});

  EXPECT_TRUE(copy.apply(batch).value());
  EXPECT_EQ(ids_of(followed.scan({.index = "by_age"})), ids_of(table.scan()));
  EXPECT_EQ(copy.feed_position().value(), batch.position);
  EXPECT_TRUE(fails(followed.truncate(), ErrorCode::refused, "follower"));
  EXPECT_TRUE(is_sound(copy));
}

TEST_F(Truncating, CompactingATableReturnsItsSpace) {
  const Table table = timed_people({.ttl = seconds(10), .versions = 2});
  for (int i = 0; i < 2; ++i) add_people(store(), table, 0, 4000);
  store().flush().value();
  const auto file_bytes = [&] {
    std::uintmax_t bytes = 0;
    for (const auto& file : std::filesystem::directory_iterator(path()))
      bytes += file.path().extension() == ".sst" ? file.file_size() : 0;
    return bytes;
  };
  const std::uintmax_t before = file_bytes();
  set_clock(11);
  double done = 0;
  store()
      .compact(
          {.table = "PEOPLE",
           .job = {.progress = [&](double part) { EXPECT_GE(part, std::exchange(done, part)); }}})
      .value();
  store().settle().value();
  EXPECT_DOUBLE_EQ(done, 1);
  EXPECT_LT(file_bytes(), before / 10);
  EXPECT_TRUE(fails(store().compact({.table = "peple"}), ErrorCode::not_found));
}

}  // namespace

}  // namespace regiondb::test

#include "engine/storage/rocksdb/rocks_storage.h"
#include "region/catalog/history_keys.h"
#include "tests/retention/timed_test.h"

namespace regiondb::test {
namespace {

using Expiring = TimedTest;

TEST_F(Expiring, ARowGoesExactlyAtItsDeadline) {
  const Table table = timed_people({.ttl = seconds(10), .ttl_column = "seen"});
  table.insert({{"id", 1}, {"seen", at(0)}}).value();
  table.insert({{"id", 2}, {"seen", at(0) + std::chrono::microseconds(1)}}).value();
  table.insert({{"id", 3}}).value();
  set_clock(10);
  EXPECT_EQ(ids_of(table.scan()), (Ids{2, 3}));
}

TEST_F(Expiring, ASweepWorksOnlyOnWhatHasExpired) {
  const Table table = timed_people({.ttl = seconds(10), .versions = 3}, {{1000}, {2000}});
  add_people(store(), table, 0, 10);
  add_people(store(), table, 0, 10);
  set_clock(5);
  add_people(store(), table, 10, 3000);
  store().flush().value();
  sweep();
  const auto blocks_read = [&] {
    return store().statistics().cache_hits + store().statistics().cache_misses;
  };
  store().settle().value();
  const std::uint64_t before = blocks_read();
  sweep();
  EXPECT_EQ(blocks_read(), before);

  set_clock(11);
  sweep();
  EXPECT_LT(blocks_read() - before, 80);
  EXPECT_EQ(store().statistics().rows_swept, 10);
  set_clock(16);
  sweep();
  EXPECT_EQ(stored_keys(table), 0);
  EXPECT_EQ(run("SHOW STATS").back(), "rows_swept | 3000");
}

TEST_F(Expiring, TheSweepNeedsNoCall) {
  const Table table = timed_people({.ttl = seconds(10)});
  add_people(store(), table, 0, 10);
  std::promise<void> reached;
  once_at(Step::committed, [&] { reached.set_value(); });
  set_clock(11);
  reached.get_future().wait();
  EXPECT_EQ(stored_rows(), 0);
}

TEST_F(Expiring, ObserversSeeASweepAndCannotRefuseIt) {
  const Table table = timed_people({.ttl = seconds(10)});
  add_people(store(), table, 0, 3);
  Ids seen;
  const auto refuse = [&](const Row* before, const Row* after) -> Result<void> {
    if (after == nullptr) seen.push_back((*before)["id"].as<std::int64_t>());
    return Error{ErrorCode::refused, "no"};
  };
  table.add_observer("refuse", refuse).value();
  set_clock(11);
  sweep();
  EXPECT_EQ(seen, (Ids{0, 1, 2}));
  EXPECT_EQ(stored_rows(), 0);
}

TEST_F(Expiring, ACursorKeepsItsTimeAndItsRows) {
  const Table table = timed_people({.ttl = seconds(10)});
  add_people(store(), table, 0, 500);
  Result<Cursor> cursor = table.scan({.index = "by_city"});
  set_clock(11);
  store().compact(CompactOptions()).value();
  EXPECT_EQ(stored_rows(), 0);
  EXPECT_EQ(ids_of(std::move(cursor)).size(), 500);
}

TEST_F(Expiring, CoveringReadsNeedNoRow) {
  for (const std::string column : {"", "seen"}) {
    const Table table = timed_people({.ttl = seconds(10), .ttl_column = column});
    table.insert({{"id", 1}, {"seen", at(100)}}).value();
    Cursor cursor = table.scan({.index = "by_city", .read = {.columns = {{"id"}}}}).value();
    EXPECT_NE(cursor.next().value(), nullptr);
    EXPECT_EQ(cursor.counters().rows_read, 0);
    store().drop_table("people").value();
  }
}

TEST_F(Expiring, TheClockNeverGoesBackEvenAcrossAReopen) {
  add_people(store(), timed_people({.ttl = seconds(10)}), 0, 3);
  set_clock(11);
  EXPECT_EQ(ids_of(store().table("people").value().scan()), Ids{});
  set_clock(-100);
  EXPECT_EQ(ids_of(store().table("people").value().scan()), Ids{});
  close();
  const Table table = store().table("people").value();
  EXPECT_EQ(ids_of(table.scan()), Ids{});
  table.insert(person(1)).value();
  EXPECT_GT(table.get({1}, {.time_and_dynamic = true}).value()->time(), at(11));
}

TEST_F(Expiring, ARowThatExpiresWhileItsTtlIsRaisedStaysGone) {
  const Table table = timed_people({.ttl = seconds(10)});
  table.insert(person(1)).value();
  set_clock(5);
  table.insert(person(2)).value();
  set_clock(8);
  table.insert(person(3)).value();
  // Rows 1 and 2 expire after the first sweep has looked, and so go in the one behind the gate.
  once_at(Step::committed, [&] {
    set_clock(30);
    EXPECT_EQ(ids_of(table.scan()), Ids{3});
  });
  table.set_retention({.ttl = seconds(100)}, {.progress = [&](double /*done*/) { set_clock(16); }})
      .value();
  EXPECT_EQ(ids_of(table.scan()), Ids{3});
}

TEST_F(Expiring, AValueIsNotTakenWhileItsHolderIsBeingRefreshed) {
  const Table table = timed_people({.ttl = seconds(10)});
  table.create_index({.name = "one_age", .key = {"age"}, .unique = true}).value();
  table.insert({{"id", 1}, {"age", 7}}).value();
  set_clock(9);
  const auto rival = [&](const Row* before, const Row* after) -> Result<void> {
    if (before == nullptr || after == nullptr) return {};
    set_clock(11);
    return std::async(std::launch::async, [&] { return table.insert({{"id", 2}, {"age", 7}}); })
        .get();
  };
  table.add_observer("rival", rival).value();
  EXPECT_TRUE(fails(table.upsert({{"id", 1}, {"note", "still here"}}), ErrorCode::constraint));
  EXPECT_EQ(ids_of(table.find("one_age", {7})), Ids{2});
}

TEST_F(Expiring, ATransactionConflictsOnlyIfARowThatItSawExpires) {
  const Table table = timed_people({.ttl = seconds(10)});
  table.insert(person(1)).value();
  set_clock(5);
  table.insert(person(2)).value();
  Transaction saw_first = store().begin().value();
  saw_first.upsert(table, {{"id", 1}, {"note", "x"}}).value();
  set_clock(11);
  Transaction saw_second = store().begin().value();
  EXPECT_EQ(ids_of(saw_second.scan(table)), Ids{2});
  saw_second.insert(table, person(3)).value();
  sweep();
  EXPECT_TRUE(fails(saw_first.commit(), ErrorCode::conflict, "expired"));
  saw_second.commit().value();
  EXPECT_EQ(ids_of(table.scan()), (Ids{2, 3}));
}

TEST_F(Expiring, BulkLoadedRowsExpire) {
  const Table table = timed_people({.ttl = seconds(10)}, {{50}});
  sweep();
  Loader loader = table.loader({"id"}).value();
  for (std::int64_t id = 0; id < 100; ++id) loader.add(Key{id}).value();
  set_clock(20);
  EXPECT_TRUE(loader.finish().value().ingested);
  set_clock(29);
  EXPECT_EQ(ids_of(table.scan({.index = "by_city"})).size(), 100);
  EXPECT_TRUE(is_sound(store()));
  set_clock(31);
  sweep();
  EXPECT_EQ(stored_keys(table), 0);
}

TEST_F(Expiring, TheStatesOfDeletedRowsAreFreedToo) {
  const Table table = timed_people({.ttl = seconds(100), .keep_deleted = true});
  add_people(store(), table, 0, 5);
  table.erase_range({}).value();
  sweep();
  EXPECT_EQ(ids_of(table.scan({.all_versions = true})).size(), 5);
  set_clock(201);
  sweep();
  EXPECT_EQ(stored_keys(table), 0);
}

TEST_F(Expiring, ABackupDoesNotSweepAndSoCanStillFollow) {
  const Table table = timed_people({.ttl = seconds(10)});
  table.set_change_feed(true).value();
  add_people(store(), table, 0, 5);
  const FeedPosition position = store().backup(path() += "-copy").value();
  const Store copy = Store::open(path() += "-copy", options).value();
  set_clock(11);
  copy.compact(CompactOptions()).value();
  EXPECT_EQ(copy.verify().value().rows, 5);
  EXPECT_EQ(ids_of(copy.table("people").value().scan()), Ids{});
  sweep();
  copy.apply(*store().changes(position).value().next().value()).value();
  EXPECT_EQ(copy.verify().value().rows, 0);
}

TEST_F(Expiring, TheStatesOfADeletedRowThatExpireWhileTheTtlIsRaisedStayGone) {
  const Table table = timed_people({.ttl = seconds(10), .keep_deleted = true});
  for (const std::int64_t id : {0, 1, 2}) {
    set_clock(4 * id);
    table.insert(person(id)).value();
    if (id < 2) table.erase({id}).value();
  }
  // Row 1 expires while the first pass erases row 0.
  set_clock(11);
  once_at(Step::committed, [&] { set_clock(15); });
  table.set_retention({.ttl = seconds(100), .keep_deleted = true}).value();
  EXPECT_EQ(ids_of(table.scan({.all_versions = true})), Ids{2});
}

TEST_F(Expiring, ADamagedHistoryDoesNotStopTheSweep) {
  for (const Table table = timed_people({.ttl = seconds(10), .versions = 3});
       const int end : {5, 5})
    add_people(store(), table, 0, end);
  close();
  {
    engine::RocksStorage storage(path(), {});
    engine::Storage::Batch batch(storage);
    batch.put(engine::Family::rows, region::head_key("\x01\x81\x02"), "damaged");
    storage.write(batch, true);
  }
  EXPECT_EQ(store().verify().value().problem_count, 2);
  set_clock(11);
  sweep();
  EXPECT_EQ(stored_keys(store().table("people").value()), 0);
}

TEST_F(Expiring, AFollowerTakesNoTimeFromABatchThatItRefuses) {
  const Table table = timed_people({.ttl = seconds(10)});
  table.set_change_feed(true).value();
  table.insert(person(1)).value();
  const FeedPosition position = store().backup(path() += "-copy").value();
  const Store copy = Store::open(path() += "-copy", options).value();
  table.insert(person(2)).value();
  ChangeBatch batch = *store().changes(position).value().next().value();
  batch.time = Timestamp::max();
  EXPECT_TRUE(fails(copy.apply(batch), ErrorCode::out_of_range));
  batch.time = at(1000);
  batch.rows[0].before = batch.rows[0].after;
  EXPECT_TRUE(fails(copy.apply(batch), ErrorCode::precondition_failed));
  EXPECT_EQ(ids_of(copy.table("people").value().scan()), Ids{1});
}

TEST_F(Expiring, UsersMeetNoExpiryIndex) {
  const Table table = timed_people({.ttl = seconds(10)});
  EXPECT_EQ(table.schema().value()->indexes.size(), 1);
  EXPECT_EQ(table.index_statistics().value().size(), 1);
  EXPECT_TRUE(fails(table.drop_index(""), ErrorCode::not_found));
  EXPECT_TRUE(fails(table.drop_index("(expiry)"), ErrorCode::not_found));
  EXPECT_TRUE(fails(table.create_index({.name = ""}), ErrorCode::invalid_argument));
  table.create_index({.name = "(expiry)", .key = {"age"}}).value();
}

TEST_F(Expiring, ThreadsWriteSweepTruncateAndChangeTheTtlTogether) {
  const Table table = timed_people({.ttl = seconds(3), .versions = 2}, {{50}});
  table.create_index({.name = "one_age", .key = {"age"}, .unique = true}).value();
  on_threads(3, [&](int thread) {
    for (int i = 0; i < (thread == 0 ? 30 : 600); ++i) {
      if (thread > 0) {
        const Result<void> written =
            table.upsert({{"id", (i * 7 + thread) % 100}, {"age", i % 40}});
        EXPECT_TRUE(written.ok() || written.error().code == ErrorCode::constraint);
        continue;
      }
      set_clock(i);
      table.set_retention({.ttl = seconds(2 + i % 3), .versions = 1U + i % 2}).value();
      if (i % 5 == 0) table.truncate_region_at({i}).value();
      sweep();
      EXPECT_TRUE(is_sound(store()));
    }
  });
  set_clock(100);
  sweep();
  EXPECT_EQ(stored_keys(table), 0);
}

}  // namespace

}  // namespace regiondb::test

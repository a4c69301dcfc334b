#include <atomic>
#include <latch>
#include <map>
#include <thread>

#include "regiondb/feed_text.h"
#include "tests/feed/stores.h"

namespace regiondb::test {
namespace {

using ChangeFeed = WithStores;
using ChangeFeedThreads = WithStores;

TEST_F(ChangeFeed, HoldsEachBatchWithItsOldAndNewRows) {
  const Store store = open("db");
  const Table t = store.create_table(feed_table()).value();
  const Table u = store.create_table(feed_table("u")).value();
  const Table quiet = store.create_table(feed_table("quiet", false)).value();
  t.insert({{"id", 1}, {"city", "Oslo"}}).value();
  t.upsert({{"id", 1}, {"code", 7}}).value();
  t.replace({{"id", 1}, {"city", "Bergen"}}).value();

  Batch batch;
  batch.insert(u, {{"id", 5}}).upsert(u, {{"id", 5}, {"code", 1}}).erase(t, {1});
  batch.insert(quiet, {{"id", 1}}).insert(t, {{"id", 9}}).erase(t, {9});
  store.write(batch).value();

  EXPECT_EQ(feed_of(store), (Lines{"1: t create", "2: u create", "3: t - > 1,Oslo,NULL;",
                                   "4: t 1,Oslo,NULL > 1,Oslo,7;", "5: t 1,Oslo,7 > 1,Bergen,NULL;",
                                   "6: t 1,Bergen,NULL > -; u - > 5,NULL,1;"}));
  EXPECT_EQ(batches_of(store).back().rows.back().key, Key{5});
}

TEST_F(ChangeFeed, IsWrittenAsJsonLinesAndBulkItems) {
  const Store store = open("db");
  const Table t = store.create_table(feed_table()).value();
  t.insert({{"id", 1}, {"city", "\"a\"\n\x01\\"}}).value();
  const ChangeBatch batch = batches_of(store).back();
  const std::string values = R"({"id":1,"city":"\"a\"\n\u0001\\")";
  EXPECT_EQ(to_json_line(batch),
            R"({"position":")" + batch.position.to_string() +
                R"(","changes":[{"op":"insert","table":"t","key":[1],"old":null,"new":)" + values +
                ",\"code\":null}}]}\n");

  const std::string item =
      R"({"index":{"_index":"t","_id":"1","version":2,"version_type":"external"}})" +
      ('\n' + values + "}\n");
  const TableSpec spec = t.schema().value()->table;
  EXPECT_EQ(to_bulk_items(batch).value(), Lines{item});
  EXPECT_EQ(to_bulk_items(batch, "other").value(), Lines{});
  EXPECT_EQ(to_bulk_item(spec, *t.get({1}).value(), batch.position).value(), item);
  EXPECT_TRUE(to_bulk_mapping(spec).starts_with(R"({"properties":{"id":{"type":"long"},)"));

  t.truncate().value();
  EXPECT_EQ(to_bulk_items(batches_of(store).back()).error().code, ErrorCode::unsupported);
}

TEST_F(ChangeFeed, LeavesOutWhatFailedOrIsTheStoresOwnAffair) {
  const Store store = open("db");
  const Table t = store.create_table(feed_table()).value();
  t.insert({{"id", 1}, {"code", 1}}).value();
  const FeedPosition before = store.feed_position().value();

  t.create_index({.name = "by_code", .key = {"code"}, .unique = true}).value();
  EXPECT_FALSE(t.insert({{"id", 2}, {"code", 1}}).ok());
  EXPECT_FALSE(store.create_table(feed_table()).ok());
  t.erase({3}).value();
  t.split_at({5}).value();
  t.set_max_region_bytes(1 << 20).value();
  t.set_change_feed(true).value();
  store.create_table(feed_table("quiet", false)).value().insert({{"id", 1}}).value();
  store.drop_table("quiet").value();
  EXPECT_EQ(store.feed_position().value(), before);
}

TEST_F(ChangeFeed, ShowsRowsWithTheColumnsOfTheirTime) {
  {
    const Store store = open("db");
    const Table t = store.create_table(feed_table("t", false)).value();
    t.insert({{"id", 1}, {"city", "Oslo"}}).value();
    t.set_change_feed(true).value();
    t.add_column({.name = "rank", .type = Type::integer(), .default_value = 3}).value();
    t.upsert({{"id", 1}, {"code", 7}}).value();
    t.drop_column("CITY").value();
    t.erase({1}).value();
    t.set_change_feed(false).value();
    t.set_change_feed(true).value();
    store.drop_table("t").value();
  }
  EXPECT_EQ(
      feed_of(open("db")),
      (Lines{"1: t start with rows", "2: t add column rank", "3: t 1,Oslo,NULL,3 > 1,Oslo,7,3;",
             "4: t drop column city", "5: t 1,7,3 > -;", "6: t stop", "7: t start", "8: t drop"}));
}

TEST_F(ChangeFeed, TellsThePositionOfASnapshot) {
  const Store store = open("db");
  const Snapshot empty = store.snapshot();
  const Table t = store.create_table(feed_table()).value();
  const Snapshot created = store.snapshot();
  t.insert({{"id", 1}}).value();
  const FeedPosition now = store.feed_position().value();
  store.trim_feed(now).value();

  EXPECT_EQ(store.feed_position(empty).value(), (FeedPosition{now.history, 0}));
  EXPECT_EQ(store.feed_position(created).value(), (FeedPosition{now.history, 1}));
  EXPECT_EQ(store.feed_position(store.snapshot()).value(), now);
  EXPECT_TRUE(fails(open("other").feed_position(empty), ErrorCode::invalid_argument, "another"));
}

TEST_F(ChangeFeed, ReadsOnlyThePositionsThatItWrites) {
  const FeedPosition position{0xab, UINT64_MAX};
  EXPECT_EQ(position.to_string(), "00000000000000ab-18446744073709551615");
  EXPECT_EQ(FeedPosition::parse(position.to_string()).value(), position);
  for (const char* const text : {"", "7", "ab-1", "00000000000000ab-", "00000000000000ab-1x",
                                 "00000000000000ab-18446744073709551616", "\xff-1"}) {
    EXPECT_TRUE(fails(FeedPosition::parse(text), ErrorCode::invalid_argument, "not a position"));
  }
}

TEST_F(ChangeFeed, RefusesPositionsThatItCannotServe) {
  std::uint64_t history = 0;
  {
    const Store store = open("db");
    const Table t = store.create_table(feed_table()).value();
    for (int id = 2; id <= 5; ++id) t.insert({{"id", id}}).value();
    history = store.feed_position().value().history;
    FeedCursor overtaken = store.changes().value();
    store.trim_feed({history, 3}).value();
    store.trim_feed({history, 1}).value();
    EXPECT_TRUE(fails(overtaken.next(), ErrorCode::out_of_range, "trimmed"));
    EXPECT_TRUE(fails(overtaken.next(), ErrorCode::out_of_range, "trimmed"));
  }
  const Store store = open("db");
  const Lines kept = {"4: t - > 4,NULL,NULL;", "5: t - > 5,NULL,NULL;"};
  EXPECT_EQ(feed_of(store), kept);
  EXPECT_EQ(feed_of(store, {{history, 3}}), kept);
  EXPECT_TRUE(fails(store.changes({{history, 2}}), ErrorCode::out_of_range, "trimmed"));
  EXPECT_TRUE(fails(store.changes({{history, 6}}), ErrorCode::out_of_range, "ahead"));
  EXPECT_TRUE(fails(store.changes({{history + 1, 4}}), ErrorCode::refused, "another history"));
  EXPECT_TRUE(fails(store.trim_feed({history, 6}), ErrorCode::out_of_range, "ahead"));
  EXPECT_TRUE(fails(store.trim_feed({history + 1, 4}), ErrorCode::refused, "another history"));
}

TEST_F(ChangeFeed, CountsOnAfterEverythingIsTrimmed) {
  {
    const Store store = open("db");
    store.create_table(feed_table()).value();
    store.trim_feed(store.feed_position().value()).value();
  }
  const Store store = open("db");
  store.table("t").value().insert({{"id", 1}}).value();
  EXPECT_EQ(feed_of(store), Lines{"2: t - > 1,NULL,NULL;"});
}

TEST_F(ChangeFeed, KeepsNearlyAsMuchAsItsLimitAllows) {
  const std::string kilobyte(1000, 'x');
  open("db").create_table(feed_table()).value();
  for (int id = 0; id < 300;) {
    const Store store = open("db", {.sync = false, .max_feed_bytes = 50'000});
    const Table t = store.table("t").value();
    for (const int end = id + 100; id < end; ++id) {
      t.insert({{"id", id}, {"city", kilobyte}}).value();
    }
    const std::vector<ChangeBatch> kept = batches_of(store);
    EXPECT_LE(kept.size(), 50U);
    EXPECT_GE(kept.size(), 39U);
    EXPECT_EQ(kept.back().rows.front().key, Key{id - 1});
  }
  const Store store = open("db", {.max_feed_bytes = 1});
  store.table("t").value().insert({{"id", -1}}).value();
  EXPECT_EQ(feed_of(store), Lines{"302: t - > -1,NULL,NULL;"});
}

TEST_F(ChangeFeed, CountsItsRecordAgainstTheBatchLimit) {
  const Store store = open("db", {.sync = false, .max_batch_bytes = 3000});
  const Fields row = {{"id", 1}, {"city", std::string(2000, 'x')}};
  store.create_table(feed_table("quiet", false)).value().insert(row).value();
  EXPECT_TRUE(fails(store.create_table(feed_table()).value().insert(row), ErrorCode::limit_exceeded,
                    "max_batch_bytes"));
}

TEST_F(ChangeFeed, HasTheRowsOfALoadThatBeganWithoutIt) {
  std::function<void()> when_sorted;
  const Store store = open("db", {.sync = false}, [&](Step step) {
    if (step == Step::load_sorted) when_sorted();
  });
  const Table t = store.create_table(feed_table("t", false)).value();
  when_sorted = [&] { t.set_change_feed(true).value(); };
  Loader loader = t.loader({"id"}).value();
  loader.add(Key{1}).value();
  EXPECT_FALSE(loader.finish().value().ingested);
  EXPECT_EQ(feed_of(store), (Lines{"1: t start", "2: t - > 1,NULL,NULL;"}));
}

TEST_F(ChangeFeedThreads, AWaitingReaderGetsEveryRowOfALoad) {
  constexpr std::size_t count = 3500;
  const Store store = open("db");
  const Table t = store.create_table(feed_table()).value();
  FeedCursor feed = store.changes(store.feed_position().value()).value();
  const std::jthread loading([&] {
    Loader loader = t.loader({"id"}).value();
    for (std::size_t id = count; id-- > 0;) loader.add(Key{id}).value();
    loader.finish().value();
  });
  for (std::size_t id = 0; id < count;) {
    const ChangeBatch* const batch = feed.next(std::chrono::minutes(1)).value();
    ASSERT_NE(batch, nullptr);
    for (const RowChange& change : batch->rows) ASSERT_EQ(change.key, Key{id++});
  }
}

TEST_F(ChangeFeedThreads, AWaitEndsWhenTimeIsUpOrOnRequest) {
  FeedCursor feed = open("db").changes().value();
  EXPECT_EQ(feed.next(std::chrono::milliseconds(1)).value(), nullptr);
  const std::jthread waiting([&](const std::stop_token& stop) {
    EXPECT_EQ(feed.next(std::chrono::milliseconds::max(), stop).value(), nullptr);
    EXPECT_TRUE(stop.stop_requested());
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

TEST_F(ChangeFeedThreads, AWriteThatStallsBeforeItsCommitIsNotSkipped) {
  std::atomic<bool> stall = true;
  std::latch stalled(1);
  std::latch released(1);
  const Store store = open("db", {}, [&](Step step) {
    if (step != Step::committing || !stall.exchange(false)) return;
    stalled.count_down();
    released.wait();
  });
  const Table t = store.create_table(feed_table()).value();
  std::jthread first([&] { t.insert({{"id", 1}, {"city", "A"}}).value(); });
  stalled.wait();
  t.insert({{"id", 2}, {"city", "B"}}).value();
  const ChangeBatch saved = batches_of(store).back();
  released.count_down();
  first.join();

  EXPECT_EQ(text_of(saved.rows.at(0).after), "2,B,NULL");
  EXPECT_EQ(feed_of(store, saved.position), Lines{"3: t - > 1,A,NULL;"});
}

TEST_F(ChangeFeedThreads, EachOldRowIsTheNewRowBeforeIt) {
  constexpr int writers = 4;
  constexpr int rounds = 150;
  const Store store = open("db");
  const Table t = store.create_table(feed_table()).value();
  FeedPosition position = store.feed_position().value();
  std::vector<std::jthread> threads;
  threads.reserve(writers);
  for (int writer = 0; writer < writers; ++writer) {
    threads.emplace_back([&, writer] {
      for (int round = 0; round < rounds; ++round) {
        t.upsert({{"id", round % 5}, {"code", writer * rounds + round}}, {.sync = round % 50 == 0})
            .value();
      }
    });
  }

  std::map<std::int64_t, std::optional<Row>> replayed;
  for (int read = 0; read < writers * rounds; ++read) {
    FeedCursor resumed = store.changes(position).value();
    const ChangeBatch* const batch = resumed.next(std::chrono::minutes(1)).value();
    ASSERT_NE(batch, nullptr);
    ASSERT_EQ(batch->position.sequence, position.sequence + 1);
    position = resumed.position();
    const RowChange& change = batch->rows.at(0);
    std::optional<Row>& row = replayed[change.key[0].as<std::int64_t>()];
    ASSERT_EQ(text_of(change.before), text_of(row));
    row = change.after;
  }
  for (const auto& [id, row] : replayed) EXPECT_EQ(text_of(t.get({id}).value()), text_of(row));
}

}  // namespace
}  // namespace regiondb::test

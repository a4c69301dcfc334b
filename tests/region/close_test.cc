#include <map>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

using Closing = StoreTest;

template <typename T>
testing::AssertionResult is_closed(const Result<T>& result) {
  return fails(result, ErrorCode::refused, "closed");
}

TEST_F(Closing, FreesTheDirectoryAndLeavesHandlesThatFail) {
  options.sort_bytes = 16 << 10;
  const Table table = indexed_people(3000, {{50}});
  table.set_change_feed(true).value();
  add_people(store(), table, 0, 1);
  const Store old = store();
  const Snapshot snapshot = old.snapshot();
  Cursor cursor = table.scan({.index = "by_city"}).value();
  const Row* const row = cursor.next().value();
  FeedCursor feed = old.changes().value();
  feed.next().value();
  Loader loader = table.loader({"id"}).value();
  for (int id = 0; id < 3000; ++id) loader.add(Key{id}).value();
  Transaction transaction = old.begin().value();
  transaction.erase(table, {1}).value();
  Session session(old);
  Result<Reply> spilled = session.execute("SELECT * FROM people ORDER BY -age");
  spilled.value().next().value();

  old.close().value();
  close();
  EXPECT_EQ(ids_of(store().table("people").value().scan()).size(), 3000);

  EXPECT_EQ((*row)["id"], 0);
  EXPECT_EQ(cursor.counters().regions_sought, 2);
  EXPECT_TRUE(is_closed(cursor.next()));
  EXPECT_TRUE(is_closed(feed.next()));
  EXPECT_TRUE(is_closed(loader.finish()));
  EXPECT_TRUE(is_closed(transaction.commit()));
  EXPECT_TRUE(is_closed(read_all(std::move(spilled))));
  EXPECT_TRUE(is_closed(session.execute("SELECT * FROM people")));
  EXPECT_TRUE(is_closed(table.get({1}, {snapshot})));
  EXPECT_TRUE(is_closed(table.get({1}, {old.snapshot()})));
  EXPECT_TRUE(is_closed(table.erase({1})));
  EXPECT_TRUE(is_closed(table.split_at({7})));
  EXPECT_TRUE(is_closed(old.verify()));
  EXPECT_TRUE(is_closed(old.begin()));
  EXPECT_EQ(old.statistics().rows_written, 3001);
  EXPECT_TRUE(old.close().ok());
}

using ClosingThreads = StoreTest;

TEST_F(ClosingThreads, CancelsLongWorkAndWaitsForIt) {
  const Table table = indexed_people(100);
  const Store old = store();
  auto split = pause_at(Step::captured, [&] { return table.split_at({50}); });
  auto reader = std::async(std::launch::async, [feed = old.changes().value()]() mutable {
    return feed.next(std::chrono::hours(1));
  });
  once_closing([&] { split.resumed.set_value(); });
  old.close().value();
  EXPECT_TRUE(fails(split.outcome.get(), ErrorCode::cancelled));
  reader.wait();
  close();
  EXPECT_EQ(store().table("people").value().regions().value().size(), 1);
}

TEST_F(ClosingThreads, AmidCallsLosesNoAcknowledgedWrite) {
  for (int round = 0; round < 10; ++round) {
    const Table table = round == 0 ? indexed_people(0) : store().table("people").value();
    const Store old = store();
    std::atomic<std::int64_t> written = std::ssize(ids_of(table.scan()));
    const std::int64_t enough = written + 20;
    on_threads(4, [&](int thread) {
      while (thread == 0 &&
             old.transact([&](Transaction& t) { return t.insert(table, person(written)); }).ok())
        ++written;
      while (thread == 1 || thread == 2) {
        Result<Cursor> cursor = table.scan({.index = "by_city", .read = {old.snapshot()}});
        if (!cursor.ok() || !cursor.value().next().ok()) break;
      }
      while (thread == 3 && written < enough) std::this_thread::yield();
      if (thread == 3) old.close().value();
    });
    close();
    ASSERT_EQ(std::ssize(ids_of(store().table("people").value().scan())), written);
  }
}

using ReadOnly = StoreTest;

TEST_F(ReadOnly, ReadsBesideOtherReadersAndWritesNothing) {
  const auto files = [&] {
    std::map<std::string, std::filesystem::file_time_type> times;
    times["."] = std::filesystem::last_write_time(path());
    for (const auto& file : std::filesystem::recursive_directory_iterator(path())) {
      times[file.path()] = file.last_write_time();
    }
    return times;
  };
  const StoreOptions reading{.sort_bytes = 16 << 10, .read_only = true};
  indexed_people(3000, {{50}});
  EXPECT_TRUE(fails(Store::open(path(), reading), ErrorCode::in_use));
  close();
  const auto before = files();
  {
    const Store first = Store::open(path(), reading).value();
    const Store second = Store::open(path(), reading).value();
    EXPECT_TRUE(fails(Store::open(path()), ErrorCode::in_use));
    const Table table = first.table("people").value();
    first.settle().value();
    EXPECT_EQ(ids_of(table.find("by_city", {"c1"})).size(), 300);
    EXPECT_EQ(
        read_all(Session(second).execute("SELECT * FROM people ORDER BY -age")).value().size(),
        3000);
    EXPECT_GT(second.statistics().spilled_bytes, 0);
    EXPECT_TRUE(is_sound(second));

    for (const std::string_view sql :
         {"DELETE FROM people", "DELETE FROM people WHERE id = -1", "DROP TABLE people",
          "CREATE INDEX i ON people (age)", "ALTER TABLE people SPLIT AT (7)",
          "CREATE TABLE t (k BIGINT PRIMARY KEY)"}) {
      EXPECT_TRUE(fails(Session(first).execute(sql), ErrorCode::refused, "read-only")) << sql;
    }
    EXPECT_TRUE(fails(table.loader({"id"}), ErrorCode::refused, "read-only"));
    EXPECT_TRUE(fails(first.compact(), ErrorCode::refused, "read-only"));
    const TemporaryDirectory elsewhere;
    first.backup(elsewhere.path() / "copy").value();
    EXPECT_EQ(Store::open(elsewhere.path() / "copy").value().verify().value().rows, 3000);
    first.close().value();
  }
  EXPECT_EQ(files(), before);
}

}  // namespace
}  // namespace regiondb::test

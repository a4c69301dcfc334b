// What definitions promise across reopening, crashes, threads, loads and followers.

#include <thread>

#include "tests/feed/stores.h"

namespace regiondb::test {
namespace {

Lines answer_of(Session& session, std::string_view sql) {
  Lines rows;
  for (const Row& row : session.execute(sql).value()) rows.push_back(text_of(row));
  return rows;
}

Lines answer_of(const Store& store, std::string_view sql) {
  Session session(store);
  return answer_of(session, sql);
}

void run_all(const Store& store, const Lines& statements) {
  Session session(store);
  for (const std::string& sql : statements) session.execute(sql).value();
}

std::int64_t next_of(Session& session) {
  return std::stoll(answer_of(session, "SELECT NEXT VALUE FOR s").at(0));
}

void follow(const Store& follower, const Store& leader) {
  for (const ChangeBatch& batch : batches_of(leader)) follower.apply(batch).value();
}

class Definitions : public WithStores {};
class DefinitionsOnThreads : public WithStores {};

TEST_F(Definitions, OutlastAReopenWithNoGaps) {
  run_all(open("db"), {"CREATE TABLE t (a INTEGER CHECK (a > 0))", "INSERT INTO t VALUES (7), (7)",
                       "DELETE FROM t", "ALTER TABLE t RENAME TO u", "CREATE SCHEMA empty",
                       "CREATE VIEW v (b) AS SELECT a FROM u", "CREATE SEQUENCE s",
                       "INSERT INTO u VALUES (NEXT VALUE FOR s)"});
  const Store store = open("db");
  run_all(store, {"INSERT INTO u VALUES (NEXT VALUE FOR s)"});
  ASSERT_EQ(store.tables().size(), 1);
  EXPECT_EQ(rows_of(store.tables()[0]), (Lines{"3,1", "4,2"}));
  EXPECT_TRUE(fails(store.tables()[0].insert({{"a", 0}}), ErrorCode::constraint, "a > 0"));
  EXPECT_EQ(answer_of(store, "SHOW CREATE VIEW v"), Lines{"CREATE VIEW v (b) AS SELECT a FROM u;"});
  EXPECT_EQ(answer_of(store, "SHOW SCHEMAS"), Lines{"empty"});
  EXPECT_TRUE(is_sound(store));
}

// A backup is what a crash at that moment would have left.
TEST_F(Definitions, ACrashRepeatsNoNumber) {
  const Store store = open("db");
  run_all(store, {"CREATE SEQUENCE s CACHE 7", "CREATE TABLE t (a INTEGER)"});
  Session session(store);
  std::int64_t rows = 0;
  for (const std::int64_t more : {1, 1000, 1, 1}) {
    Batch batch;
    for (std::int64_t i = 0; i < more; ++i) batch.insert(store.table("t").value(), {});
    store.write(batch).value();
    rows += more;
    session.execute("DELETE FROM t").value();
    const std::int64_t given = next_of(session);

    const Store crashed = copy_of(store, "after " + std::to_string(rows));
    Session later(crashed);
    EXPECT_GT(next_of(later), given);
    later.execute("INSERT INTO t VALUES (1)").value();
    EXPECT_GT(std::stoll(rows_of(crashed.table("t").value()).at(0)), rows);
  }
}

TEST_F(Definitions, APromotedFollowerRepeatsNoNumber) {
  const Store leader = open("leader");
  const Store follower = copy_of(leader, "follower");
  run_all(leader, {"CREATE SEQUENCE s", "CREATE TABLE t (a INTEGER) CHANGE_FEED=true",
                   "INSERT INTO t VALUES (1), (2), (3)", "DELETE FROM t WHERE a > 1"});
  Session session(leader);
  next_of(session);
  follow(follower, leader);
  const std::int64_t given = next_of(session);

  Session taking_over(follower);
  EXPECT_TRUE(fails(taking_over.execute("SELECT NEXT VALUE FOR s").value().next(),
                    ErrorCode::refused, "follower"));
  taking_over.execute("CREATE VIEW own AS SELECT a FROM t").value();
  follower.promote().value();
  EXPECT_GT(next_of(taking_over), given);
  taking_over.execute("INSERT INTO t VALUES (9)").value();
  EXPECT_EQ(rows_of(follower.table("t").value()), (Lines{"1,1", "4,9"}));
}

TEST_F(Definitions, AFollowerRepeatsRenamesAndChangesOfSeveralColumns) {
  const Store leader = open("leader");
  run_all(leader, {"CREATE TABLE t (id INT PRIMARY KEY, a INT CHECK (a > 0), b INT, c INT CHECK (c "
                   "> 0)) CHANGE_FEED=true",
                   "INSERT INTO t VALUES (1, 2, 3, 4)"});
  const Store follower = copy_of(leader, "follower");
  const Table table = follower.table("t").value();
  table.create_index({.name = "own", .key = {column("a") + 1}}).value();
  run_all(leader, {"ALTER TABLE t ADD d UNSIGNED_INT DEFAULT 5, e VARCHAR",
                   "ALTER TABLE t DROP COLUMN c, b", "ALTER TABLE t RENAME COLUMN a TO z",
                   "ALTER TABLE t RENAME TO u", "INSERT INTO u VALUES (2, 7, 8, 'x')"});
  follow(follower, leader);

  Lines wanted = answer_of(leader, "SHOW CREATE TABLE u");
  wanted.emplace_back("CREATE LOCAL INDEX own ON u (z + 1);");
  EXPECT_EQ(answer_of(follower, "SHOW CREATE TABLE u"), wanted);
  EXPECT_EQ(table.name(), "u");
  EXPECT_EQ(rows_of(table), (Lines{"1,2,5,NULL", "2,7,8,x"}));
  EXPECT_EQ(ids_of(table.find("own", {8})), Ids{2});
  EXPECT_TRUE(fails(table.rename("w"), ErrorCode::refused, "follower"));
  EXPECT_TRUE(is_sound(follower));
}

TEST_F(Definitions, EachWayToWriteMeetsTheChecks) {
  const Store store = open("db");
  TableSpec spec = feed_table("t", /*change_feed=*/false);
  spec.columns[1].default_value = "";
  spec.checks = {{column("code") > column("id"), "above"}, {column("city") != ""}};
  const Table table = store.create_table(spec).value();
  const auto is_refused = [](const auto& result) {
    return fails(result, ErrorCode::constraint, "CHECK");
  };

  Loader loader = table.loader({"id", "code"}).value();
  EXPECT_TRUE(is_refused(loader.add(Key{2, 1})));
  loader.add(Key{1, 2}).value();
  EXPECT_TRUE(is_refused(loader.finish()));

  table.insert({{"id", 5}, {"city", "Oslo"}, {"code", 6}}).value();
  const Fields low = {{"id", 5}, {"city", "Oslo"}, {"code", 5}};
  EXPECT_TRUE(is_refused(table.replace(low)));
  EXPECT_TRUE(is_refused(table.upsert({{"id", 5}, {"code", 1}})));
  EXPECT_TRUE(is_refused(table.modify({5}, [](Row& row, bool /*exists*/) {
    row["city"] = "";
    return Edit::write;
  })));
  EXPECT_TRUE(is_refused(store.begin().value().upsert(table, low)));
  Batch two_rows;
  two_rows.replace(table, low).replace(table, {{"id", 1}, {"city", "Lima"}, {"code", 2}});
  EXPECT_TRUE(is_refused(store.write(two_rows)));
  loader = table.loader({"id", "code"}).value();
  loader.add(Key{7, 8}).value();
  EXPECT_TRUE(is_refused(loader.finish()));
  EXPECT_EQ(rows_of(table), Lines{"5,Oslo,6"});
}

TEST_F(Definitions, ALoadNumbersItsRows) {
  const Store store = open("db");
  run_all(store,
          {"CREATE TABLE keyless (a INT)",
           "CREATE TABLE keyed (a INT PRIMARY KEY, n INT GENERATED BY DEFAULT AS IDENTITY)"});
  // The first load of each finds it empty, and the second does not.
  for (const Table& table : store.tables()) {
    for (const int first : {7, 8}) {
      Loader loader = table.loader({"a"}).value();
      for (const int a : {first, first + 1}) loader.add(Key{a}).value();
      loader.finish().value();
    }
  }
  EXPECT_EQ(rows_of(store.table("keyless").value()), (Lines{"1,7", "2,8", "3,8", "4,9"}));
  EXPECT_EQ(rows_of(store.table("keyed").value()), (Lines{"7,1", "8,2", "9,3"}));
}

TEST_F(Definitions, APreparedStatementNoticesUseAndRenames) {
  const Store store = open("db");
  run_all(store, {"CREATE SCHEMA s", "CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)",
                  "CREATE TABLE other (a INT)", "INSERT INTO other VALUES (2)"});
  Session session(store);
  Statement statement = session.prepare("SELECT a FROM t").value();
  const auto answer = [&] { return text_of(*statement.execute().value().next().value()); };
  EXPECT_EQ(answer(), "1");
  session.execute("USE s").value();
  EXPECT_EQ(answer(), "1");
  store.table("other").value().rename("s.t").value();
  EXPECT_EQ(answer(), "2");
  session.execute("USE DEFAULT").value();
  EXPECT_EQ(answer(), "1");
  store.table("t").value().rename("gone").value();
  EXPECT_TRUE(fails(statement.execute(), ErrorCode::not_found, "no table named t"));
}

TEST_F(Definitions, ATransactionTakesNoOtherTableForOneThatItHasRead) {
  const Store store = open("db");
  run_all(store, {"CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)", "CREATE TABLE u (a INT)"});
  Session session(store);
  session.execute("BEGIN").value();
  EXPECT_EQ(answer_of(session, "SELECT a FROM t"), Lines{"1"});
  run_all(store, {"ALTER TABLE t RENAME TO old", "ALTER TABLE u RENAME TO t"});
  EXPECT_TRUE(fails(session.execute("SELECT a FROM t"), ErrorCode::not_found, "is named u"));
  session.execute("ROLLBACK").value();
  EXPECT_EQ(answer_of(session, "SELECT a FROM t"), Lines{});
}

TEST_F(Definitions, AViewIsReadAtTheSnapshot) {
  const Store store = open("db");
  Session early(store, {.snapshot = store.snapshot()});
  run_all(store, {"CREATE VIEW v AS SELECT 1"});
  Session late(store, {.snapshot = store.snapshot()});
  run_all(store, {"DROP VIEW v"});
  EXPECT_TRUE(fails(early.execute("SHOW CREATE VIEW v"), ErrorCode::not_found));
  EXPECT_EQ(answer_of(late, "SHOW CREATE VIEW v"), Lines{"CREATE VIEW v AS SELECT 1;"});
}

TEST(ParseExpression, ReadsWhatToSqlWrites) {
  const Expression condition = is_in(column("a b"), {1, 2}) || like(column("check"), "it's%");
  EXPECT_EQ(parse_expression(condition.to_sql()).value().to_sql(), condition.to_sql());
  EXPECT_TRUE(fails(parse_expression("a), CHECK (b"), ErrorCode::syntax));
  EXPECT_TRUE(fails(parse_expression("a > ?"), ErrorCode::invalid_argument));
}

TEST_F(DefinitionsOnThreads, TransactionsTakeDistinctNumbersAndNeverConflict) {
  constexpr int threads = 4;
  constexpr int rounds = 100;
  const Store store = open("db");
  run_all(store, {"CREATE SEQUENCE s CACHE 3", "CREATE TABLE t (a BIGINT)"});
  const auto insert = [&] {
    for (int round = 0; round < rounds; ++round) {
      // A session each, so that unused values are given back all the time.
      Session session(store);
      for (const char* sql :
           {"BEGIN", "INSERT INTO t VALUES (NEXT VALUE FOR s), (NEXT VALUE FOR s)", "COMMIT"})
        EXPECT_TRUE(session.execute(sql).ok()) << sql;
    }
  };
  std::vector<std::jthread> writers(threads);
  for (std::jthread& writer : writers) writer = std::jthread(insert);
  writers.clear();
  EXPECT_EQ(answer_of(store, "SELECT COUNT(*), COUNT(DISTINCT a) FROM t"), Lines{"800,800"});
}

TEST_F(DefinitionsOnThreads, RenamingsDisturbNoWriterBuildOrSplit) {
  constexpr int rounds = 20;
  const Store store = open("db");
  const Store follower = copy_of(store, "follower");
  run_all(store, {"CREATE TABLE t (a INT CHECK (a >= 0), b INT) CHANGE_FEED=true",
                  "CREATE LOCAL INDEX kept ON t (b + 1) INCLUDE (a) WHERE b IS NULL"});
  const Table table = store.table("t").value();
  int rows = 0;
  {
    const std::jthread writer([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++rows) EXPECT_TRUE(table.insert({{"a", rows}}).ok());
    });
    const std::jthread reshaper([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        EXPECT_TRUE(table.split_at({5}).ok());
        EXPECT_TRUE(table.rebuild_index("kept").ok());
        EXPECT_TRUE(table.merge_at({5}).ok());
      }
    });
    for (int round = 0; round < rounds; ++round) {
      run_all(store, {"ALTER TABLE t RENAME COLUMN b TO c", "ALTER TABLE t RENAME TO u",
                      "ALTER TABLE u ADD b INT, d UNSIGNED_INT", "ALTER TABLE u DROP COLUMN d, b",
                      "ALTER TABLE u RENAME TO t", "ALTER TABLE t RENAME COLUMN c TO b"});
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
  EXPECT_TRUE(is_sound(store));
  follow(follower, store);
  for (const Store* const each : {&store, &follower})
    EXPECT_EQ(answer_of(*each, "SELECT COUNT(DISTINCT a) FROM t"), Lines{std::to_string(rows)});
}

}  // namespace
}  // namespace regiondb::test

#include <atomic>
#include <barrier>
#include <thread>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

using Sessions = SqlTest;

TEST_F(Sessions, EachQueryUsesTheIndexMadeJustBeforeIt) {
  run("CREATE TABLE TEST (ID VARCHAR NOT NULL PRIMARY KEY, COL1 VARCHAR, COL2 VARCHAR) "
      "COLUMN_ENCODED_BYTES=0;");
  run("upsert into TEST values('1', '2', '3');");
  run("upsert into TEST values" +
      list_of(3000, ",", [](std::size_t i) { return fmt::format("('k{0}', 'a{0}', 'b{0}')", i); }));
  const auto check = [&](const std::string& query, const std::string& path, const Lines& rows) {
    EXPECT_EQ(run("EXPLAIN " + query).at(0), "INDEX SCAN TEST USING " + path);
    EXPECT_EQ(run(query), rows);
  };
  run("CREATE INDEX IDX_COL1 ON TEST(COL1);");
  check("select * from TEST where COL1='2';", "IDX_COL1 (global)", {"1 | 2 | 3"});
  run("create index IDX_COL1_COVER_COL2 on TEST(COL1) include(COL2);");
  check("select col2 from TEST where COL1='2';", "IDX_COL1_COVER_COL2 (global, covering)", {"3"});
  run("CREATE INDEX CONCATE_IDX ON TEST (UPPER(COL1||COL2));");
  check("SELECT * FROM TEST WHERE UPPER(COL1||COL2)='23';", "CONCATE_IDX (global)", {"1 | 2 | 3"});
}

TEST_F(Sessions, APreparedStatementFollowsTheSchema) {
  indexed_people(30);
  Statement find = session().prepare("SELECT * FROM people WHERE city = ? AND age > 20").value();
  Statement age = session().prepare("UPDATE people SET age = age + ? WHERE id = ?").value();
  const auto found = [&] { return read_all(find.execute({"c3"})); };
  EXPECT_EQ(found().value(), Lines{"23 | c3 | 23 | NULL"});
  EXPECT_EQ(age.execute({1, 23}).value().changed(), 1);
  run("DROP INDEX by_city");
  run("ALTER TABLE people DROP COLUMN note");
  run("ALTER TABLE people ADD pets INTEGER DEFAULT 2");
  EXPECT_EQ(age.execute({1, 23}).value().changed(), 1);
  EXPECT_EQ(found().value(), Lines{"23 | c3 | 25 | 2"});
  run("DROP TABLE people");
  EXPECT_TRUE(fails(found(), ErrorCode::not_found, "people"));
  run("CREATE TABLE people (age DOUBLE, city TEXT, id INTEGER PRIMARY KEY)");
  run("INSERT INTO people VALUES (20, 'c3', 23)");
  EXPECT_EQ(age.execute({0.5, 23}).value().changed(), 1);
  EXPECT_EQ(found().value(), Lines{"20.5 | c3 | 23"});
}

TEST_F(Sessions, ParametersTakeTheirTypesFromValuesAndContext) {
  run("CREATE TABLE t (day DATE PRIMARY KEY, n DECIMAL(5,2))");
  Statement put = session().prepare("UPSERT INTO t VALUES (?, ?)").value();
  put.execute({"2024-02-29", 1}).value();
  put.execute({"2024-03-01", nullptr}).value();
  put.execute({"2024-03-02", 2.125}).value();
  EXPECT_TRUE(fails(put.execute({"2024-03-03", "x"}), ErrorCode::type_mismatch, "column n"));
  EXPECT_TRUE(fails(put.execute({"2024-03-03"}), ErrorCode::invalid_argument, "parameters"));
  EXPECT_EQ(run("SELECT n FROM t WHERE day >= ? LIMIT ? OFFSET ?", {"2024-02-29", 5, 1}),
            (Lines{"NULL", "2.13"}));
  EXPECT_EQ(run("SELECT n FROM t WHERE day = ?", {nullptr}), Lines{});
  Statement same = session().prepare("SELECT ? = ?").value();
  EXPECT_EQ(read_all(same.execute({1, 1.0})).value(), Lines{"true"});
  EXPECT_EQ(read_all(same.execute({nullptr, "a"})).value(), Lines{"NULL"});
  EXPECT_EQ(read_all(same.execute({"b", "a"})).value(), Lines{"false"});
  EXPECT_TRUE(fails(same.execute({"\xff", "a"}), ErrorCode::out_of_range, "UTF-8"));
}

TEST_F(Sessions, RepliesOfOneStatementKeepTheirOwnParametersAndSnapshots) {
  indexed_people(30);
  Statement find = session().prepare("SELECT id + ? FROM people WHERE city = ?").value();
  Result<Reply> first = find.execute({100, "c1"});
  run("DELETE FROM people WHERE id < 15");
  Result<Reply> second = find.execute({200, "c2"});
  run("DROP TABLE people");
  EXPECT_EQ(read_all(std::move(first)).value(), (Lines{"101", "111", "121"}));
  EXPECT_EQ(read_all(std::move(second)).value(), Lines{"222"});
}

TEST_F(Sessions, APartialIndexIsProvedAnewForEachParameter) {
  indexed_people(300);
  run("CREATE INDEX old ON people (age) WHERE age > 290");
  Statement count = session().prepare("SELECT COUNT(*) FROM people WHERE age > ?").value();
  EXPECT_EQ(read_all(count.execute({295})).value(), Lines{"4"});
  EXPECT_EQ(read_all(count.execute({100})).value(), Lines{"199"});
}

TEST_F(Sessions, AKeptChoiceIsMadeAgainOnceItHasBeenCostly) {
  const Table table = indexed_people(200);
  run("UPDATE /*+ NO_INDEX */ people SET city = 'same'");
  Statement count = session().prepare("SELECT COUNT(age) FROM people WHERE city = ?").value();
  const auto index_scans = [&] { return table.index_statistics().value().at(0).scans; };
  EXPECT_EQ(read_all(count.execute({"same"})).value(), Lines{"200"});
  EXPECT_EQ(index_scans(), 0);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(read_all(count.execute({"none"})).value(), Lines{"0"});
  EXPECT_GT(index_scans(), 25);
}

TEST_F(Sessions, TheLastPageCostsWhatTheFirstDoes) {
  indexed_people(3000, {{1000}, {2000}});
  const auto page = [](std::string_view after) {
    return fmt::format("SELECT * FROM people WHERE (city, id) > ({}) ORDER BY city, id LIMIT 10",
                       after);
  };
  EXPECT_EQ(run(page("'c0', 2980")).at(1), "1 | c1 | 1 | NULL");
  for (const char* after : {"'c0', 0", "'c5', 1505", "'c9', 2009"}) {
    EXPECT_LT(counter(page(after), "entries read"), 50) << after;
    EXPECT_LT(counter(page(after), "rows fetched"), 50) << after;
  }
  EXPECT_LE(counter("SELECT MIN(city), MAX(id) FROM people", "rows fetched"), 20);
}

TEST_F(Sessions, SortsAndGroupsSpillToTheSameAnswers) {
  const Lines queries = {
      "SELECT id FROM people ORDER BY note DESC, age % 7, id",
      "SELECT id FROM people ORDER BY note DESC, id LIMIT 1500 OFFSET 10",
      "SELECT DISTINCT note, id % 2 FROM people",
      "SELECT note, COUNT(*), SUM(age), MIN(city), COUNT(DISTINCT id % 2) FROM people GROUP BY 1",
      "SELECT city, COUNT(DISTINCT note), SUM(DISTINCT age / 2), MAX(note) FROM people GROUP BY 1",
  };
  options.sort_bytes = 32 << 10;
  indexed_people(2000);
  const std::string fill =
      "UPDATE people SET note = 'a fairly long note, number ' || id * 37 % 701";
  run(fill);
  const TemporaryDirectory directory;
  const Store roomy = Store::open(directory.path(), {.sync = false}).value();
  add_people(roomy, roomy.create_table(people()).value(), 0, 2000);
  Session(roomy).execute(fill).value();
  for (const std::string& query : queries) {
    const std::uint64_t spilled = store().statistics().spilled_bytes;
    EXPECT_EQ(run(query), read_all(Session(roomy).execute(query)).value()) << query;
    EXPECT_GT(store().statistics().spilled_bytes, spilled) << query;
  }
  EXPECT_EQ(roomy.statistics().spilled_bytes, 0);
}

TEST_F(Sessions, NoCacheKeepsWhatIsReadOutOfTheCache) {
  indexed_people(1000);
  store().compact().value();
  const auto misses_of_a_second_run = [&](const std::string& sql) {
    run(sql);
    const std::uint64_t before = store().statistics().cache_misses;
    run(sql);
    return store().statistics().cache_misses - before;
  };
  EXPECT_GT(misses_of_a_second_run("SELECT /*+ NO_CACHE */ SUM(age) FROM people"), 0);
  EXPECT_EQ(misses_of_a_second_run("SELECT SUM(age) FROM people"), 0);
}

TEST_F(Sessions, CancellingEndsOpenRepliesAndNoLaterStatement) {
  indexed_people(100);
  Reply reply = session().execute("SELECT * FROM people").value();
  ASSERT_NE(reply.next().value(), nullptr);
  session().cancel();
  EXPECT_TRUE(fails(reply.next(), ErrorCode::cancelled));
  EXPECT_TRUE(fails(reply.next(), ErrorCode::cancelled));
  EXPECT_EQ(run("SELECT COUNT(*) FROM people"), Lines{"100"});
}

TEST_F(Sessions, ACancelledBuildLeavesNoIndex) {
  indexed_people(100);
  once_at(Step::captured, [&] { session().cancel(); });
  EXPECT_TRUE(fails(attempt("CREATE INDEX by_age ON people (age)"), ErrorCode::cancelled));
  EXPECT_EQ(run("SHOW INDEXES ON people").size(), 1);
}

TEST_F(Sessions, AResultIsRefusedAndNeverCut) {
  options.max_result_rows = 10;
  indexed_people(11);
  EXPECT_EQ(run("SELECT * FROM people LIMIT 10").size(), 10);
  EXPECT_EQ(run("SELECT * FROM people WHERE id > 0").size(), 10);
  EXPECT_EQ(run("SELECT COUNT(*) FROM people WHERE id IN (SELECT age FROM people)"), Lines{"11"});
  EXPECT_TRUE(fails(session().execute("SELECT 1 LIMIT 11"), ErrorCode::limit_exceeded, "LIMIT 11"));
  EXPECT_TRUE(fails(attempt("SELECT * FROM people"), ErrorCode::limit_exceeded, "max_result_rows"));
}

TEST_F(Sessions, AStatementThatOutgrowsABatchFailsWhole) {
  options.max_batch_bytes = 8 << 10;
  const Table table = indexed_people(0);
  for (int first = 0; first < 1000; first += 50) add_people(store(), table, first, first + 50);
  for (const char* sql : {"DELETE FROM people", "UPDATE people SET city = 'x' WHERE id < 400",
                          "INSERT INTO people SELECT id + 1000 FROM people"}) {
    EXPECT_TRUE(fails(attempt(sql), ErrorCode::limit_exceeded, "LIMIT")) << sql;
  }
  EXPECT_EQ(run("SELECT COUNT(*), MAX(city) FROM people"), Lines{"1000 | c9"});
  EXPECT_EQ(session().execute("DELETE FROM people LIMIT 50").value().changed(), 50);
}

TEST_F(Sessions, AStatementThatWritesLittleCannotGatherRowsWithoutBound) {
  options.max_batch_bytes = 1 << 20;
  std::string columns;
  for (int i = 0; i < 1000; ++i) columns += ", c" + std::to_string(i) + " INTEGER";
  run("CREATE TABLE wide (id BIGINT PRIMARY KEY" + columns + ")");
  indexed_people(2000);
  run("UPSERT INTO wide (id) SELECT id FROM people");
  run("UPSERT INTO wide SELECT * FROM wide LIMIT 100");
  EXPECT_TRUE(fails(attempt("UPSERT INTO wide SELECT * FROM wide"), ErrorCode::limit_exceeded,
                    "statement is too large"));
}

TEST_F(Sessions, ShowCreateTableMakesTheSameTableAgain) {
  run(R"(CREATE TABLE s."a ""b" ("select" TEXT, f.end DECIMAL(5,2) NOT NULL DEFAULT -1.5, k DATE,
         x VARBINARY(3) DEFAULT X'00', CONSTRAINT pk PRIMARY KEY ("select", k DESC))
         SALT_BUCKETS=2, MULTI_TENANT=true, MAX_REGION_BYTES=0)");
  run(R"(CREATE UNIQUE INDEX "i 1" ON s."a ""b" (-end * (2 - -1) DESC, k) INCLUDE (x)
         WHERE NOT (k, end) > (DATE '2020-01-01', 1) OR "select" NOT LIKE 'a!%' ESCAPE '!'
         SALT_BUCKETS=3)");
  run(R"(CREATE SEARCH INDEX words ON s."a ""b" ("select"))");
  run(R"(ALTER INDEX words ON s."a ""b" UNUSABLE)");
  const std::string show = R"(SHOW CREATE TABLE s."a ""b")";
  const Lines statements = run(show);
  ASSERT_EQ(statements.size(), 4);
  run(R"(DROP TABLE "s.a ""b")");
  for (const std::string& statement : statements) run(statement);
  EXPECT_EQ(run(show), statements);
}

TEST_F(Sessions, ShowGivesRegionsIndexesAndStatistics) {
  indexed_people(20, {{10}});
  run("SELECT id FROM people WHERE city = 'c1'");
  Lines seen;
  for (const Row& row : session().execute("SHOW REGIONS ON people").value()) {
    seen.push_back(row["start"].to_string() + " " + row["end"].to_string());
  }
  for (const Row& row : session().execute("SHOW INDEXES ON people").value()) {
    seen.push_back(row["state"].to_string() + " " + row["scans"].to_string());
  }
  seen.push_back(run("SHOW STATS").at(0));
  EXPECT_EQ(seen, (Lines{"NULL (10)", "(10) NULL", "ACTIVE 1", "rows_written | 20"}));
}

// Statements beside other writers.

using SqlThreads = SqlTest;

TEST_F(SqlThreads, NoIncrementIsLost) {
  indexed_people(30);
  run("CREATE INDEX by_age ON people (age)");
  on_threads(50, [&](int thread) {
    Session own(store());
    for (int i = 0; i < 4; ++i) {
      const char* sql = thread % 2 == 0 ? "UPDATE people SET age = age + 1 WHERE city = 'c0'"
                                        : "UPSERT INTO people (id) VALUES (0), (10), (20) "
                                          "ON DUPLICATE KEY UPDATE age = age + 1";
      EXPECT_EQ(own.execute(sql).value().changed(), 3);
    }
  });
  EXPECT_EQ(run("SELECT age FROM people WHERE age > 100 ORDER BY age"),
            (Lines{"200", "210", "220"}));
}

TEST_F(SqlThreads, ARowChangedBetweenScanAndLockIsCheckedAgain) {
  const Table table = indexed_people(40);
  Batch rival;
  rival.erase(table, {1}).upsert(table, {{"id", 11}, {"city", "away"}});
  rival.upsert(table, {{"id", 21}, {"age", 500}});
  auto paused = pause_at(Step::committing, [&] { return store().write(rival).ok(); });
  // The update's snapshot is older than its scan, and so than the rival's commit.
  auto update = std::async(std::launch::async, [&] {
    return Session(store())
        .execute("UPDATE /*+ INDEX(people by_city) */ people SET age = age + 1 WHERE city = 'c1'")
        .value()
        .changed();
  });
  while (table.index_statistics().value().at(0).scans == 0) std::this_thread::yield();
  EXPECT_TRUE(paused.resume());
  EXPECT_EQ(update.get(), 2);
  EXPECT_EQ(run("SELECT id, age FROM people WHERE id % 10 = 1"),
            (Lines{"11 | 11", "21 | 501", "31 | 32"}));
}

TEST_F(SqlThreads, OfTwoInsertsOfOneKeyOrOneUniqueValueExactlyOneWins) {
  constexpr int rounds = 50;
  indexed_people(0, {{1000}});
  run("CREATE UNIQUE LOCAL INDEX one_age ON people (age)");
  std::atomic<int> wins = 0;
  std::barrier together(2);
  on_threads(2, [&](int thread) {
    Session own(store());
    for (int round = 0; round < rounds; ++round) {
      for (const Key& row : {Key{-1 - round, nullptr}, Key{1000 * thread + round, round}}) {
        together.arrive_and_wait();
        const auto reply = own.execute("INSERT INTO people (id, age) VALUES (?, ?)", row);
        wins += reply.ok() ? 1 : 0;
        EXPECT_TRUE(reply.ok() || fails(reply, ErrorCode::constraint));
      }
    }
  });
  EXPECT_EQ(wins, 2 * rounds);
  EXPECT_EQ(run("SELECT COUNT(*), COUNT(DISTINCT age) FROM people"), Lines{"100 | 50"});
}

TEST_F(SqlThreads, AnUpdateSurvivesColumnsThatMove) {
  run("CREATE TABLE t (" +
      list_of(30, "", [](std::size_t i) { return fmt::format("c{} TEXT, ", i); }) +
      "n INTEGER DEFAULT 0, id INTEGER PRIMARY KEY)");
  run("INSERT INTO t (id) VALUES (1), (2), (3)");
  std::atomic<bool> dropping = true;
  std::atomic<int> updates = 0;
  on_threads(3, [&](int thread) {
    Session own(store());
    for (int i = 0; thread == 0 && i < 30; ++i) {
      EXPECT_TRUE(own.execute(fmt::format("ALTER TABLE t DROP COLUMN c{}", i)).ok());
    }
    if (thread == 0) dropping = false;
    Statement update = own.prepare("UPDATE t SET n = n + 1").value();
    for (; dropping; ++updates) update.execute().value();
  });
  EXPECT_EQ(run("SELECT DISTINCT n FROM t"), Lines{std::to_string(updates)});
}

TEST_F(SqlThreads, UpsertSelectIntoItselfNeverReadsItsOwnRows) {
  const Table table = indexed_people(40);
  on_threads(5, [&](int thread) {
    Session own(store());
    for (int round = 0; round < 5; ++round) {
      if (thread == 4) {
        table.split_at({round * 90 + 5}).value();
        continue;
      }
      const Reply reply =
          own.execute("UPSERT INTO people SELECT id + ?, city, age FROM people WHERE city = ?",
                      {40 << round, fmt::format("c{}", thread)})
              .value();
      EXPECT_EQ(reply.changed(), 4U << round);
    }
  });
  EXPECT_EQ(run("SELECT COUNT(*) FROM people"), Lines{std::to_string(24 + 4 * 128)});
}

TEST_F(SqlThreads, UpsertSelectRunsDuringAPausedSplit) {
  const Table table = indexed_people(10);
  int rows = 10;
  for (const Step step : {Step::intended, Step::captured, Step::ingested, Step::caught_up}) {
    auto split = pause_at(step, [&table, rows] { return table.split_at({rows - 5}).ok(); });
    run("UPSERT INTO people SELECT id + ?, city FROM people WHERE city >= 'c'", {rows});
    rows *= 2;
    EXPECT_TRUE(split.resume());
    EXPECT_EQ(ids_of(table.find("by_city", {"c3"})).size(), rows / 10);
  }
}

TEST_F(SqlThreads, QueriesReadOnAcrossASplitAndAMerge) {
  indexed_people(300, {{100}});
  const char* const groups = "SELECT city, COUNT(*), MAX(id) FROM people GROUP BY city";
  ASSERT_EQ(std::ranges::count(run(std::string("EXPLAIN ") + groups), "GROUP BY city (streaming)"),
            1);
  for (const char* sql : {groups, "SELECT city, id FROM people ORDER BY city, id",
                          "SELECT city, id FROM people ORDER BY city DESC, id DESC"}) {
    const Lines expected = run(sql);
    ASSERT_GT(counter(sql, "entries read"), 0);
    Reply reply = session().execute(sql).value();
    Lines lines = {line_of(*reply.next().value())};
    run("ALTER TABLE people SPLIT AT (200)");
    lines.push_back(line_of(*reply.next().value()));
    run("ALTER TABLE people MERGE AT (200)");
    for (const Row& row : reply) lines.push_back(line_of(row));
    EXPECT_EQ(lines, expected);
  }
}

}  // namespace
}  // namespace regiondb::test

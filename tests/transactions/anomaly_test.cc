// The anomalies that the Hermitage suite (github.com/ept/hermitage) lists, and Fekete's read-only
// one. Rows are found by value, so that an index serves where there is one.

#include <tuple>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

/// The kind of index, and whether the table is split, or merged again, after each statement.
using Setting = std::tuple<std::string, bool>;

class Anomaly : public SqlTest, public testing::WithParamInterface<Setting> {
 protected:
  void SetUp() override {
    run("CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER)");
    run("INSERT INTO t VALUES (1, 10), (2, 20)");
    if (kind() == "none") return;
    run(fmt::format("CREATE {} INDEX by_v ON t (v)", kind() == "local" ? "LOCAL" : ""));
    const Lines plan = run(hinted("EXPLAIN SELECT * FROM t WHERE v = 10"));
    ASSERT_NE(plan.front().find("by_v"), std::string::npos) << plan.front();
  }

  static const std::string& kind() { return std::get<0>(GetParam()); }

  static std::string hinted(std::string sql) {
    for (const std::string_view verb : {"SELECT", "UPDATE", "DELETE"}) {
      const std::size_t at = sql.find(verb);
      if (kind() == "none" || at == std::string::npos) continue;
      sql.insert(at + verb.size(), " /*+ INDEX(t by_v) */");
    }
    return sql;
  }

  Session begun() {
    Session session(store());
    session.execute("BEGIN").value();
    return session;
  }

  Lines in(Session& session, const std::string& sql) {
    Lines lines = read_all(session.execute(hinted(sql))).value();
    std::ranges::sort(lines);
    if (std::get<1>(GetParam())) {
      run((is_split_ = !is_split_) ? "ALTER TABLE t SPLIT AT (2)" : "ALTER TABLE t MERGE AT (2)");
    }
    return lines;
  }
  Lines all_in(Session& session) { return in(session, "SELECT * FROM t WHERE v >= 0"); }
  Lines all() { return all_in(session()); }

  static testing::AssertionResult conflicts(Session& session) {
    return fails(session.execute("COMMIT"), ErrorCode::conflict, "table t");
  }

 private:
  bool is_split_ = false;
};

const Lines untouched = {"1 | 10", "2 | 20"};

TEST_P(Anomaly, G0WritesDoNotInterleave) {
  Session a = begun();
  Session b = begun();
  in(a, "UPSERT INTO t VALUES (1, 11)");
  in(b, "UPSERT INTO t VALUES (1, 12)");
  in(b, "UPSERT INTO t VALUES (2, 22)");
  in(a, "UPSERT INTO t VALUES (2, 21)");
  in(a, "COMMIT");
  EXPECT_EQ(all(), (Lines{"1 | 11", "2 | 21"}));
  in(b, "COMMIT");
  EXPECT_EQ(all(), (Lines{"1 | 12", "2 | 22"}));
}

TEST_P(Anomaly, G1aNoReadOfWhatIsRolledBack) {
  Session a = begun();
  in(a, "UPDATE t SET v = 101 WHERE v = 10");
  Session b = begun();
  EXPECT_EQ(all_in(b), untouched);
  in(a, "ROLLBACK");
  EXPECT_EQ(all_in(b), untouched);
  in(b, "COMMIT");
  EXPECT_EQ(all(), untouched);
}

TEST_P(Anomaly, G1bNoReadOfAnIntermediateValue) {
  Session a = begun();
  in(a, "UPDATE t SET v = 101 WHERE v = 10");
  Session b = begun();
  EXPECT_EQ(all_in(b), untouched);
  in(a, "UPDATE t SET v = 11 WHERE v = 101");
  in(a, "COMMIT");
  EXPECT_EQ(all_in(b), untouched);
  in(b, "COMMIT");
  EXPECT_EQ(all(), (Lines{"1 | 11", "2 | 20"}));
}

TEST_P(Anomaly, G1cNoCircularFlow) {
  Session a = begun();
  Session b = begun();
  in(a, "UPDATE t SET v = 11 WHERE v = 10");
  in(b, "UPDATE t SET v = 22 WHERE v = 20");
  EXPECT_EQ(in(a, "SELECT * FROM t WHERE v >= 20"), Lines{"2 | 20"});
  EXPECT_EQ(in(b, "SELECT * FROM t WHERE v < 20"), Lines{"1 | 10"});
  in(a, "COMMIT");
  EXPECT_TRUE(conflicts(b));
  EXPECT_EQ(all(), (Lines{"1 | 11", "2 | 20"}));
}

TEST_P(Anomaly, OTVAnObservedTransactionDoesNotVanish) {
  Session a = begun();
  Session b = begun();
  in(a, "UPSERT INTO t VALUES (1, 11), (2, 19)");
  in(b, "UPSERT INTO t VALUES (1, 12)");
  in(a, "COMMIT");
  Session c = begun();
  EXPECT_EQ(in(c, "SELECT * FROM t WHERE v < 15"), Lines{"1 | 11"});
  in(b, "UPSERT INTO t VALUES (2, 18)");
  in(b, "COMMIT");
  EXPECT_EQ(in(c, "SELECT * FROM t WHERE v > 15"), Lines{"2 | 19"});
  in(c, "COMMIT");
}

TEST_P(Anomaly, PMPAPredicateKeepsItsRows) {
  Session a = begun();
  Session b = begun();
  EXPECT_EQ(in(a, "SELECT * FROM t WHERE v = 30"), Lines());
  in(b, "INSERT INTO t VALUES (3, 30)");
  in(b, "COMMIT");
  EXPECT_EQ(in(a, "SELECT * FROM t WHERE v > 25"), Lines());
  in(a, "COMMIT");
}

TEST_P(Anomaly, PMPAWritesPredicateKeepsItsRows) {
  Session a = begun();
  Session b = begun();
  in(a, "UPDATE t SET v = v + 10 WHERE v >= 0");
  in(b, "DELETE FROM t WHERE v = 20");
  in(a, "COMMIT");
  EXPECT_TRUE(conflicts(b));
  EXPECT_EQ(all(), (Lines{"1 | 20", "2 | 30"}));
}

TEST_P(Anomaly, P4NoLostUpdate) {
  Session a = begun();
  Session b = begun();
  EXPECT_EQ(in(a, "SELECT * FROM t WHERE v = 10"), Lines{"1 | 10"});
  EXPECT_EQ(in(b, "SELECT * FROM t WHERE v = 10"), Lines{"1 | 10"});
  in(a, "UPSERT INTO t VALUES (1, 11)");
  in(b, "UPSERT INTO t VALUES (1, 12)");
  in(a, "COMMIT");
  EXPECT_TRUE(conflicts(b));
  EXPECT_EQ(all(), (Lines{"1 | 11", "2 | 20"}));
}

TEST_P(Anomaly, GSingleNoReadSkew) {
  Session reader = begun();
  Session deleter = begun();
  Session b = begun();
  EXPECT_EQ(in(reader, "SELECT * FROM t WHERE v < 15"), Lines{"1 | 10"});
  EXPECT_EQ(in(deleter, "SELECT * FROM t WHERE v < 15"), Lines{"1 | 10"});
  in(b, "UPSERT INTO t VALUES (1, 12), (2, 18)");
  in(b, "COMMIT");
  EXPECT_EQ(in(reader, "SELECT * FROM t WHERE v > 15"), Lines{"2 | 20"});
  in(reader, "COMMIT");
  in(deleter, "DELETE FROM t WHERE v = 20");
  EXPECT_TRUE(conflicts(deleter));
  EXPECT_EQ(all(), (Lines{"1 | 12", "2 | 18"}));
}

TEST_P(Anomaly, G2ItemNoWriteSkew) {
  Session a = begun();
  Session b = begun();
  EXPECT_EQ(in(a, "SELECT * FROM t WHERE v IN (10, 20)"), untouched);
  EXPECT_EQ(in(b, "SELECT * FROM t WHERE v IN (10, 20)"), untouched);
  in(a, "UPSERT INTO t VALUES (1, 11)");
  in(b, "UPSERT INTO t VALUES (2, 21)");
  in(a, "COMMIT");
  EXPECT_TRUE(conflicts(b));
  EXPECT_EQ(all(), (Lines{"1 | 11", "2 | 20"}));
}

TEST_P(Anomaly, G2NoWriteSkewOnAPredicate) {
  Session a = begun();
  Session b = begun();
  EXPECT_EQ(in(a, "SELECT * FROM t WHERE v >= 30"), Lines());
  EXPECT_EQ(in(b, "SELECT * FROM t WHERE v >= 30"), Lines());
  in(a, "INSERT INTO t VALUES (3, 30)");
  in(b, "INSERT INTO t VALUES (4, 42)");
  in(a, "COMMIT");
  EXPECT_TRUE(conflicts(b));
  EXPECT_EQ(all(), (Lines{"1 | 10", "2 | 20", "3 | 30"}));
}

TEST_P(Anomaly, AReaderSeesNoImpossibleState) {
  Session withdrawal = begun();
  EXPECT_EQ(all_in(withdrawal), untouched);
  Session deposit = begun();
  in(deposit, "UPDATE t SET v = v + 5 WHERE v = 20");
  in(deposit, "COMMIT");
  Session report = begun();
  EXPECT_EQ(all_in(report), (Lines{"1 | 10", "2 | 25"}));
  in(report, "COMMIT");
  in(withdrawal, "UPSERT INTO t VALUES (1, 0)");
  EXPECT_TRUE(conflicts(withdrawal));
}

TEST_P(Anomaly, WorkOnOtherRowsIsNoConflict) {
  Session a = begun();
  Session b = begun();
  const bool indexed = kind() != "none";
  in(a, fmt::format("UPDATE t SET v = 11 WHERE {}", indexed ? "v = 10" : "id < 2"));
  in(b, fmt::format("UPDATE t SET v = 21 WHERE {}", indexed ? "v = 20" : "id >= 2"));
  in(a, "COMMIT");
  in(b, "COMMIT");
  EXPECT_EQ(all(), (Lines{"1 | 11", "2 | 21"}));
}

TEST_P(Anomaly, ThreadsLoseNoIncrementOfALoneStatement) {
  constexpr int each = 100;
  on_threads(3, [&](int thread) {
    Session own(store());
    for (int i = 0; i < each; ++i) {
      if (thread < 2) own.execute("UPSERT INTO t SELECT id, v + 1 FROM t WHERE id = 1").value();
      if (thread == 2 && i % 10 == 0) all();
    }
  });
  EXPECT_EQ(all(), (Lines{fmt::format("1 | {}", 10 + 2 * each), "2 | 20"}));
}

TEST_P(Anomaly, ThreadsCannotBothPassTheGuardOfALoneStatement) {
  const std::string take =
      hinted("UPDATE t SET v = v - 10 WHERE id = ? AND (SELECT SUM(v) FROM t WHERE v >= 0) >= 30");
  // The first is held just before its write, and the second then reads what the first read.
  auto first = pause_at(Step::committing,
                        [&] { return Session(store()).execute(take, {1}).value().changed(); });
  const std::uint64_t scans = store().statistics().scans.count;
  auto second = std::async(std::launch::async,
                           [&] { return Session(store()).execute(take, {2}).value().changed(); });
  while (store().statistics().scans.count == scans) std::this_thread::yield();
  EXPECT_EQ(first.resume(), 1);
  EXPECT_EQ(second.get(), 0);
  EXPECT_EQ(all(), (Lines{"1 | 0", "2 | 20"}));
}

INSTANTIATE_TEST_SUITE_P(Hermitage, Anomaly,
                         testing::Combine(testing::Values("none", "local", "global"),
                                          testing::Bool()),
                         [](const auto& info) {
                           return std::get<0>(info.param) +
                                  (std::get<1>(info.param) ? "_split" : "");
                         });

}  // namespace
}  // namespace regiondb::test

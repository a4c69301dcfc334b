#include "tests/retention/timed_test.h"

namespace regiondb::test {
namespace {

using RetentionSql = TimedTest;

TEST_F(RetentionSql, OptionsAreShownAndChanged) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, Day DATE) ttl='60', TTL_COLUMN=day VERSIONS=3, "
      "KEEP_DELETED_CELLS=true");
  const std::string table = "CREATE TABLE t (id INTEGER NOT NULL, Day DATE, PRIMARY KEY (id))";
  EXPECT_EQ(run("SHOW CREATE TABLE t"),
            Lines{table + " TTL=60, TTL_COLUMN=Day, VERSIONS=3, KEEP_DELETED_CELLS=true;"});
  EXPECT_TRUE(fails(attempt("ALTER TABLE t DROP COLUMN day"), ErrorCode::refused, "TTL_COLUMN"));
  run("ALTER TABLE t SET TTL=FOREVER, TTL_COLUMN=NULL, VERSIONS=1, KEEP_DELETED_CELLS=false");
  EXPECT_EQ(run("SHOW CREATE TABLE t"), Lines{table + ";"});

  const auto set = [&](const std::string& option) {
    return attempt("ALTER TABLE t SET " + option);
  };
  EXPECT_TRUE(fails(set("TTL=0"), ErrorCode::invalid_argument, "no row"));
  EXPECT_TRUE(fails(set("TTL=-1"), ErrorCode::invalid_argument, "FOREVER"));
  EXPECT_TRUE(fails(set("TTL=FORVER"), ErrorCode::invalid_argument, "FOREVER"));
  EXPECT_TRUE(fails(set("TTL=9223372036854775807"), ErrorCode::limit_exceeded));
  EXPECT_TRUE(fails(set("TTL_COLUMN=dya"), ErrorCode::not_found, "did you mean Day"));
  EXPECT_TRUE(fails(set("TTL_COLUMN=id"), ErrorCode::type_mismatch));
  EXPECT_TRUE(fails(set("VERSIONS=0"), ErrorCode::invalid_argument));
  EXPECT_TRUE(fails(set("VERSIONS=4294967297"), ErrorCode::limit_exceeded));
}

TEST_F(RetentionSql, NoPlanShowsAnExpiredRow) {
  run("CREATE TABLE t (a INTEGER, day DATE, b INTEGER, c VARCHAR, PRIMARY KEY (a, day DESC)) "
      "MULTI_TENANT=true, TTL=86400, TTL_COLUMN=day");
  run("CREATE LOCAL INDEX by_b ON t (b)");
  run("CREATE SEARCH INDEX by_c ON t (c)");
  run("INSERT INTO t VALUES (1, '2030-01-01', 1, 'x'), (2, '2030-01-02', 1, 'x')");
  set_clock(86400);
  for (const std::string where : {"TRUE", "b = 1", "MATCH(by_c, 'x')", "b = 1 OR MATCH(by_c, 'x')",
                                  "a IN (SELECT a FROM t)"}) {
    EXPECT_EQ(run("SELECT a FROM t WHERE " + where), Lines{"2"}) << where;
  }
  EXPECT_EQ(run("SELECT MIN(a), COUNT(*) FROM t"), Lines{"2 | 1"});
  EXPECT_EQ(session()
                .execute("UPDATE t SET b = 2 WHERE a = 1 AND day = DATE '2030-01-01'")
                .value()
                .changed(),
            0);
  sweep();
  EXPECT_EQ(stored_rows(), 1);
}

TEST_F(RetentionSql, EarlierStatesAreRead) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, v VARCHAR) VERSIONS=3, KEEP_DELETED_CELLS=true");
  run("CREATE LOCAL INDEX by_v ON t (v)");
  for (int second = 0; const char* const value : {"a", "b", "c", "d"}) {
    set_clock(second += 10);
    run("UPSERT INTO t VALUES (1, ?), (2, ?)", {value, value});
  }
  set_clock(50);
  run("DELETE FROM t WHERE id = 2");
  EXPECT_EQ(run("SELECT v FROM t FOR SYSTEM_TIME ALL WHERE id = 1"), (Lines{"b", "c", "d"}));
  EXPECT_EQ(run("SELECT x.id, v FROM t FOR SYSTEM_TIME ALL x ORDER BY id, ROW_TIME() DESC LIMIT 2"),
            (Lines{"1 | d", "1 | c"}));
  EXPECT_EQ(run("SELECT id FROM t FOR SYSTEM_TIME ALL WHERE v = 'b'"), (Lines{"1", "2"}));
  EXPECT_EQ(run("SELECT id, COUNT(*) FROM t FOR SYSTEM_TIME ALL GROUP BY id"),
            (Lines{"1 | 3", "2 | 3"}));
  EXPECT_EQ(run("SELECT id, v FROM t FOR SYSTEM_TIME ALL WHERE id = 2 ORDER BY v DESC"),
            (Lines{"2 | d", "2 | c", "2 | b"}));
  Statement as_of = session().prepare("SELECT * FROM t FOR SYSTEM_TIME AS OF ?").value();
  EXPECT_EQ(read_all(as_of.execute({at(15)})).value(), Lines{});
  EXPECT_EQ(read_all(as_of.execute({at(30)})).value(), (Lines{"1 | c", "2 | c"}));
  EXPECT_EQ(read_all(as_of.execute({"2030-01-01 00:00:50"})).value(), Lines{"1 | d"});
  EXPECT_TRUE(fails(read_all(as_of.execute({nullptr})), ErrorCode::out_of_range, "NULL"));
  EXPECT_EQ(run("SELECT PHOENIX_ROW_TIMESTAMP() FROM t WHERE v = 'd'"),
            Lines{Value(at(40)).to_string()});
  EXPECT_EQ(run("SELECT * FROM t WHERE ROW_TIME() > ?", {at(0)}), Lines{"1 | d"});
  EXPECT_EQ(session().execute("DELETE FROM t WHERE ROW_TIME() < ?", {at(40)}).value().changed(), 0);
  EXPECT_EQ(
      session().execute("UPDATE t SET v = 'e' WHERE ROW_TIME() = ?", {at(40)}).value().changed(),
      1);
  EXPECT_TRUE(
      fails(attempt("CREATE INDEX i ON t (ROW_TIME())"), ErrorCode::invalid_argument, "ROW_TIME"));
}

TEST_F(RetentionSql, ATimeRisesWithEachWriteAndNeedsATimedTable) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY)");
  EXPECT_TRUE(fails(attempt("SELECT ROW_TIME() FROM t"), ErrorCode::invalid_argument, "VERSIONS"));
  EXPECT_TRUE(fails(attempt("SELECT * FROM t FOR SYSTEM_TIME ALL"), ErrorCode::invalid_argument,
                    "VERSIONS"));
  run("ALTER TABLE t SET VERSIONS=9");
  for (int i = 0; i < 5; ++i) run("UPSERT INTO t VALUES (1)");
  EXPECT_EQ(run("SELECT COUNT(DISTINCT ROW_TIME()) FROM t FOR SYSTEM_TIME ALL"), Lines{"5"});
}

TEST_F(RetentionSql, DynamicColumnsAreStoredByName) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER)");
  run("CREATE LOCAL INDEX by_v ON t (v)");
  run("UPSERT INTO t (id, colour VARCHAR, price DECIMAL(6,2)) VALUES (1, 'red', 1.5), (2, NULL, "
      "2)");
  run("UPSERT INTO t (id, Size INTEGER) VALUES (1, 9)");
  run("UPSERT INTO t VALUES (1, 5)");
  run("UPDATE t SET v = v + 1");
  run("ALTER TABLE t ADD w INTEGER");
  EXPECT_EQ(run("SELECT * FROM t (colour VARCHAR, size INTEGER)"),
            (Lines{"1 | 6 | NULL | red | 9", "2 | NULL | NULL | NULL | NULL"}));
  EXPECT_EQ(run("SELECT x.price FROM t (price DECIMAL(6,2)) x WHERE v = 6"), Lines{"1.50"});
  EXPECT_EQ(run("SELECT id FROM t (colour VARCHAR) WHERE colour IS NULL"), Lines{"2"});
  EXPECT_EQ(run("SELECT * FROM t WHERE id = 1"), Lines{"1 | 6 | NULL"});

  run("INSERT INTO t (id, size INTEGER) VALUES (1, 0) ON DUPLICATE KEY UPDATE size = size + 1");
  run("UPSERT INTO t (id, colour VARCHAR, twice INTEGER) SELECT id, NULL, 2 * size FROM t (size "
      "INTEGER)");
  EXPECT_EQ(run("SELECT colour, twice FROM t (colour VARCHAR, twice INTEGER) WHERE id = 1"),
            Lines{"NULL | 20"});
  EXPECT_TRUE(fails(attempt("INSERT INTO t (id, size INTEGER) VALUES (1, 0)"),
                    ErrorCode::constraint, "(1)"));
  EXPECT_TRUE(
      fails(attempt("SELECT size FROM t (size VARCHAR)"), ErrorCode::type_mismatch, "INTEGER"));
  EXPECT_TRUE(fails(attempt("UPSERT INTO t (id, size DATE) VALUES (1, NULL)"),
                    ErrorCode::type_mismatch, "INTEGER"));
  EXPECT_TRUE(fails(attempt("UPSERT INTO t (id, code VARCHAR(1)) VALUES (1, 'ab')"),
                    ErrorCode::out_of_range));
  EXPECT_TRUE(fails(attempt("SELECT * FROM t (v VARCHAR)"), ErrorCode::type_mismatch));
  EXPECT_TRUE(
      fails(attempt("SELECT * FROM t (a DATE, A DATE)"), ErrorCode::invalid_argument, "twice"));
  EXPECT_TRUE(fails(attempt("SELECT size FROM t"), ErrorCode::not_found));
}

TEST_F(RetentionSql, ATransactionThatGivesEveryColumnLosesNoDynamicOne) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER)");
  Transaction transaction = store().begin().value();
  transaction.upsert(store().table("t").value(), {{"id", 1}, {"v", 1}}).value();
  run("UPSERT INTO t (id, colour VARCHAR) VALUES (1, 'red')");
  EXPECT_TRUE(fails(transaction.commit(), ErrorCode::conflict));
}

TEST_F(RetentionSql, ATransactionThatGivesEveryColumnBringsBackNoDynamicOne) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER)");
  run("UPSERT INTO t (id, colour VARCHAR) VALUES (1, 'red')");
  const Table table = store().table("t").value();
  Transaction transaction = store().begin().value();
  transaction.upsert(table, {{"id", 1}, {"v", 1}}).value();
  table.replace({{"id", 1}}).value();
  EXPECT_TRUE(fails(transaction.commit(), ErrorCode::conflict));
}

TEST_F(RetentionSql, ThreadsThatSetOtherOptionsUndoNoneOfThem) {
  run("CREATE TABLE t (id INTEGER PRIMARY KEY) TTL=1");
  on_threads(2, [&](int thread) {
    Session own(store());
    for (int n = 2; n <= 100; ++n) {
      own.execute(thread == 0 ? "ALTER TABLE t SET TTL=?" : "ALTER TABLE t SET VERSIONS=?", {n})
          .value();
      const Retention now = store().table("t").value().schema().value()->table.retention;
      ASSERT_EQ(thread == 0 ? now.ttl.value().count() : now.versions, n);
    }
  });
}

TEST_F(RetentionSql, TruncationIsAChangeOfSchema) {
  run("CREATE TABLE t (tenant VARCHAR, id INTEGER, v INTEGER, PRIMARY KEY (tenant, id)) "
      "MULTI_TENANT=true SPLIT ON (('b', 5))");
  run("INSERT INTO t VALUES ('a', 1, 1), ('b', 1, 2), ('b', 9, 3)");
  EXPECT_TRUE(fails(Session(store(), {.tenant = "a"}).execute("TRUNCATE TABLE t"),
                    ErrorCode::refused, "tenant"));
  EXPECT_TRUE(fails(attempt("TRUNCATE TABLE t WHERE id = 1"), ErrorCode::syntax));
  run("ALTER TABLE t TRUNCATE REGION AT ('b', 4)");
  EXPECT_EQ(run("SELECT v FROM t"), Lines{"3"});
  run("CREATE UNIQUE INDEX by_v ON t (v)");
  EXPECT_TRUE(fails(attempt("ALTER TABLE t TRUNCATE REGION AT ('z')"), ErrorCode::refused, "by_v"));
  run("TRUNCATE TABLE t");
  run("INSERT INTO t VALUES ('b', 8, 3)");
  EXPECT_EQ(run("SELECT id FROM t WHERE tenant = 'b' AND v = 3"), Lines{"8"});
}

TEST_F(RetentionSql, ItsWordsAreStillNames) {
  run("CREATE TABLE truncate (for INTEGER PRIMARY KEY, of INTEGER, region INTEGER, system_time "
      "INTEGER, row_time INTEGER)");
  run("INSERT INTO truncate (for, of, region, system_time, row_time) VALUES (1, 2, 3, 4, 5)");
  EXPECT_EQ(run("SELECT for.for for, of AS of, region + system_time + row_time FROM truncate for"),
            Lines{"1 | 2 | 12"});
}

}  // namespace

}  // namespace regiondb::test

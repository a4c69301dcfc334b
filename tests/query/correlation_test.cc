#include <fmt/format.h>

#include <string>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class Correlation : public SqlTest {
 protected:
  void SetUp() override {
    run("CREATE TABLE shop.t (id INT PRIMARY KEY, f.g INT, x INT)");
    run("CREATE TABLE t (id INT PRIMARY KEY, f.g INT, x INT)");
    run("CREATE TABLE u (k INT PRIMARY KEY)");
    run("INSERT INTO t VALUES (1, 1, 10), (2, 1, 20), (3, 2, 5)");
  }
};

TEST_F(Correlation, IsRefusedWhereverASubqueryStands) {
  const Lines statements = {
      "SELECT {} FROM t",
      "SELECT id FROM t WHERE x = {}",
      "SELECT id FROM t WHERE x IN {}",
      "SELECT id FROM t WHERE NOT EXISTS {}",
      "SELECT SUM({}) FROM t",
      "SELECT COUNT(*) FROM t GROUP BY {}",
      "SELECT g FROM t GROUP BY g HAVING g < {}",
      "SELECT id FROM t ORDER BY {}",
      "SELECT id FROM t LIMIT {}",
      "SELECT id FROM t OFFSET {}",
      "SELECT id FROM t WHERE x = (SELECT 1) OR x = {}",
      "SELECT id FROM t WHERE EXISTS (SELECT * FROM u WHERE k = {})",
      "SELECT id FROM shop.t WHERE x = {}",
      "SELECT k FROM u WHERE k IN (SELECT id FROM t WHERE x = {})",
      "UPDATE t SET x = {}",
      "UPDATE t SET x = 0 WHERE x < {}",
      "DELETE FROM t WHERE x < {}",
      "DELETE FROM t LIMIT {}",
      "EXPLAIN ANALYZE DELETE FROM t WHERE x < {}",
      "UPSERT INTO t SELECT id, g, {} FROM t",
      "UPSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE x = {}",
  };
  const Lines subqueries = {
      "(SELECT MAX(x) FROM t b WHERE b.g = t.g)",
      "(SELECT MAX(T.x) FROM t AS b)",
      "(SELECT MAX(x) FROM t b WHERE g = t.f.g)",
      "(SELECT MAX(x) FROM shop.t b WHERE b.g = t.g)",
      "(SELECT x FROM t b ORDER BY t.g LIMIT 1)",
      "(SELECT t.* FROM t b)",
      "(SELECT k FROM u WHERE k = t.g)",
      "(SELECT k FROM u WHERE k = g)",
      "(SELECT k FROM u WHERE k = f.g)",
      "(SELECT k FROM u LIMIT x)",
      "(SELECT x)",
  };
  for (const std::string& statement : statements) {
    for (const std::string& subquery : subqueries) {
      const std::string sql = fmt::format(fmt::runtime(statement), subquery);
      EXPECT_TRUE(fails(attempt(sql), ErrorCode::unsupported, "correlated subqueries")) << sql;
    }
  }
  EXPECT_EQ(run("SELECT x FROM t"), (Lines{"10", "20", "5"}));
}

TEST_F(Correlation, AnOuterAliasHidesATablesName) {
  EXPECT_TRUE(fails(attempt("SELECT (SELECT MAX(t.id) FROM t b) FROM shop.t AS t"),
                    ErrorCode::unsupported, "t.id"));
  EXPECT_TRUE(
      fails(attempt("SELECT (SELECT MAX(t.id) FROM t b) FROM u t"), ErrorCode::not_found, "t.id"));
}

TEST_F(Correlation, ANameThatNothingElseHasMeansTheAliasedTable) {
  EXPECT_EQ(run("SELECT t.g, t.* FROM t b WHERE t.id = 3"), Lines{"2 | 3 | 2 | 5"});
  EXPECT_EQ(run("SELECT id FROM t a WHERE x = (SELECT MAX(t.x) FROM t b)"), Lines{"2"});
  EXPECT_EQ(run("SELECT id FROM t WHERE t.x = (SELECT MAX(t.x) FROM t)"), Lines{"2"});
  EXPECT_EQ(run("SELECT (SELECT MIN(t.x) FROM t), (SELECT MAX(t.x) FROM t b)"), Lines{"5 | 20"});
  run("INSERT INTO t VALUES ((SELECT MAX(t.id) + 1 FROM t b))");
  run("INSERT INTO t SELECT t.id + 10 FROM t b WHERE t.id = 4");
  EXPECT_EQ(run("SELECT id FROM t WHERE id > 3"), (Lines{"4", "14"}));
}

}  // namespace
}  // namespace regiondb::test

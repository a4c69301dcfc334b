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

TEST_F(Correlation, WorksWhereverASubqueryStands) {
  const std::pair<std::string, Lines> statements[] = {
      {"SELECT {} FROM t", {"20", "20", "5"}},
      {"SELECT id FROM t WHERE x = {}", {"2", "3"}},
      {"SELECT id FROM t WHERE x IN {}", {"2", "3"}},
      {"SELECT id FROM t WHERE NOT EXISTS {}", {}},
      {"SELECT SUM({}) FROM t", {"45"}},
      {"SELECT COUNT(*) FROM t GROUP BY {}", {"1", "2"}},
      {"SELECT g FROM t GROUP BY g HAVING 10 < {}", {"1"}},
      {"SELECT id FROM t ORDER BY {}, id DESC", {"3", "2", "1"}},
      {"SELECT id FROM t WHERE x = (SELECT 10) OR x = {}", {"1", "2", "3"}},
      {"SELECT id FROM t WHERE EXISTS (SELECT * FROM u WHERE k = {})", {"3"}},
      {"SELECT k FROM u WHERE k IN (SELECT x FROM t WHERE x = {})", {"5"}},
      {"SELECT id FROM t JOIN u ON k = {}", {"3"}},
  };
  const std::pair<std::string, Lines> writes[] = {
      {"UPDATE t SET x = 100 - {}", {"80", "80", "95"}},
      {"UPDATE t SET x = 0 WHERE x < {}", {"0", "20", "5"}},
      {"UPDATE t SET x = {} WHERE id = 1", {"20", "20", "5"}},
      {"DELETE FROM t WHERE x < {}", {"20", "5"}},
      {"UPSERT INTO t SELECT id, g, {} FROM t", {"20", "20", "5"}},
  };
  run("INSERT INTO u VALUES (1), (2), (5)");
  for (const char* const subquery : {
           "(SELECT MAX(x) FROM t b WHERE b.g = t.g)",
           "(SELECT MAX(x) FROM t AS b WHERE g = T.f.g)",
           "(SELECT x FROM t b WHERE g = t.g ORDER BY x DESC LIMIT 1)",
           "(SELECT (SELECT MAX(x) FROM t b WHERE b.g = k) FROM u WHERE k = t.g)",
           "(SELECT m FROM (SELECT MAX(x) AS m FROM t b WHERE b.g = t.g))",
       }) {
    for (const auto& [statement, rows] : statements) {
      const std::string sql = fmt::format(fmt::runtime(statement), subquery);
      EXPECT_EQ(run(sql), rows) << sql;
    }
    for (const auto& [statement, rows] : writes) {
      const std::string sql = fmt::format(fmt::runtime(statement), subquery);
      run(sql);
      EXPECT_EQ(run("SELECT x FROM t"), rows) << sql;
      run("UPSERT INTO t VALUES (1, 1, 10), (2, 1, 20), (3, 2, 5)");
    }
  }
}

TEST_F(Correlation, IsRefusedWhereItCouldBeMisread) {
  const std::string subquery = " (SELECT MAX(x) FROM t b WHERE b.g = t.g)";
  for (const std::string statement :
       {"SELECT id FROM t LIMIT", "SELECT id FROM t OFFSET", "DELETE FROM t LIMIT"}) {
    EXPECT_TRUE(fails(attempt(statement + subquery), ErrorCode::invalid_argument,
                      "cannot depend on a column"));
  }
  EXPECT_TRUE(fails(attempt("SELECT (SELECT k FROM u LIMIT x) FROM t"), ErrorCode::invalid_argument,
                    "LIMIT"));
  EXPECT_TRUE(fails(attempt("UPSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE x =" + subquery),
                    ErrorCode::unsupported, "correlated"));
  EXPECT_TRUE(fails(attempt("DELETE FROM t WHERE x < (SELECT MAX(t.x) FROM t b)"),
                    ErrorCode::unsupported, "outer query's columns"));
  EXPECT_TRUE(fails(attempt("SELECT (SELECT t.* FROM t b) FROM t"), ErrorCode::not_found, "*"));
  EXPECT_EQ(run("SELECT x FROM t"), (Lines{"10", "20", "5"}));
}

TEST_F(Correlation, AnOuterAliasHidesATablesName) {
  run("INSERT INTO shop.t VALUES (7)");
  EXPECT_EQ(run("SELECT (SELECT MAX(t.id + b.id) FROM t b) FROM shop.t AS t"), Lines{"10"});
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

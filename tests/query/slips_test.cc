#include <string>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class Slips : public SqlTest {
 protected:
  void SetUp() override {
    run("CREATE TABLE t (id INT PRIMARY KEY, x INT, active BOOLEAN)");
    run("CREATE TABLE vacant (id INT PRIMARY KEY)");
    run("INSERT INTO t VALUES (1, 10, TRUE), (2, 20, FALSE), (3, 30, FALSE)");
  }
};

TEST_F(Slips, ThatWouldDropAClauseAreRefused) {
  for (const char* sql : {
           "DELETE FROM t LIMIT1",
           "DELETE FROM t WHEREactive",
           "DELETE FROM t active",
           "DELETE FROM t WHERE_x LIMIT 5",
           "DELETE FROM t \"WHERE x = 1\"",
           "DELETE /*+ NO_INDEX */ FROM t first",
           "EXPLAIN ANALYZE DELETE FROM t LIMIT1",
           "DELETE FROM t WHERE id IN (SELECT id FROM t LIMIT1)",
           "DELETE FROM t WHERE id IN (SELECT id FROM t limit_1 OFFSET 1)",
           "DELETE FROM t WHERE id IN (SELECT id FROM t OFFSET2)",
           "DELETE FROM vacant WHERE id IN (SELECT t.id FROM t WHEREactive ORDER BY x)",
           "DELETE FROM t WHERE id IN (SELECT id FROM t WHERE\u00a0Active)",
           "DELETE FROM t WHERE EXISTS (SELECT 1 FROMvacant)",
           "UPDATE t SET x = 0 WHERE id IN (SELECT id FROM t WHEREfalse)",
           "UPSERT INTO t (id, x) SELECT id, 0 FROM t WHERE_active",
           "SELECT * FROM t LIMIT1",
           "UPDATE t SET x = id//2 WHERE id = 1",
           "UPDATE t SET x = (x + 1)--1 limit 1",
           "DELETE FROM t WHERE x > 10//2 AND active",
           "DELETE FROM t WHERE x > 1LIMIT 1",
           "DELETE FROM t WHERE x > 1 LIMIT1",
           "DELETE FROM t WHEREx = 1",
           "DELETE FROM t /* WHERE id = 1",
           "DELETE FROM t 'WHERE id = 1",
           "DELETE FROM t; WHERE id = 1",
           "UPDATE t SET x = 0 WHEREactive",
           "UPDATE t SET x = 0 LIMIT1",
       }) {
    EXPECT_TRUE(fails(attempt(sql), ErrorCode::syntax)) << sql;
  }
  EXPECT_EQ(run("SELECT x FROM t"), (Lines{"10", "20", "30"}));
  EXPECT_EQ(attempt("SELECT * FROM t LIMIT1").error().to_string(),
            "unexpected LIMIT1; did you mean LIMIT 1? As an alias it needs AS (line 1, column 17)");
}

TEST_F(Slips, AreToldFromAliases) {
  for (const char* sql : {
           "SELECT id FROM t limits",
           "SELECT id FROM t whereabouts",
           "SELECT id FROM t wherex",
           "SELECT id FROM t AS limit1",
           "SELECT id FROM t \"limit1\"",
           "SELECT limit1.id FROM t limit1",
           "SELECT id FROM t limit1 ORDER BY limit1.x",
           "SELECT id FROM t offset1 WHERE x > 0",
           "SELECT id FROM t WHERE EXISTS (SELECT 1 fromage)",
           "SELECT id FROM t WHERE EXISTS (SELECT 1 AS fromvacant)",
       }) {
    EXPECT_EQ(run(sql), (Lines{"1", "2", "3"})) << sql;
  }
  run("DELETE FROM t a WHERE a.id = 1");
  run("DELETE FROM t AS a LIMIT 1");
  EXPECT_EQ(run("SELECT id FROM t"), Lines{"3"});
}

TEST_F(Slips, AreToldFromComments) {
  run("UPDATE t SET x = x + 1 -- WHERE id = 1");
  run("UPDATE t SET x = x + 1--WHERE id = 1");
  run("UPDATE t SET x = x + 1 //1 and 2 as well");
  run("UPDATE t SET x = x + 1--4th\nWHERE id = 1");
  EXPECT_EQ(run("SELECT x FROM t"), (Lines{"14", "23", "33"}));
}

}  // namespace
}  // namespace regiondb::test

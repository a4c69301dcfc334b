// Long input below the limits, which would pass the caps if any work on it were quadratic.

#include "tests/limits/capped_test.h"

namespace regiondb::test {
namespace {

class Growth : public CappedTest {
 protected:
  void add_indexed_people(std::int64_t rows) {
    indexed_people(rows);
    run("CREATE INDEX by_age ON people (age)");
  }

  std::string count_where(const std::string& condition) {
    return run("SELECT COUNT(*) FROM people WHERE " + condition).at(0);
  }
};

TEST_F(Growth, ChainsOfEqualitiesOverManyRows) {
  add_indexed_people(50'000);
  EXPECT_EQ(count_where(numbered(30'000, " OR ", "age = {}1")), "5000");
  EXPECT_EQ(count_where(numbered(30'000, " AND ", "id <> {}1")), "45000");
  EXPECT_EQ(count_where(numbered(30'000, " OR ", "age + 1 = {}1")), "5000");
  EXPECT_EQ(count_where(numbered(30'000, " OR ", "(age = {}1 AND city = 'c1')")), "5000");
}

TEST_F(Growth, AndsOfOrsAndOrsOfAnds) {
  add_indexed_people(5);
  EXPECT_EQ(count_where(numbered(20'000, " AND ", "(id > {0} OR age < 3 OR city = 'x{0}')")), "3");
  EXPECT_EQ(count_where(numbered(20'000, " AND ", "(age < {0} OR age > {0})")), "0");
  EXPECT_EQ(count_where(numbered(20'000, " OR ", "(id > {0} AND age < {0} + 2)")), "4");
}

TEST_F(Growth, Brackets) {
  EXPECT_EQ(run("SELECT " + repeated("(", 100'000) + "7" + repeated(")", 100'000)), Lines{"7"});
  EXPECT_EQ(run("SELECT " + repeated("(", 100'000) + "FALSE" + repeated(" OR TRUE)", 100'000)),
            Lines{"true"});
  EXPECT_EQ(run("SELECT " + repeated("(FALSE OR ", 100'000) + "TRUE" + repeated(")", 100'000)),
            Lines{"true"});
}

TEST_F(Growth, NestedTestsComputeTheirSubjectOnce) {
  add_indexed_people(3);
  EXPECT_EQ(count_where(repeated("(", 100) + "age = 1" + repeated(") BETWEEN TRUE AND TRUE", 100)),
            "1");
}

TEST_F(Growth, InLists) {
  add_indexed_people(50'000);
  EXPECT_EQ(count_where("id IN (" + numbered(50'000, ",", "{}1") + ")"), "5000");
  EXPECT_EQ(count_where("age NOT IN (" + numbered(50'000, ",", "{}1") + ")"), "45000");
  EXPECT_EQ(count_where("(id, age) IN (" + numbered(30'000, ",", "({0}1, {0}1)") + ")"), "5000");
  EXPECT_EQ(count_where("(note, age) NOT IN (" + numbered(30'000, ",", "('x', {}1)") + ")"),
            "45000");
  EXPECT_EQ(run("SELECT COUNT(*) FROM people WHERE age + 1 IN (?" + repeated(",?", 49'999) + ")",
                std::vector<Value>(50'000, 7)),
            Lines{"1"});
}

TEST_F(Growth, ListsOverManyBucketsAndRegions) {
  run("CREATE TABLE t (k INTEGER, n INTEGER, v INTEGER, PRIMARY KEY (k, n)) SALT_BUCKETS=256");
  run("CREATE LOCAL INDEX by_v ON t (v)");
  run("INSERT INTO t VALUES " + numbered(5000, ", ", "({0}, 1, {0})"));
  const std::string list = " IN (" + numbered(50'000, ",", "{}1") + ")";
  EXPECT_EQ(run("SELECT COUNT(*) FROM t WHERE k" + list), Lines{"500"});
  EXPECT_EQ(run("SELECT /*+ INDEX(t by_v) */ COUNT(*) FROM t WHERE v" + list), Lines{"500"});
}

TEST_F(Growth, LikeNeverBacktracks) {
  const std::string text(2'000'000, 'a');
  const auto like = [&](const std::string& pattern) {
    return run("SELECT ? LIKE ?", {text, pattern}).at(0);
  };
  EXPECT_EQ(like(repeated("%a", 500'000) + "%b"), "false");
  EXPECT_EQ(like(repeated("%_a", 500'000) + "%"), "true");
  EXPECT_EQ(like("%" + std::string(1'000'000, 'a') + "b%"), "false");
  EXPECT_EQ(like("%" + repeated("a_", 4000) + "b%"), "false");
  EXPECT_EQ(like("%" + repeated("a_", 4000) + "a%"), "true");
}

TEST_F(Growth, ManyRowsOfValues) {
  add_indexed_people(0);
  run("INSERT INTO people (id, age) VALUES " + numbered(50'000, ",", "({0}, {0})"));
  run("UPSERT INTO people (id) VALUES " + numbered(50'000, ",", "(7)") +
      " ON DUPLICATE KEY UPDATE age = age + 1");
  EXPECT_EQ(run("SELECT COUNT(*), MAX(age) FROM people"), Lines{"50000 | 50007"});
}

TEST_F(Growth, ManyColumns) {
  constexpr std::size_t count = limits::columns - 1;
  const std::string names = numbered(count, ", ", "c{}");
  const std::string values = numbered(count, ", ", "{}");
  run("CREATE TABLE t (id INTEGER PRIMARY KEY, " + numbered(count, ", ", "c{} INTEGER") + ")");
  run("CREATE INDEX i ON t (c1 + 1) INCLUDE (" + names + ")");
  run("INSERT INTO t (id, " + names + ") VALUES " + numbered(100, ", ", "({}, " + values + ")") +
      " ON DUPLICATE KEY IGNORE");
  run("UPDATE t SET " + numbered(count, ", ", "c{0} = c{0} + 1"));
  run("UPSERT INTO t SELECT id + 100, " + names + " FROM t");
  EXPECT_EQ(run("SELECT DISTINCT " + names + " FROM t ORDER BY " + names).size(), 1);
  EXPECT_EQ(run("SELECT " + numbered(count, ", ", "SUM(c{})") + " FROM t").size(), 1);
  EXPECT_EQ(run("SELECT COUNT(*) FROM t WHERE " + numbered(50'000, " OR ", "c1998 = {}")),
            Lines{"200"});
}

TEST_F(Growth, ManyStatementsInOnePiece) {
  Script script;
  script.append(repeated("SELECT 1;", 500'000));
  std::size_t statements = 0;
  while (script.next().value()) ++statements;
  EXPECT_EQ(statements, 500'000);
}

}  // namespace
}  // namespace regiondb::test

// Decimals with scales of their own, through indexes, sorts and groups.

#include <fmt/format.h>

#include <algorithm>
#include <compare>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class OwnScales : public SqlTest {
 protected:
  std::string one_of(const Lines& choices) { return choices[random_() % choices.size()]; }

  /// Quotients of these crowd around each other, and around the last place of their type.
  void fill(const std::string& table, std::size_t rows) {
    run("CREATE TABLE " + table + " (id INT PRIMARY KEY, a DECIMAL(20,11), b BIGINT, g INT)");
    run("INSERT INTO " + table + " VALUES " + list_of(rows, ",", [&](std::size_t id) {
          return fmt::format("({}, {}, {}, {})", id,
                             one_of({"0", "1", "-1", "2", "3", "0.00000000001", "-0.00000000003",
                                     "0.00000000007", "0.00000000014", "NULL"}),
                             one_of({"1", "2", "-3", "7", "1000000000", "2000000000", "2000000001",
                                     "3000000000", "30000000000000"}),
                             random_() % 3);
        }));
  }

  std::string condition_on(const std::string& subject) {
    const auto bound = [&] {
      return one_of({"0", "0e0", "1e-20", "5e-21", "0.5", "0.00000000000000000001",
                     "-0.00000000000000000001", "0.000000000000000000005", "1.0 / 3000000000",
                     "0.00000000001 / 3000000000", "0.0000000000000000000001", "NULL"});
    };
    const std::string test =
        one_of({"= {1}", "= {1}", "<> {1}", "< {1}", "<= {1}", "> {1}", ">= {1}", "IS NULL",
                "BETWEEN {1} AND {2}", "IN ({1}, {2})", "NOT IN ({1}, {2})"});
    const std::string form = one_of({"{0} " + test, "{0} " + test, "NOT {0} " + test});
    const std::string first = bound();
    return fmt::format(fmt::runtime(form), subject, first, bound());
  }

  std::vector<Decimal> decimals_of(const std::string& sql) {
    std::vector<Decimal> numbers;
    for (const Row& row : session().execute(sql).value()) numbers.push_back(row[0].as<Decimal>());
    return numbers;
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(OwnScales, NoIndexChangesAnAnswer) {
  fill("t", 60);
  for (const std::string key :
       {"a / b", "a * a", "COALESCE(a / b, 0) + 0", "a * (1.0 / 3000000000)", "ROUND(a / b, 20)"}) {
    for (int round = 0; round < 6; ++round) {
      const std::string parts = one_of({"{0}", "{0} DESC, g", "g, {0}"});
      const std::string definition = fmt::format(
          "CREATE {} INDEX i ON t ({}) INCLUDE (a, b) {}", round % 2 == 0 ? "LOCAL" : "",
          fmt::format(fmt::runtime(parts), key), round < 3 ? "" : "WHERE " + condition_on(key));
      run(definition);
      for (int query = 0; query < 25; ++query) {
        const std::string form = one_of({
            "id FROM t WHERE {1} ORDER BY id",
            "id FROM t WHERE {1} AND g = 1 ORDER BY {0}, id",
            "id FROM t WHERE {1} OR a = 1 ORDER BY {0} DESC, id DESC LIMIT 9",
            "{0}, COUNT(*) FROM t WHERE {1} GROUP BY 1",
            "MIN({0}), MAX({0}) FROM t WHERE {1}",
            "SUM({0}), AVG({0}), SUM(DISTINCT {0}) FROM t WHERE {1}",
            "id FROM t WHERE a IN (1, 0.00000000001) ORDER BY id",
        });
        const std::string rest = fmt::format(fmt::runtime(form), key, condition_on(key));
        ASSERT_EQ(run("SELECT /*+ INDEX(t i) */ " + rest), run("SELECT /*+ NO_INDEX */ " + rest))
            << definition << "\n"
            << rest;
      }
      ASSERT_TRUE(is_sound(store())) << definition;
      run("DROP INDEX i ON t");
    }
  }
}

TEST_F(OwnScales, ARoundedKeyStillNarrowsTheSearch) {
  run("CREATE TABLE t (id INT PRIMARY KEY, a DECIMAL(8,2))");
  run("INSERT INTO t VALUES " +
      list_of(500, ",", [](std::size_t id) { return fmt::format("({0}, {0})", id); }));
  run("CREATE UNIQUE INDEX i ON t (a / 30000)");
  const std::string sql = "SELECT id FROM t WHERE a / 30000 = 7.00 / 30000";
  EXPECT_EQ(run(sql), Lines{"7"});
  EXPECT_EQ(counter(sql, "entries read"), 1);
}

TEST_F(OwnScales, SortAndGroupByValueWhenTheySpill) {
  options.sort_bytes = 64 << 10;
  fill("t", 3000);
  const std::string value = "(a * id + (id % 50 / 49) * (id - 1500) * 10000000000000000000.0) / b";
  const std::string rest = value + " FROM t WHERE a IS NOT NULL";
  std::vector<Decimal> numbers = decimals_of("SELECT " + rest);
  std::ranges::sort(numbers, [](Decimal x, Decimal y) { return x > y; });
  EXPECT_TRUE(numbers.front().scale < 20 &&
              std::ranges::max(numbers, {}, &Decimal::scale).scale > 20);
  EXPECT_EQ(decimals_of("SELECT " + rest + " ORDER BY 1 DESC"), numbers);
  const auto repeats =
      std::ranges::unique(numbers, [](Decimal x, Decimal y) { return std::is_eq(x <=> y); });
  numbers.erase(repeats.begin(), repeats.end());
  EXPECT_EQ(decimals_of("SELECT DISTINCT " + rest + " ORDER BY 1 DESC"), numbers);
  EXPECT_EQ(run("SELECT COUNT(DISTINCT " + value + ") FROM t"),
            Lines{std::to_string(numbers.size())});
}

}  // namespace
}  // namespace regiondb::test

// The same rows go into SQLite and into tables of many shapes, and all must answer alike. Rows and
// statements are drawn independently, from values few enough that they often meet.

#include <map>
#include <random>

#include "tests/query/sqlite.h"

namespace regiondb::test {
namespace {

/// Statements on a table named `@`, with `$` where a hint may go.
class Draw {
 public:
  explicit Draw(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string pick(const Lines& choices) { return choices[below(choices.size())]; }

  std::string row() {
    std::string values = pick(texts_);
    values += ", " + std::to_string(below(60));
    for (const char kind : {'i', 'i', 't', 'd'}) values += ", " + stored(kind);
    return "(" + values + ")";
  }

  std::string query() {
    const std::string where = " FROM @ WHERE " + condition(3);
    const std::string subject = pick(subjects_).substr(1);
    const std::string other = pick(subjects_).substr(1);
    const std::string order = subject + direction();
    switch (below(8)) {
      case 0:
        return "SELECT $ COUNT(*), SUM(a), AVG(b), COUNT(DISTINCT s), SUM(d)" + where;
      case 1:
        return fmt::format("SELECT $ MIN({}), MAX({}){}", subject, other, where);
      case 2:
        return fmt::format(
            "SELECT $ {0}, COUNT(*), MAX({1}), COUNT(DISTINCT b){2} GROUP BY {0} "
            "HAVING COUNT(*) > 1 ORDER BY {3}",
            subject, other, where, order);
      case 3:
        return fmt::format("SELECT $ DISTINCT {}, {}{} ORDER BY {}, 2", subject, other, where,
                           order);
      case 4:
        return "SELECT $ k, id, " + subject + where;
      case 5:
        return "SELECT $ *" + where;
      default:
        const std::string tail = pick({"", " DESC"});
        const std::string first = pick({"", order + ", ", "a" + tail + ", b" + tail + ", "});
        return fmt::format("SELECT $ k, id, a{0} ORDER BY {1}k{2}, id{2}{3}", where, first, tail,
                           pick({"", " LIMIT 5", " LIMIT 9 OFFSET 3"}));
    }
  }

  std::string change() {
    std::string where = " WHERE " + test();
    where += " AND " + condition(2);
    if (below(3) == 0) return "DELETE $ FROM @" + where + " AND id % 4 = 0";
    return "UPDATE $ @ SET a = b, b = a, s = " + stored('t') + where;
  }

 private:
  std::string stored(char kind) {
    if (below(8) == 0) return "NULL";
    if (kind == 't') return pick(texts_);
    const int number = static_cast<int>(below(17)) - 4;
    return kind == 'd' ? fmt::format("{:.2f}", number / 4.0) : std::to_string(number);
  }

  std::string constant(char kind) {
    if (kind != 't' && below(5) == 0)
      return pick({"2.5", "3.0", "1e0", "5000000000", "-0.25", "40"});
    return stored(kind);
  }

  std::string direction() { return pick({"", "", " DESC", " NULLS LAST", " DESC NULLS FIRST"}); }
  std::string comparison() {
    return pick({" = ", " = ", " = ", " <> ", " < ", " <= ", " > ", " >= "});
  }

  std::string row_test() {
    const std::string columns = pick({"ii(a, b)", "ti(k, id)", "it(a, k)", "ti(s, a)"});
    const auto values = [&](std::size_t) {
      return "(" + list_of(2, ", ", [&](std::size_t i) { return constant(columns[i]); }) + ")";
    };
    if (below(3) == 0) {
      const std::string in = pick({" IN ", " IN ", " NOT IN "});
      return columns.substr(2) + in + "(~" + list_of(3, ", ", values) + ")";
    }
    const std::string left = columns.substr(2) + comparison();
    return left + values(0);
  }

  /// Long enough to be searched as a set.
  std::string chain(const std::string& typed) {
    const bool is_or = below(2) == 0;
    const auto term = [&](std::size_t) {
      if (is_or && below(3) == 0) {
        const std::string first = "a = " + constant('i');
        return first + " AND s = " + constant('t');
      }
      return typed.substr(1) + (is_or ? " = " : " <> ") + constant(typed[0]);
    };
    return "(" + list_of(16, is_or ? " OR " : " AND ", term) + ")";
  }

  std::string test() {
    const std::string typed = pick(subjects_);
    const auto value = [&](std::size_t = 0) { return constant(typed[0]); };
    std::string sql = typed.substr(1);
    const std::string maybe_not = pick({" ", " ", " NOT "});
    switch (below(13)) {
      case 0:
        return sql + " IS" + maybe_not + "NULL";
      case 1:
        return sql + maybe_not + "BETWEEN " + list_of(2, " AND ", value);
      case 2:
        return sql + maybe_not + "IN (" + list_of(1 + below(4), ", ", value) + ")";
      case 3:
        sql = pick({"s", "k"}) + maybe_not;
        return sql + "LIKE " + pick({"'a%'", "'ab%'", "'%b'", "'a_'", "'b'", "'%'", "'_b%c'"});
      case 4:
        return row_test();
      case 5:
        sql = pick({"a", "id"}) + maybe_not;
        return sql + "IN (SELECT b FROM @ WHERE id = " + constant('i') + ")";
      case 6:
        sql = comparison() + sql;
        return (typed[0] == 't' ? pick({"k", "'ab'"}) : pick({"b", "3"})) + sql;
      case 7:
        return chain(typed);
      default:
        sql += comparison();
        return sql + value();
    }
  }

  std::string condition(int depth) {
    if (depth == 0 || below(3) == 0) return test();
    if (below(6) == 0) return "NOT (" + condition(depth - 1) + ")";
    const std::string joint = pick({" AND ", " AND ", " OR "});
    return "(" + list_of(2, joint, [&](std::size_t) { return condition(depth - 1); }) + ")";
  }

  std::mt19937 random_;
  const Lines texts_ = {"''", "'a'", "'ab'", "'abc'", "'AB'", "'b'", "'ba'", "'c'", "'zz'"};
  /// Each after a letter for its type.
  const Lines subjects_ = {"ia", "ia", "ib",  "ib",        "ts",     "ts",
                           "dd", "tk", "iid", "tUPPER(s)", "ia + b", "tSUBSTR(s, 1, 2)"};
};

struct Shape {
  std::string key;
  std::string options;
  /// Each is what comes before INDEX, a colon, and what comes after the table.
  Lines indexes;
};

const std::vector<Shape> shapes = {
    {"k, id", "", {}},
    {"k, id", "", {"LOCAL:(a)", "LOCAL:(b)", "LOCAL:(s)", "LOCAL:(d DESC)"}},
    {"k DESC, id",
     "SPLIT ON ('ba', ('ab', 20), 'a')",
     {"LOCAL:(a, b) INCLUDE (s, d)", "LOCAL:(s DESC, a)", "UNIQUE LOCAL:(id, k)"}},
    {"k, id DESC",
     "SALT_BUCKETS=3",
     {":(a DESC, b DESC) SALT_BUCKETS=4", ":(s) INCLUDE (a, b, d)", "LOCAL:(b)", "UNIQUE:(id, k)"}},
    {"id, k",
     "SPLIT ON (7, 30)",
     {"LOCAL:(UPPER(s))", ":(a + b DESC)", ":(SUBSTR(s, 1, 2))", "LOCAL:(HASH(a))"}},
    {"k, id",
     "MULTI_TENANT=true SPLIT ON ('b')",
     {"LOCAL:(a) WHERE a > 2", ":(b) WHERE s IS NOT NULL", "LOCAL:(s) WHERE a = 1 OR b < 5"}},
    {"id, k",
     "",
     {":(a) WHERE a NOT IN (1, 2)", "LOCAL:(b) INCLUDE (a) WHERE a IS NULL",
      "LOCAL:(s) WHERE s LIKE 'a%'", ":(d) WHERE NOT (b BETWEEN 0 AND 3 AND a > b)"}},
};

std::string filled_in(std::string_view pattern, const std::map<char, std::string>& blanks) {
  std::string sql;
  for (const char c : pattern) sql += blanks.contains(c) ? blanks.at(c) : std::string(1, c);
  return sql;
}

class Judged : public SqlTest {
 protected:
  void create_tables() {
    const std::string columns = "k TEXT, id INTEGER, a INTEGER, b BIGINT, s TEXT, d DOUBLE";
    judge_.run(fmt::format("CREATE TABLE t ({}, PRIMARY KEY (k, id))", columns));
    for (std::size_t table = 0; table < shapes.size(); ++table) {
      const auto& [key, table_options, indexes] = shapes[table];
      run(fmt::format("CREATE TABLE t{} ({}, PRIMARY KEY ({})) {}", table, columns, key,
                      table_options));
      for (std::size_t i = 0; i < indexes.size(); ++i) {
        run("CREATE " +
            filled_in(indexes[i], {{':', fmt::format(" INDEX i{} ON t{} ", i, table)}}));
      }
    }
  }

  void add_rows(std::size_t count) {
    const std::string rows = list_of(count, ", ", [&](std::size_t) { return draw_.row(); });
    judge_.run("REPLACE INTO t VALUES " + rows);
    for (std::size_t table = 0; table < shapes.size(); ++table) {
      run(fmt::format("UPSERT INTO t{} VALUES {}", table, rows));
    }
  }

  void check(const std::string& pattern) {
    const auto canonical = [&](Lines lines) {
      if (pattern.find("ORDER BY") == std::string::npos) std::ranges::sort(lines);
      return lines;
    };
    const Lines expected =
        canonical(judge_.run(filled_in(pattern, {{'@', "t"}, {'$', ""}, {'~', "VALUES "}})));
    answers_with_rows_ += expected.size() > 1 ? 1 : 0;
    for (std::size_t table = 0; table < shapes.size(); ++table) {
      const std::string name = fmt::format("t{}", table);
      const std::string hint = fmt::format("/*+ INDEX({} i{}) */", name, draw_.below(8));
      const std::string sql = filled_in(pattern, {{'@', name}, {'$', hint}, {'~', ""}});
      const auto actual = attempt(sql);
      ASSERT_TRUE(actual.ok()) << sql << "\n" << actual.error().message;
      ASSERT_EQ(canonical(actual.value()), expected) << sql;
    }
  }

  Draw draw_{judge_seed()};
  Sqlite judge_;
  int answers_with_rows_ = 0;
};

TEST_F(Judged, EveryShapeOfTableAnswersAsSqliteDoes) {
  constexpr int statements = 400;
  create_tables();
  add_rows(250);
  for (int i = 1; i <= statements && !HasFailure(); ++i) {
    check(draw_.query());
    if (i % 20 != 0) continue;
    check(draw_.change());
    check("SELECT * FROM @");
    add_rows(10);
  }
  EXPECT_GT(answers_with_rows_, statements / 4);
}

TEST_F(Judged, LongLikePatternsMatchAsInSqlite) {
  int matches = 0;
  constexpr int tries = 200;
  for (int i = 0; i < tries; ++i) {
    const auto letter = [&](std::size_t) { return draw_.below(8) == 0 ? "é" : "a"; };
    const auto element = [&](std::size_t at) { return draw_.below(3) == 0 ? "_" : letter(at); };
    const std::string text = list_of(200, "", letter);
    const std::string test =
        fmt::format("'{}' LIKE '%{}%'", text, list_of(25 + draw_.below(50), "", element));
    const std::string sql = "SELECT CASE WHEN " + test + " THEN 1 ELSE 0 END";
    const Lines expected = judge_.run(sql);
    ASSERT_EQ(run(sql), expected) << sql;
    matches += expected == Lines{"1"} ? 1 : 0;
  }
  EXPECT_GT(matches, 0);
  EXPECT_LT(matches, tries);
}

}  // namespace
}  // namespace regiondb::test

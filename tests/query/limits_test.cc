// Input at and past each limit, and long input that would take minutes if anything were quadratic.

#include "regiondb/limits.h"

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class SqlLimits : public SqlTest {
 protected:
  testing::AssertionResult is_refused(const std::string& sql, std::string_view naming) {
    return fails(attempt(sql), ErrorCode::limit_exceeded, naming);
  }

  /// Of the people for whom `count` terms, each `pattern` with its number, joined so, are true.
  std::string count_where(std::size_t count, std::string_view joint, std::string_view pattern) {
    const auto term = [&](std::size_t i) { return fmt::format(fmt::runtime(pattern), i); };
    return run("SELECT COUNT(*) FROM people WHERE " + list_of(count, joint, term)).at(0);
  }
};

TEST_F(SqlLimits, Nesting) {
  const auto sum = [](std::size_t depth) { return "SELECT 1" + repeated("+1", depth - 1); };
  EXPECT_EQ(run(sum(limits::nesting)), Lines{std::to_string(limits::nesting)});
  EXPECT_TRUE(is_refused(sum(limits::nesting + 1), "nested"));
  const auto subqueries = [](std::size_t depth) {
    return repeated("SELECT (", depth - 1) + "SELECT 7" + repeated(")", depth - 1);
  };
  EXPECT_EQ(run(subqueries(limits::nesting)), Lines{"7"});
  EXPECT_TRUE(is_refused(subqueries(limits::nesting + 1), "nested"));
  EXPECT_TRUE(is_refused(subqueries(20'000), "nested"));
  EXPECT_TRUE(is_refused("SELECT " + repeated("NOT ", 50'000) + "TRUE", "nested"));
  EXPECT_EQ(run("SELECT " + repeated("(", 50'000) + "7" + repeated(")", 50'000)), Lines{"7"});
  EXPECT_EQ(run("SELECT " + repeated("(", 20'000) + "FALSE" + repeated(" OR TRUE)", 20'000)),
            Lines{"true"});
}

TEST_F(SqlLimits, NestedTestsComputeTheirSubjectOnce) {
  indexed_people(3);
  const std::string tests =
      repeated("(", 100) + "age = 1" + repeated(") BETWEEN TRUE AND TRUE", 100);
  EXPECT_EQ(run("SELECT id FROM people WHERE " + tests), Lines{"1"});
}

TEST_F(SqlLimits, StatementBytes) {
  std::string sql = "SELECT 1 --";
  sql.resize(limits::statement_bytes, ' ');
  EXPECT_EQ(run(sql), Lines{"1"});
  EXPECT_TRUE(is_refused(sql + " ", "bytes"));
}

TEST_F(SqlLimits, Terms) {
  const auto signs = [](std::size_t terms) { return "SELECT" + std::string(terms - 2, '+') + "1"; };
  EXPECT_EQ(run(signs(limits::terms)), Lines{"1"});
  EXPECT_TRUE(is_refused(signs(limits::terms + 1), "terms"));
}

TEST_F(SqlLimits, NamesColumnsAndValues) {
  EXPECT_EQ(run("SELECT 1 AS " + std::string(limits::name_bytes, 'n')), Lines{"1"});
  EXPECT_TRUE(is_refused("SELECT 1 AS " + std::string(limits::name_bytes + 1, 'n'), "name"));
  EXPECT_EQ(run("SELECT 1" + repeated(",1", limits::columns - 1)).size(), 1);
  EXPECT_TRUE(is_refused("SELECT 1" + repeated(",1", limits::columns), "columns"));
  const std::string half(limits::row_bytes / 2, 'x');
  EXPECT_EQ(run("SELECT ? || ? IS NULL", {half, half}), Lines{"false"});
  EXPECT_TRUE(fails(attempt("SELECT ? || ? || 'x'", {half, half}), ErrorCode::limit_exceeded));
}

TEST_F(SqlLimits, AKeyTooLongToStoreFindsNoRow) {
  run("CREATE TABLE t (k TEXT PRIMARY KEY, v TEXT)");
  run("CREATE LOCAL INDEX by_v ON t (v)");
  run("INSERT INTO t VALUES ('a', 'a')");
  const std::string text(2 * limits::key_bytes, 'a');
  for (const char* sql : {"SELECT * FROM t WHERE k = ?", "SELECT * FROM t WHERE v = ?",
                          "SELECT * FROM t WHERE k > ?", "DELETE FROM t WHERE k = ?"}) {
    EXPECT_EQ(run(sql, {text}), Lines{}) << sql;
  }
}

TEST_F(SqlLimits, LongChains) {
  indexed_people(2000);
  run("CREATE INDEX by_age ON people (age)");
  EXPECT_EQ(count_where(100'000, " OR ", "age = {}1"), "200");
  EXPECT_EQ(count_where(20'000, " AND ", "id <> {}1"), "1800");
  run("DELETE FROM people WHERE id >= 5");
  EXPECT_EQ(count_where(5000, " AND ", "(id > {0} OR age < 3 OR city = 'x{0}')"), "3");
  EXPECT_EQ(count_where(5000, " OR ", "(id > {0} AND age < {0} + 2)"), "4");
}

TEST_F(SqlLimits, LongLists) {
  const auto number = [](std::size_t i) { return std::to_string(3 * i); };
  indexed_people(0);
  const auto row = [](std::size_t i) { return fmt::format("({0}, {0})", i); };
  run("INSERT INTO people (id, age) VALUES " + list_of(10'000, ",", row));
  const std::string count = "SELECT COUNT(*) FROM people WHERE ";
  EXPECT_EQ(run(count + "id IN (" + list_of(120'000, ",", number) + ")"), Lines{"3334"});
  EXPECT_EQ(run(count + "(id, age) IN (" + list_of(5000, ",", row) + ")"), Lines{"5000"});
  EXPECT_EQ(run(count + "age IN (?" + repeated(",?", 19'999) + ")", std::vector<Value>(20'000, 7)),
            Lines{"1"});
}

TEST_F(SqlLimits, LikeNeverBacktracks) {
  const std::string text(200'000, 'a');
  EXPECT_EQ(run("SELECT ? LIKE ?", {text, repeated("%a", 50'000) + "%b"}), Lines{"false"});
  EXPECT_EQ(run("SELECT ? LIKE ?", {text, repeated("%_a", 50'000) + "%"}), Lines{"true"});
  EXPECT_EQ(run("SELECT ? LIKE ?", {text, "%" + std::string(100'000, 'a') + "b%"}), Lines{"false"});
}

Lines pieces_of(Script& script) {
  Lines pieces;
  while (const auto piece = script.next().value()) {
    pieces.push_back(fmt::format("{}:{} {}", piece->line, piece->column, piece->sql));
  }
  return pieces;
}

TEST(Scripts, AreCutAtSemicolonsOutsideQuotesAndComments) {
  const std::string text =
      "\xEF\xBB\xBF"
      "a ';''' \";\" ; ;; -- b;\r\n/* c; **/ é /*/;*/ 1-/2 // ;\n; 'é';last";
  for (const std::size_t step : {std::size_t{1}, text.size()}) {
    Script script;
    for (std::size_t at = 0; at < text.size(); at += step) script.append(text.substr(at, step));
    EXPECT_EQ(pieces_of(script),
              (Lines{"1:1 a ';''' \";\" ", "2:11 é /*/;*/ 1-/2 // ;\n", "3:3 'é'"}));
    EXPECT_TRUE(script.incomplete());
    script.finish();
    EXPECT_EQ(pieces_of(script), Lines{"3:7 last"});
    EXPECT_FALSE(script.incomplete());
  }
}

TEST(Scripts, PassOverAStatementThatIsTooLong) {
  Script script;
  script.append("'" + std::string(limits::statement_bytes, ';') + "'; next;");
  EXPECT_TRUE(fails(script.next(), ErrorCode::limit_exceeded));
  EXPECT_EQ(script.next().value().value().sql, "next");
}

}  // namespace
}  // namespace regiondb::test

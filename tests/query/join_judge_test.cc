// Random joins, subqueries and set operations must answer as SQLite does, whatever the indexes and
// the memory.

#include <random>

#include "tests/query/sqlite.h"

namespace regiondb::test {
namespace {

/// Every table, view and subquery has the columns id, a, b and d, which are numbers, and s.
class DrawJoins {
 public:
  std::size_t below(std::size_t count) { return random_() % count; }
  std::string pick(const Lines& choices) { return choices[below(choices.size())]; }

  std::string row(std::size_t id) {
    std::string values = std::to_string(id);
    for (const std::size_t count : {30, 6}) values += ", " + or_null(std::to_string(below(count)));
    values += ", " + or_null(fmt::format("{}.{}e0", below(6), below(2) * 5));
    return "(" + values + ", " + or_null(text()) + ")";
  }

  std::string query() {
    aliases_ = 0;
    if (below(5) == 0) return compound({}, 1);
    Lines tables;
    const std::string from = sources(1 + below(3), tables, {}, 2);
    const std::string rest = " FROM " + from + where(tables, 2);
    const std::string first = number(tables, 2);
    const std::string second = column(tables, {"s"});
    switch (below(6)) {
      case 0:
        return fmt::format("SELECT COUNT(*), SUM({}), MIN({}){}", first, second, rest);
      case 1:
        return fmt::format("SELECT {}, COUNT(*), MAX({}){} GROUP BY 1", second, first, rest);
      case 2:
        return fmt::format("SELECT DISTINCT {}, {}{}", first, second, rest);
      case 3:
        return fmt::format("SELECT {}{} ORDER BY 1{} LIMIT 7", column(tables, integers_), rest,
                           below(2) == 0 ? "" : " DESC");
      default:
        return fmt::format("SELECT {}, {}, {}{}", first, second, column(tables, {"id"}), rest);
    }
  }

  /// SQLite's subqueries would see the rows that it has already changed.
  std::string change() {
    only_tables_ = {"t1", "t2", "t3"};
    const std::string value = number({"t0"}, 1);
    const std::string test = has_subquery({"t0"}, 1);
    only_tables_.clear();
    return below(3) == 0 ? "DELETE FROM t0 WHERE id % 5 = 1 AND " + test
                         : fmt::format("UPDATE t0 SET a = {} WHERE {}", value, test);
  }

 private:
  std::string or_null(std::string value) { return below(6) == 0 ? "NULL" : std::move(value); }
  std::string text() { return pick({"'a'", "'b'", "'ab'", "''", "'c'"}); }
  std::string column(const Lines& tables, const Lines& names) {
    const std::string table = pick(tables);
    return table + "." + pick(names);
  }
  static Lines both(Lines first, const Lines& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  std::string number(const Lines& tables, int depth) {
    const std::size_t kind = below(depth > 0 ? 10 : 8);
    std::string plain = column(tables, integers_);
    if (kind < 6) return plain;
    if (kind < 8) return kind == 6 ? plain + " + 1" : "COALESCE(" + plain + ", 2)";
    Lines own;
    const std::string rest = inner_rows(own, tables, depth - 1);
    const std::string value = column(own, integers_);
    if (below(4) == 0) return fmt::format("(SELECT {}{} ORDER BY 1 DESC LIMIT 1)", value, rest);
    return fmt::format("(SELECT {}({}){})", pick({"COUNT", "MAX", "MIN", "SUM"}), value, rest);
  }

  std::string link(const Lines& left, const Lines& right) {
    const std::size_t kind = below(10);
    const Lines names = kind == 0 ? Lines{"s"} : kind == 1 ? Lines{"b", "d"} : integers_;
    const std::string one = column(left, names);
    const std::string other = column(right, names);
    if (kind == 2) return one + pick({" < ", " >= ", " <> "}) + other;
    if (kind == 3) return fmt::format("({} = {} OR {})", one, other, link(left, right));
    return kind == 4 ? one + " + 1 = " + other : one + " = " + other;
  }

  std::string condition(const Lines& tables, int depth) {
    const std::string subject = column(tables, integers_);
    switch (below(depth > 0 ? 10 : 7)) {
      case 0:
        return subject + pick({" IS NULL", " IS NOT NULL"});
      case 1:
        return fmt::format("{} IN ({}, 3, 5)", subject, or_null("1"));
      case 2:
        return link(tables, tables);
      case 3:
        return fmt::format("({} = 2 OR {})", subject, condition(tables, depth));
      case 4:
      case 5:
      case 6: {
        const std::string test = pick({" < ", " >= ", " <> ", " <= "});
        return subject + test + std::to_string(below(12));
      }
      default:
        return has_subquery(tables, depth);
    }
  }

  std::string has_subquery(const Lines& tables, int depth) {
    const std::string maybe_not = below(2) == 0 ? "" : "NOT ";
    const std::string sought = column(tables, integers_);
    if (below(6) == 0) {
      const std::string rows = compound(tables, depth - 1);
      return fmt::format("{} {}IN (SELECT a FROM ({}))", sought, maybe_not, rows);
    }
    Lines own;
    const std::string rest = inner_rows(own, tables, depth - 1);
    const std::string value = column(own, integers_);
    const std::size_t kind = below(3);
    if (kind == 0) return fmt::format("{}EXISTS (SELECT *{})", maybe_not, rest);
    if (kind == 1) return fmt::format("{} {}IN (SELECT {}{})", sought, maybe_not, value, rest);
    const std::string text = column(tables, {"s"});
    return fmt::format("({}, {}) {}IN (SELECT {}, {}{})", sought, text, maybe_not, value,
                       column(own, {"s"}), rest);
  }

  /// The FROM and WHERE of a subquery, which may be correlated.
  std::string inner_rows(Lines& own, const Lines& outer, int depth) {
    std::string sql = " FROM " + sources(below(4) == 0 ? 2 : 1, own, outer, depth);
    const bool is_correlated = !outer.empty() && below(4) > 0;
    sql += " WHERE " + (is_correlated ? link(own, outer) : "1 = 1");
    return below(2) == 0 ? sql
                         : sql + " AND " + condition(is_correlated ? both(own, outer) : own, depth);
  }

  std::string where(const Lines& tables, int depth) {
    const std::string terms =
        list_of(below(3), " AND ", [&](std::size_t) { return condition(tables, depth); });
    return terms.empty() ? "" : " WHERE " + terms;
  }

  std::string plain_select(const Lines& outer, int depth, bool may_group) {
    Lines own;
    const std::string rest = inner_rows(own, outer, depth);
    const std::string id = column(own, {"id", "b"});
    const std::string a = number(own, 0);
    const std::string table = pick(own);
    if (may_group && below(3) == 0) {
      return fmt::format(
          "SELECT {0} AS id, MAX({1}) AS a, COUNT(*) AS b, MIN({2}.d) AS d, MAX({2}.s) AS s{3} "
          "GROUP BY {0}",
          id, a, table, rest);
    }
    return fmt::format("SELECT {0}{1} AS id, {2} AS a, {3}.b AS b, {3}.d AS d, {3}.s AS s{4}",
                       below(5) == 0 ? "DISTINCT " : "", id, a, table, rest);
  }

  /// SQLite gives INTERSECT no precedence, so it comes only first.
  std::string compound(const Lines& outer, int depth) {
    std::string sql = plain_select(outer, depth, true);
    Lines operations = {" UNION ", " UNION ALL ", " EXCEPT ", " INTERSECT "};
    for (std::size_t left = 1 + below(3); left > 0; --left) {
      const std::string operation = pick(operations);
      if (operation != " INTERSECT ") operations.resize(3);
      sql += operation + plain_select(outer, 0, false);
    }
    return sql;
  }

  std::string source(Lines& tables, const Lines& outer, int depth) {
    std::string sql =
        pick(only_tables_.empty() ? Lines{"t0", "t1", "t2", "t3", "t0", "t1", "few", "pairs"}
                                  : only_tables_);
    const std::size_t kind = depth > 0 ? below(12) : 3;
    if (kind == 0) sql = "(" + compound(outer, 0) + ")";
    if (kind == 1) sql = "(" + plain_select(outer, depth - 1, true) + ")";
    if (kind == 2) sql = "(" + plain_select(outer, 0, true) + " ORDER BY 2, 1, 3, 4, 5 LIMIT 9)";
    return sql + " " + tables.emplace_back(fmt::format("x{}", ++aliases_));
  }

  std::string sources(std::size_t count, Lines& tables, const Lines& outer, int depth) {
    std::string sql = source(tables, outer, depth);
    while (tables.size() < count) {
      Lines right;
      const bool is_bracketed = count - tables.size() > 1 && below(3) == 0;
      sql +=
          pick({" JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN "});
      sql += is_bracketed ? "(" + sources(2, right, {}, 0) + ")" : source(right, outer, depth);
      sql += " ON " + link(tables, right);
      tables = both(tables, right);
      if (below(3) == 0) sql += " AND " + condition(tables, depth > 1 ? 1 : 0);
    }
    return sql;
  }

  std::mt19937 random_{judge_seed()};
  const Lines integers_ = {"id", "a", "b"};
  Lines only_tables_;
  int aliases_ = 0;
};

struct JoinSetting {
  std::string name;
  /// What goes between CREATE and INDEX.
  std::optional<std::string> indexes{};
  std::uint64_t sort_bytes = StoreOptions().sort_bytes;

  friend void PrintTo(const JoinSetting& setting, std::ostream* out) { *out << setting.name; }
};

class JudgedJoins : public SqlTest, public testing::WithParamInterface<JoinSetting> {
 protected:
  void run_in_both(const std::string& sql) {
    run(sql);
    judge_.run(sql);
  }

  void create_tables() {
    // The first two have enough rows for lookups to give way to a hash.
    for (const auto& [table, rows] : {std::pair{"t0", 45}, {"t1", 40}, {"t2", 7}, {"t3", 0}}) {
      run_in_both(fmt::format(
          "CREATE TABLE {} (id INT PRIMARY KEY, a BIGINT, b INT, d DOUBLE, s TEXT)", table));
      if (rows > 0)
        run_in_both(
            fmt::format("INSERT INTO {} VALUES {}", table,
                        list_of(rows, ", ", [&](std::size_t id) { return draw_.row(id); })));
      if (!GetParam().indexes) continue;
      run(fmt::format("ALTER TABLE {} SPLIT AT (5)", table));
      for (const char* const key : {"a", "b, a", "s DESC", "d"}) {
        run(fmt::format("CREATE {} INDEX \"{}\" ON {} ({})", *GetParam().indexes, key, table, key));
      }
    }
    run_in_both("CREATE VIEW few AS SELECT * FROM t0 WHERE b < 3");
    run_in_both(
        "CREATE VIEW pairs AS SELECT id, t1.a, t2.b, t2.d, t1.s FROM t1 LEFT JOIN t2 USING (id) "
        "WHERE id < 12");
  }

  void check(const std::string& sql) {
    Lines expected = judge_.run(sql);
    Result<Lines> actual = attempt(sql);
    ASSERT_TRUE(actual.ok()) << sql << "\n" << actual.error().message;
    if (!sql.ends_with("LIMIT 7")) {
      std::ranges::sort(expected);
      std::ranges::sort(actual.value());
    }
    ASSERT_EQ(actual.value(), expected) << sql;
    answers_with_rows_ += expected.size() > 1 ? 1 : 0;
  }

  DrawJoins draw_;
  Sqlite judge_;
  int answers_with_rows_ = 0;
};

TEST_P(JudgedJoins, AnswerAsSqliteDoes) {
  constexpr int statements = 300;
  options.sort_bytes = GetParam().sort_bytes;
  create_tables();
  for (int i = 1; i <= statements && !HasFailure(); ++i) {
    check(draw_.query());
    if (i % 20 != 0) continue;
    check(draw_.change());
    check("SELECT * FROM t0");
  }
  EXPECT_GT(answers_with_rows_, statements / 4);
  EXPECT_EQ(store().statistics().spilled_bytes > 0, options.sort_bytes < 1000);
}

INSTANTIATE_TEST_SUITE_P(Indexes, JudgedJoins,
                         testing::Values(JoinSetting{"none"}, JoinSetting{"local", "LOCAL"},
                                         JoinSetting{"global", ""},
                                         JoinSetting{"spilling", "LOCAL", 512}),
                         [](const auto& test) { return test.param.name; });

}  // namespace

}  // namespace regiondb::test

// What the text cases cannot show of functions.

#include <atomic>
#include <fstream>
#include <random>
#include <sstream>

#include "engine/expression/formula.h"
#include "engine/expression/node.h"
#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

engine::Formula formula_on_a_day(const Expression& expression) {
  return {expression, std::vector<Column>{{"day", Type::date()}, {"note", Type::varchar()}}};
}

TEST(FunctionTable, IsAllInTheManualAndInTheCases) {
  for (const char* file : {"/../../../docs/functions.md", "/functions.sql"}) {
    std::stringstream stream;
    stream << std::ifstream(std::string(QUERY_CASES) + file).rdbuf();
    const std::string text = stream.str();
    for (const std::string_view name : engine::function_names()) {
      const auto follows = [&](char before) {
        return text.find(fmt::format("{}{}(", before, name)) != std::string::npos;
      };
      EXPECT_TRUE(follows('`') || follows(' ') || follows('(')) << name << " in " << file;
    }
  }
}

TEST(FunctionTable, FeedsCompletion) {
  EXPECT_TRUE(std::ranges::includes(Script::keywords(), engine::function_names()));
}

TEST(StoredFunctions, GoByName) {
  using std::string_literals::operator""s;
  std::string bytes;
  engine::put_expression(bytes, call("year", {column("c")}));
  EXPECT_EQ(bytes,
            "\x23\x04YEAR\x01\x01\x01"
            "c\0"s);
  std::string_view in = bytes;
  EXPECT_EQ(engine::take_expression(in).to_sql(), "YEAR(c)");
  bytes[2] = 'B';
  in = bytes;
  EXPECT_TRUE(
      fails(engine::guarded([&] { engine::take_expression(in); }), ErrorCode::corruption, "BEAR"));
}

TEST(StoredFunctions, NeedFormat2JustIfFormat1DoesNotKnowThem) {
  const Expression day = column("day");
  const Expression note = column("note");
  for (const Expression& old : {call("UPPER", {note}), call("IFNULL", {note, "a"}),
                                call("MOD", {call("ROUND", {1.5}) + 1, 2})}) {
    EXPECT_FALSE(formula_on_a_day(old).needs_format_2()) << old.to_sql();
  }
  for (const Expression& added : {call("UPPER", {note, "tr"}), call("ROUND", {day}), day - 1,
                                  concat(note, call("REVERSE", {"folded"}))}) {
    EXPECT_TRUE(formula_on_a_day(added).needs_format_2()) << added.to_sql();
  }
}

TEST(StoredFunctions, SayWhetherTheyRestOnIcu) {
  EXPECT_FALSE(formula_on_a_day(call("WEEK", {column("day")})).maps_case());
  for (const Expression& expression :
       {call("TO_CHAR", {column("day")}), call("REGEXP_LIKE", {column("note"), "\\w"}),
        call("COLLATION_KEY", {column("note"), "sv"}),
        column("day") + call("TIMEZONE_OFFSET", {"CET", "2024-01-01"})}) {
    EXPECT_TRUE(formula_on_a_day(expression).maps_case()) << expression.to_sql();
  }
}

using SqlFunctions = SqlTest;

TEST_F(SqlFunctions, ServeAnIndexAfterReopening) {
  const Expression code = call("LPAD", {call("REVERSE", {column("city")}), 3, "0"});
  indexed_people(30)
      .create_index(
          {.name = "by_code", .key = {code}, .where = call("SIGN", {column("age") - 9}) > 0})
      .value();
  close();
  EXPECT_EQ(ids_of(store().table("people").value().find("by_code", {"03c"})), (Ids{13, 23}));
  const std::string query =
      "SELECT id FROM people WHERE LPAD(REVERSE(city), 3, '0') = '03c' AND SIGN(age - 9) > 0";
  const std::string hinted = "SELECT /*+ INDEX(people by_code) */" + query.substr(6);
  EXPECT_EQ(run(hinted), (Lines{"13", "23"}));
  EXPECT_NE(run("EXPLAIN " + hinted).at(0).find("by_code"), std::string::npos);
}

TEST_F(SqlFunctions, ReadTheClockAtEachRunOfAPlan) {
  const auto day = std::make_shared<std::atomic<int>>(0);
  options.clock = [day] { return Timestamp(Date(std::chrono::days{day->load()})); };
  auto statement = session().prepare("SELECT CURRENT_DATE() + 1, DAYOFMONTH(NOW())").value();
  EXPECT_EQ(read_all(statement.execute()).value(), Lines{"1970-01-02 | 1"});
  *day = 5;
  EXPECT_EQ(read_all(statement.execute()).value(), Lines{"1970-01-07 | 6"});
}

TEST_F(SqlFunctions, DrawForEachRowAndRepeatASeededSeries) {
  indexed_people(1000);
  EXPECT_EQ(run("SELECT COUNT(DISTINCT RAND()), COUNT(DISTINCT RAND(1)), ROUND(AVG(RAND(1)), 1) "
                "FROM people"),
            Lines{"1000 | 1000 | 0.5"});
  auto seeded = session().prepare("SELECT RAND(7) FROM people").value();
  const Lines first = read_all(seeded.execute()).value();
  EXPECT_EQ(read_all(seeded.execute()).value(), first);
  EXPECT_NE(run("SELECT RAND() FROM people"), run("SELECT RAND() FROM people"));
}

TEST_F(SqlFunctions, TakeAnotherPatternInEachRow) {
  indexed_people(300);
  EXPECT_EQ(run("SELECT COUNT(*) FROM people WHERE REGEXP_LIKE(id || city, age || 'c[0-4]')"),
            Lines{"150"});
}

TEST_F(SqlFunctions, GiveUpOnAPatternThatBacktracksWithoutEnd) {
  indexed_people(1);
  EXPECT_TRUE(fails(attempt("SELECT REGEXP_LIKE(LPAD(city, 60, 'a'), '(a+)+b') FROM people"),
                    ErrorCode::limit_exceeded, "too much time"));
}

TEST_F(SqlFunctions, OrderedAggregatesMatchAModelWhenGroupsSpill) {
  constexpr int groups = 4000;
  options.sort_bytes = 1 << 20;
  const Table table = store().create_table(people()).value();
  std::mt19937 random(1);
  std::map<std::string, std::vector<std::pair<int, int>>> model;
  Batch batch;
  for (int id = 0; id < 5 * groups; ++id) {
    const std::string city = std::to_string(random() % groups);
    const auto age = static_cast<int>(random() % 9);
    batch.upsert(table, {{"id", id}, {"city", city}, {"age", age}});
    model[city].emplace_back(age, id);
  }
  store().write(batch).value();
  Lines expected;
  for (auto& [city, rows] : model) {
    std::ranges::sort(rows);
    const std::size_t size = rows.size();
    const auto middles = rows[(size - 1) / 2].first + rows[size / 2].first;
    const double median = middles / 2.0;
    expected.push_back(fmt::format("{} | {} | {} | {} | {}", city, Value(median).to_string(),
                                   rows[(size - 1) / 2].first, rows.back().second,
                                   size > 1 ? std::to_string(rows[1].second) : "NULL"));
  }
  EXPECT_EQ(
      run("SELECT city, PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY age), "
          "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY age), "
          "FIRST_VALUE(id) WITHIN GROUP (ORDER BY age DESC), "
          "NTH_VALUE(id, 2) WITHIN GROUP (ORDER BY age) FROM people GROUP BY city ORDER BY city"),
      expected);
}

}  // namespace
}  // namespace regiondb::test

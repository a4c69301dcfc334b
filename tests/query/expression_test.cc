// Expressions through the typed API, and in their stored form.

#include <random>

#include "engine/expression/formula.h"
#include "regiondb/limits.h"
#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

Result<engine::Formula> formula_of(const Expression& expression) {
  try {
    return engine::Formula(expression, people().columns);
  } catch (const Exception& exception) {
    return exception.error();
  }
}

std::string stored_form(const Expression& expression) {
  std::string bytes;
  engine::put_expression(bytes, expression);
  return bytes;
}

Expression mixed_expression() {
  const Expression age = column("age");
  return !(age - (age - -1) * 2 < 3 || is_null(column("note"))) &&
         !is_in(cast(age, Type::decimal(5, 1)), {1, 2.5}) &&
         like(when(age > 1, concat(call("upper", {column("city")}), "'"), nullptr), "C%");
}

TEST(Expressions, AreWrittenWithTheBracketsThatTheyNeed) {
  EXPECT_EQ(mixed_expression().to_sql(),
            "NOT (age - (age - -1) * 2 < 3 OR note IS NULL) AND "
            "CAST(age AS DECIMAL(5,1)) NOT IN (1, 2.5e0) AND "
            "CASE WHEN age > 1 THEN UPPER(city) || '''' ELSE NULL END LIKE 'C%'");
  EXPECT_EQ(column("a \"b\"").to_sql(), "\"a \"\"b\"\"\"");
}

TEST(Expressions, AreCheckedWhereTheyAreUsed) {
  EXPECT_TRUE(fails(formula_of(column("cty") == 1), ErrorCode::not_found, "city"));
  EXPECT_TRUE(fails(formula_of(column("city") == 1), ErrorCode::type_mismatch));
  EXPECT_TRUE(fails(formula_of(call("UPER", {"a"}) == "A"), ErrorCode::not_found, "UPPER"));
  EXPECT_TRUE(fails(formula_of(call("ABS", {})), ErrorCode::invalid_argument, "ABS"));
  EXPECT_TRUE(fails(formula_of(call("SUM", {column("age")})), ErrorCode::invalid_argument, "SUM"));
}

TEST(Expressions, MayBeLongButNotDeep) {
  Expression chain = column("age") > 0;
  Expression deep = column("age");
  for (int i = 0; i < 50'000; ++i) {
    chain = chain && true;
    deep = deep + 1;
  }
  const std::vector<Value> row = {1, "c", 1, nullptr};
  EXPECT_EQ(formula_of(chain).value().evaluate(row), Value(true));
  const std::string bytes = stored_form(chain);
  std::string_view in = bytes;
  EXPECT_EQ(engine::take_expression(in).to_sql(), chain.to_sql());
  EXPECT_TRUE(fails(formula_of(deep), ErrorCode::limit_exceeded, "nested"));
  Expression doubled = true;
  for (int i = 0; i < 100; ++i) {
    const Expression twin = doubled;
    doubled = doubled || twin;
  }
  EXPECT_TRUE(fails(formula_of(doubled), ErrorCode::limit_exceeded, "terms"));
}

TEST(Expressions, KeepTheirStoredForm) {
  using std::string_literals::operator""s;
  EXPECT_EQ(stored_form(is_null(call("HASH", {column("c")}))),
            "\x0c\x01\x22\x01\x01\x01"
            "c\0"s);
}

TEST(Expressions, AreReadBackOrFoundDamaged) {
  const std::string bytes = stored_form(mixed_expression());
  std::mt19937 random(1);
  int damaged = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string changed = i == 0 ? repeated("\x05\x01", 100'000) : bytes;
    changed[random() % changed.size()] = static_cast<char>(random() % 40);
    std::string_view in = changed;
    try {
      const Expression expression = engine::take_expression(in);
      EXPECT_FALSE(expression.to_sql().empty());
      (void)formula_of(expression);
    } catch (const Exception& exception) {
      EXPECT_EQ(exception.error().code, ErrorCode::corruption);
      ++damaged;
    }
  }
  EXPECT_GT(damaged, 500);
}

using Names = SqlTest;

TEST_F(Names, AreQuotedJustIfTheGrammarReservesThem) {
  for (const std::string_view keyword : Script::keywords()) {
    const std::string name(keyword);
    EXPECT_EQ(attempt("SELECT 1 AS " + name).ok(), column(name).to_sql() == name) << name;
  }
}

}  // namespace
}  // namespace regiondb::test

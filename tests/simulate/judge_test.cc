#include "cli/simulate/trace/judge.h"

#include <gtest/gtest.h>

namespace regiondb::cli::simulate {
namespace {

Agreement judged(std::initializer_list<std::tuple<std::string_view, Answer, Answer>> trace) {
  Agreement agreement;
  std::uint32_t line = 0;
  for (const auto& [sql, one, other] : trace)
    judge(without_comments(words_of(sql)), ++line, std::array{one, other}, agreement);
  return agreement;
}

constexpr Answer some{.rows = 2, .digest = 1};
constexpr Answer others{.rows = 2, .digest = 2};
constexpr Answer fewer{.rows = 1};
constexpr Answer failure{.failed = true};

TEST(Judge, FindsDifferencesWhereSqlPromisesOneAnswer) {
  const Agreement agreement = judged({{"SELECT a FROM t", some, some},
                                      {"SELECT 'LIMIT' FROM t -- LIMIT 1", some, others},
                                      {"select a from t limit 2", some, fewer},
                                      {"DELETE FROM t WHERE a = 1", some, fewer}});
  EXPECT_EQ(agreement.same, 1);
  EXPECT_EQ(agreement.different, 3);
  EXPECT_EQ(agreement.first_different_line, 2);
}

TEST(Judge, ExcusesWhatItLeavesOpen) {
  const Agreement agreement =
      judged({{"SELECT a FROM t LIMIT 2", some, others},
              {"SELECT a FROM t WHERE a IN (SELECT b FROM t LIMIT 1)", some, fewer},
              {"SELECT a FROM t WHERE MATCH(words, 'x')", some, failure},
              {"SHOW REGIONS ON t", some, fewer},
              {"SELECT a FROM t", some, others}});
  EXPECT_EQ(agreement.excused, 3);
  EXPECT_EQ(agreement.first_different_line, 5);
}

TEST(Judge, LetsTablesPartAfterAWriteWhoseRowsAreOpen) {
  for (const auto& write :
       {std::tuple<std::string_view, Answer, Answer>{"DELETE FROM t LIMIT 2", some, some},
        {"INSERT INTO t VALUES (1)", fewer, failure}}) {
    const Agreement agreement = judged({write, {"SELECT a FROM t", some, fewer}});
    EXPECT_EQ(agreement.different, 0);
    EXPECT_EQ(agreement.parted_at_line, 1);
  }
}

TEST(Shapes, LeaveOutValuesAndTheLengthsOfLists) {
  const auto shape = [](std::string_view sql) { return shape_of(words_of(sql)); };
  EXPECT_EQ(
      shape("INSERT INTO t(a,b) VALUES (-1.5e-3,'it''s'),\n(NULL, DATE '2030-01-01') /* x */"),
      "INSERT INTO t(a, b) VALUES (?)");
  EXPECT_EQ(shape("SELECT /*+ NO_INDEX */ COUNT(*), t.c1 - 1 FROM \"a'1\" WHERE a IN (1, X'00') "
                  "AND b IS NULL"),
            "SELECT /*+ NO_INDEX */ COUNT(*), t.c1 - ? FROM \"a'1\" WHERE a IN (?) AND b IS NULL");
}

}  // namespace

}  // namespace regiondb::cli::simulate

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

using Many = SqlTest;
using Sets = std::vector<std::vector<Value>>;

TEST_F(Many, SetsChangeWhatSingleRunsWould) {
  Sets sets;
  for (int i = 0; i < 2500; ++i) {
    const Value number = i % 700 == 0 ? Value(Decimal{i * 10 + 5, 1}) : Value(i);
    sets.push_back({i % 1200, i % 7 == 0 ? Value() : number});
  }
  for (const std::string write :
       {"UPSERT INTO {} VALUES (?, ?)", "INSERT INTO {} VALUES (?, ?) ON DUPLICATE KEY IGNORE",
        "INSERT INTO {} VALUES (?, 0) ON DUPLICATE KEY UPDATE v = v + ?"}) {
    for (const std::string table : {"many", "single"}) {
      run("DROP TABLE IF EXISTS " + table);
      run("CREATE TABLE " + table + " (k INT PRIMARY KEY, v DOUBLE)");
      run("CREATE LOCAL INDEX by_v ON " + table + " (v)");
    }
    Statement single = session().prepare(fmt::format(fmt::runtime(write), "single")).value();
    std::uint64_t changed = 0;
    for (const auto& set : sets) changed += single.execute(set).value().changed();
    EXPECT_EQ(session()
                  .prepare(fmt::format(fmt::runtime(write), "many"))
                  .value()
                  .execute_many(sets)
                  .value(),
              changed);
    EXPECT_EQ(run("SELECT * FROM many"), run("SELECT * FROM single")) << write;
  }
}

TEST_F(Many, SetsStopAtAFailure) {
  run("CREATE TABLE t (k INT PRIMARY KEY)");
  Statement insert = session().prepare("INSERT INTO t VALUES (?)").value();
  EXPECT_TRUE(fails(insert.execute_many(Sets{{1}, {2}, {2}, {3}}), ErrorCode::constraint));
  EXPECT_TRUE(fails(insert.execute_many(Sets{{4}, {5, 6}, {7}}), ErrorCode::invalid_argument,
                    "values given: 2"));
  EXPECT_EQ(run("SELECT * FROM t"), (Lines{"1", "4"}));
  EXPECT_TRUE(fails(session().prepare("SELECT ?").value().execute_many(Sets{{1}}),
                    ErrorCode::invalid_argument, "only a write"));
}

}  // namespace

}  // namespace regiondb::test

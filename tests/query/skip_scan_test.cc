// A condition on a key's second part seeks from one value of the first to the next.

#include <random>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

struct SkippedKey {
  const char* name;
  const char* table;
  const char* index;
};

class SkipScan : public SqlTest, public testing::WithParamInterface<SkippedKey> {
 protected:
  /// The rows are also in `plain`, whose key serves no query.
  void fill(int rows, const std::function<Value(int)>& host_of) {
    const std::string columns = "host VARCHAR, at INTEGER, v INTEGER";
    run(fmt::format("CREATE TABLE m ({}, {}", columns, GetParam().table));
    if (*GetParam().index != '\0') run(GetParam().index);
    run(fmt::format("CREATE TABLE plain ({}, PRIMARY KEY (v))", columns));
    Batch batch;
    for (const Table& table : store().tables()) {
      for (int v = 0; v < rows; ++v)
        batch.insert(table, {{"host", host_of(v)}, {"at", v / 5}, {"v", v}});
    }
    store().write(batch).value();
  }

  void fill_five_hosts() {
    fill(5000, [](int v) {
      const bool may_be_null = *GetParam().index != '\0';
      return v % 5 == 0 && may_be_null ? Value() : Value(std::string(v % 5, 'h'));
    });
  }

  std::uint64_t keys_read(const std::string& sql) {
    return std::max(counter(sql, "entries read"), counter(sql, "rows fetched"));
  }
  void expect_plain_answer(const std::string& rest) {
    EXPECT_EQ(run("SELECT * FROM m " + rest), run("SELECT * FROM plain " + rest)) << rest;
  }
};

INSTANTIATE_TEST_SUITE_P(
    Keys, SkipScan,
    testing::Values(SkippedKey{"primary", "PRIMARY KEY (host, at))", ""},
                    SkippedKey{"descending", "PRIMARY KEY (host DESC, at DESC))", ""},
                    SkippedKey{"salted", "PRIMARY KEY (host, at)) SALT_BUCKETS = 3", ""},
                    SkippedKey{"local", "PRIMARY KEY (v)) SPLIT ON (1000, 3000)",
                               "CREATE LOCAL INDEX i ON m (host, at)"},
                    SkippedKey{"global", "PRIMARY KEY (v))",
                               "CREATE INDEX i ON m (host DESC, at)"}),
    [](const auto& info) { return info.param.name; });

TEST_P(SkipScan, ReadsLittleMoreThanItsAnswer) {
  fill_five_hosts();
  EXPECT_LE(keys_read("SELECT * FROM m WHERE at = 500"), 10);
  EXPECT_LE(keys_read("SELECT * FROM m WHERE at IN (3, 700) OR at > 997"), 25);
  EXPECT_LE(keys_read("SELECT * FROM m WHERE host > 'h' AND at BETWEEN 10 AND 19"), 33);
  const Lines plan = run("EXPLAIN SELECT * FROM m WHERE at = 500");
  EXPECT_EQ(std::ranges::count(plan, "  skip scan, for each host: at = 500"), 1);
}

TEST_P(SkipScan, AnswersAsAFullScanDoes) {
  fill_five_hosts();
  std::mt19937 random(3);
  const auto one_of = [&](const Lines& choices) {
    return fmt::format(fmt::runtime(choices[random() % choices.size()]), random() % 1100,
                       random() % 30);
  };
  for (int round = 0; round < 60; ++round) {
    expect_plain_answer(fmt::format(
        "WHERE ({}) AND ({}) ORDER BY {}",
        one_of({"at = {0}", "at IN ({0}, {1})", "at BETWEEN {0} AND {0} + {1}",
                "at < {1} OR at = {0}", "at IS NULL", "at = {0}.5", "at = {0} OR v = {1}"}),
        one_of({"TRUE", "host >= 'hh'", "host < 'hhh'", "host IS NOT NULL", "v % 2 = 0",
                "host <> 'h'"}),
        one_of({"host, at", "host DESC, at DESC", "host DESC, at LIMIT {1}",
                "host, at DESC LIMIT 3", "v"})));
  }
}

TEST_P(SkipScan, IsNotChosenWhereEachRowHasItsOwnValue) {
  fill(5000, [](int v) { return fmt::format("h{}", v); });
  EXPECT_LE(counter("SELECT * FROM m WHERE at = 500", "regions sought"), 3);
}

TEST_P(SkipScan, GivesUpHoppingIfTheValuesTurnOutToBeMany) {
  fill(8000, [](int v) {
    return v % 5 < 4 ? fmt::format("{}{}{}", v % 2 == 0 ? 'a' : 'z', v / 5 % 8, v % 5)
                     : fmt::format("h{}", v);
  });
  expect_plain_answer("WHERE at = 500 ORDER BY v");
  EXPECT_LT(counter("SELECT * FROM m WHERE at = 500", "regions sought"), 1500);
}

TEST_P(SkipScan, ServesPreparedStatementsAndWrites) {
  fill_five_hosts();
  Statement count = session().prepare("SELECT COUNT(*) FROM m WHERE at = ?").value();
  for (const int at : {1, 2, 999}) EXPECT_EQ(read_all(count.execute({at})).value(), Lines{"5"});
  EXPECT_EQ(read_all(count.execute({Value()})).value(), Lines{"0"});
  run("BEGIN");
  run("INSERT INTO m VALUES ('new', 2, -1)");
  EXPECT_EQ(session().execute("DELETE FROM m WHERE at = 2").value().changed(), 6);
  run("COMMIT");
  EXPECT_EQ(run("SELECT COUNT(*) FROM m"), Lines{"4995"});
}

TEST_P(SkipScan, ConflictsWithARowUnderANewValue) {
  fill_five_hosts();
  run("BEGIN");
  EXPECT_EQ(run("SELECT COUNT(*) FROM m WHERE at = 7"), Lines{"5"});
  run("DELETE FROM plain WHERE v = 0");
  Session(store()).execute("INSERT INTO m VALUES ('ha', 7, -1)").value();
  EXPECT_TRUE(fails(attempt("COMMIT"), ErrorCode::conflict));
}

}  // namespace
}  // namespace regiondb::test

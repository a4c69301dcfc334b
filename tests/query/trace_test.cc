#include <cmath>
#include <fstream>
#include <sstream>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class Tracing : public SqlTest {
 protected:
  Tracing() {
    options.trace = path() += ".sql";
    options.clock = [] { return Timestamp(); };
  }

  std::string recorded() {
    std::ostringstream text;
    text << std::ifstream(options.trace).rdbuf();
    return text.str();
  }

  Store replayed() {
    Store copy = Store::open(path() += "-copy", {.sync = false}).value();
    Session again(copy);
    Script script;
    script.append(recorded());
    while (const auto piece = script.next().value()) again.execute(piece->sql).value();
    return copy;
  }
};

TEST_F(Tracing, SpellsOutParametersAndNotesTimeAndTenant) {
  Session(store(), {.tenant = "a */"})
      .execute("SELECT /*+ NO_INDEX */ '?', 1 -?; -- why?", {-2})
      .value();
  EXPECT_EQ(recorded(),
            "SELECT /*+ NO_INDEX */ '?', 1 - -2 /*@ 1970-01-01T00:00:00Z tenant=61202a2f */;\n");
}

TEST_F(Tracing, EveryTypeComesBack) {
  run("CREATE TABLE t (id BIGINT PRIMARY KEY, b BOOLEAN, f DOUBLE, m DECIMAL(9,3), d DATE, t "
      "TIMESTAMP, s VARCHAR, y VARBINARY)");
  Statement insert = session().prepare("INSERT INTO t VALUES (?,?,?,?,?,?,?,?)").value();
  insert
      .execute({INT64_MIN, true, 0.1, Decimal{-1500, 3}, Date(),
                Timestamp(std::chrono::microseconds(1)), std::string("';\n--\0?", 7),
                Bytes{"\xff"}})
      .value();
  insert.execute({1, nullptr, -HUGE_VAL, nullptr, nullptr, nullptr, "", nullptr}).value();
  EXPECT_EQ(read_all(Session(replayed()).execute("SELECT * FROM t")).value(),
            run("SELECT * FROM t"));
}

TEST_F(Tracing, TransactionsOfSeveralSessionsAreRepeatedByOne) {
  run("CREATE TABLE t (id BIGINT PRIMARY KEY, v BIGINT)");
  run("INSERT INTO t VALUES (1, 0)");
  {
    Session loser(store());
    Session forgetful(store());
    for (Session* const one : {&loser, &forgetful, &session()}) {
      one->execute("BEGIN").value();
      one->execute("UPDATE t SET v = v + 1").value();
    }
    run("COMMIT");
    EXPECT_TRUE(fails(loser.execute("COMMIT"), ErrorCode::conflict));
  }
  EXPECT_EQ(read_all(Session(replayed()).execute("SELECT v FROM t")).value(), Lines{"1"});
}

TEST_F(Tracing, AFileThatCannotBeWrittenIsReported) {
  EXPECT_TRUE(fails(Store::open(path() += "-a", {.trace = path() / "no" / "such"}), ErrorCode::io,
                    "trace"));
  const Store full = Store::open(path() += "-b", {.trace = "/dev/full"}).value();
  Session(full).execute("CREATE TABLE t (id BIGINT PRIMARY KEY)").value();
  EXPECT_TRUE(fails(full.close(), ErrorCode::io, "cut short"));
}

}  // namespace

}  // namespace regiondb::test

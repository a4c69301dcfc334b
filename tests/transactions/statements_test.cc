#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class Statements : public SqlTest {
 protected:
  void SetUp() override { indexed_people(3); }
  Lines ids() { return run("SELECT id FROM people"); }
  Lines committed_ids() {
    return read_all(Session(store()).execute("SELECT id FROM people")).value();
  }
  std::string notice(std::string_view sql) {
    return session().execute(sql).value().notices().back();
  }
};

TEST_F(Statements, OneThatFailsUndoesOnlyItself) {
  run("START TRANSACTION");
  run("INSERT INTO people (id) VALUES (3)");
  EXPECT_TRUE(fails(attempt("INSERT INTO people (id) VALUES (4), (3)"), ErrorCode::constraint));
  EXPECT_TRUE(fails(attempt("UPDATE people SET age = 6 / (2 - id)"), ErrorCode::out_of_range));
  EXPECT_TRUE(fails(attempt("BEGIN"), ErrorCode::refused, "open already"));
  EXPECT_TRUE(session().in_transaction());
  EXPECT_EQ(committed_ids().size(), 3);
  run("COMMIT");
  EXPECT_FALSE(session().in_transaction());
  EXPECT_EQ(run("SELECT id, age FROM people WHERE id <> 3"), (Lines{"0 | 0", "1 | 1", "2 | 2"}));
  EXPECT_EQ(committed_ids().size(), 4);
  EXPECT_EQ(notice("ROLLBACK"), "no transaction is open");
}

TEST_F(Statements, AConflictEndsTheTransaction) {
  run("BEGIN");
  run("DELETE FROM people WHERE city = 'c1'");
  Session(store()).execute("UPDATE people SET age = 9").value();
  EXPECT_TRUE(fails(attempt("COMMIT"), ErrorCode::conflict, "people"));
  EXPECT_FALSE(session().in_transaction());
  EXPECT_EQ(ids().size(), 3);
}

TEST_F(Statements, AChangeOfSchemaMustComeFirst) {
  run("BEGIN");
  run("SELECT 1");
  EXPECT_NE(notice("CREATE TABLE more (id BIGINT PRIMARY KEY)").find("afresh"), std::string::npos);
  EXPECT_TRUE(fails(attempt("DROP TABLE less"), ErrorCode::not_found));
  run("INSERT INTO more VALUES (1)");
  EXPECT_TRUE(fails(attempt("DROP TABLE more"), ErrorCode::refused, "COMMIT or ROLLBACK"));
  run("ROLLBACK");
  EXPECT_EQ(run("SELECT * FROM more"), Lines());
}

TEST_F(Statements, ReadOnlyRefusesEvenAWriteOfNoRows) {
  run("BEGIN READ ONLY");
  Session(store()).execute("DELETE FROM people").value();
  for (const std::string_view sql : {"DROP TABLE people", "DELETE FROM people WHERE age = 99",
                                     "UPSERT INTO people (id) VALUES (9)"}) {
    EXPECT_TRUE(fails(attempt(sql), ErrorCode::refused, "read-only")) << sql;
  }
  EXPECT_EQ(ids().size(), 3);
  run("COMMIT");
  EXPECT_EQ(ids(), Lines());
}

TEST_F(Statements, AReplyKeepsItsRowsThroughLaterWritesAndTheCommit) {
  run("BEGIN");
  run("INSERT INTO people (id) VALUES (3)");
  Result<Reply> reply = session().execute("SELECT id FROM people");
  run("UPSERT INTO people (id) SELECT id + 4 FROM people");
  run("DELETE FROM people WHERE id < 4");
  run("COMMIT");
  EXPECT_EQ(read_all(std::move(reply)).value(), (Lines{"0", "1", "2", "3"}));
  EXPECT_EQ(ids(), (Lines{"4", "5", "6", "7"}));
}

TEST_F(Statements, APreparedWriteFollowsItsTransactionsColumns) {
  Statement grow = session().prepare("UPDATE people SET age = age + 1 WHERE id = 1").value();
  run("BEGIN");
  Session(store()).execute("ALTER TABLE people DROP COLUMN city").value();
  EXPECT_EQ(grow.execute().value().changed(), 1);
  EXPECT_TRUE(fails(attempt("COMMIT"), ErrorCode::conflict, "columns"));
  grow.execute().value();
  EXPECT_EQ(run("SELECT age FROM people WHERE id = 1"), Lines{"2"});
}

TEST_F(Statements, RunInAGivenTransactionOrAtAGivenSnapshot) {
  Session then(store(), {.snapshot = store().snapshot()});
  store()
      .transact([&](Transaction& transaction) {
        Session inside(store(), {.transaction = &transaction});
        transaction.insert(store().table("people").value(), person(11)).value();
        EXPECT_EQ(inside.execute("DELETE FROM people WHERE city = 'c1'").value().changed(), 2);
        EXPECT_TRUE(fails(inside.execute("COMMIT"), ErrorCode::refused));
        EXPECT_EQ(ids().size(), 3);
      })
      .value();
  EXPECT_EQ(ids(), (Lines{"0", "2"}));
  EXPECT_EQ(read_all(then.execute("SELECT id FROM people")).value(), (Lines{"0", "1", "2"}));
  EXPECT_TRUE(fails(then.execute("DELETE FROM people"), ErrorCode::refused, "snapshot"));
  EXPECT_TRUE(fails(then.execute("DROP TABLE people"), ErrorCode::refused, "snapshot"));
}

using RepeatedUpdates = SqlTest;

TEST_F(RepeatedUpdates, CountOnceTowardsTheLimitOfATransaction) {
  options.max_batch_bytes = 200'000;
  indexed_people(100);
  run("BEGIN");
  for (int round = 0; round < 200; ++round) run("UPDATE people SET age = age + 1");
  run("COMMIT");
  EXPECT_EQ(run("SELECT MIN(age) FROM people"), Lines{"200"});
}

TEST_F(Statements, TheNewWordsAreStillNames) {
  for (const std::string word :
       {"begin", "commit", "read", "rollback", "start", "transaction", "work", "write"}) {
    run(fmt::format("CREATE TABLE {0} ({0} BIGINT PRIMARY KEY)", word));
    run(fmt::format("CREATE INDEX {0} ON {0} ({0})", word));
    run(fmt::format("INSERT INTO {0} ({0}) VALUES (1)", word));
    EXPECT_EQ(run(fmt::format("SELECT {0}.{0} {0} FROM {0} {0} ORDER BY {0}", word)), Lines{"1"});
  }
}

}  // namespace
}  // namespace regiondb::test

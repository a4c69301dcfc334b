#include <chrono>
#include <set>

#include "tests/retention/timed_test.h"

namespace regiondb::test {
namespace {

class Joins : public TimedTest {
 protected:
  /// Each reaches the table `item` in another way, and gives its ids.
  const Lines ways_ = {
      "SELECT id FROM items",
      "SELECT item.id FROM shelf JOIN item ON item.id = shelf.id",
      "SELECT item.id FROM shelf JOIN item ON item.v = shelf.id",
      "SELECT item.id FROM shelf FULL JOIN item ON item.v + 0 = shelf.id WHERE item.id > 0",
      "SELECT id FROM shelf WHERE EXISTS (SELECT * FROM items WHERE v = shelf.id)",
      "SELECT id FROM shelf WHERE id IN (SELECT v FROM item)",
      "WITH w AS (SELECT id FROM item) SELECT id FROM shelf INTERSECT SELECT id FROM w",
  };

  void create(const std::string& item) {
    run("CREATE TABLE shelf (id INT PRIMARY KEY)");
    run("INSERT INTO shelf VALUES " +
        list_of(100, ", ", [](std::size_t i) { return fmt::format("({})", i + 1); }));
    run("CREATE TABLE item " + item);
    run("CREATE LOCAL INDEX by_v ON item (v)");
    run("CREATE VIEW items AS SELECT id, v FROM item");
  }

  void expect_items(Session& reader, const Lines& ids) {
    for (const std::string& way : ways_)
      EXPECT_EQ(read_all(reader.execute(way + " ORDER BY 1")).value(), ids) << way;
  }
};

TEST_F(Joins, ShowATenantOnlyItsRows) {
  create("(owner TEXT, id INT, v INT, PRIMARY KEY (owner, id)) MULTI_TENANT=true");
  run("INSERT INTO item VALUES ('a', 1, 1), ('b', 2, 2), ('a', 90, 90), ('b', 90, 90), ('b', 95, "
      "95)");
  run("CREATE VIEW owners AS SELECT owner FROM item");
  Session tenant(store(), {.tenant = "a"});
  expect_items(tenant, {"1", "90"});
  EXPECT_TRUE(fails(tenant.execute("SELECT * FROM owners"), ErrorCode::not_found, "owner"));
}

TEST_F(Joins, ShowNoExpiredRow) {
  create("(id INT PRIMARY KEY, v INT) TTL=10");
  run("INSERT INTO item VALUES (1, 1), (95, 95)");
  set_clock(5);
  run("INSERT INTO item VALUES (2, 2), (90, 90)");
  set_clock(12);
  expect_items(session(), {"2", "90"});
}

TEST_F(Joins, ReadATransactionsOwnWritesAndConflictOnWhatTheyRead) {
  create("(id INT PRIMARY KEY, v INT)");
  run("INSERT INTO item VALUES (1, 1), (90, 90)");
  Session other(store());
  for (const std::string& way : ways_) {
    run("BEGIN");
    run("DELETE FROM item WHERE id = 1");
    run("INSERT INTO item VALUES (95, 95)");
    EXPECT_EQ(run(way + " ORDER BY 1"), (Lines{"90", "95"})) << way;
    other.execute("INSERT INTO item VALUES (7, 7)").value();
    EXPECT_TRUE(fails(attempt("COMMIT"), ErrorCode::conflict)) << way;
    run("DELETE FROM item WHERE id = 7");
  }
}

TEST_F(Joins, ReadOneSnapshotThroughWritesAndSplits) {
  create("(id INT PRIMARY KEY, v INT)");
  Session other(store());
  int point = 0;
  for (const std::string& way : ways_) {
    run("UPSERT INTO item SELECT id, id FROM shelf");
    Result<Reply> reply = session().execute(way);
    ASSERT_NE(reply.value().next().value(), nullptr);
    other.execute("DELETE FROM item").value();
    other.execute(fmt::format("ALTER TABLE item SPLIT AT ({})", point += 10)).value();
    EXPECT_EQ(read_all(std::move(reply)).value().size(), 99) << way;
  }
}

TEST_F(Joins, RunsOfOnePreparedStatementKeepApart) {
  create("(id INT PRIMARY KEY, v INT)");
  run("INSERT INTO item SELECT id, id % 50 FROM shelf");
  Statement statement = session()
                            .prepare(
                                "SELECT i.id, (SELECT SUM(id) FROM item WHERE v = i.v AND id > ?) "
                                "FROM shelf s JOIN item i ON i.id + 0 = s.id + ? WHERE s.id < 3")
                            .value();
  Result<Reply> first = statement.execute({0, 10});
  EXPECT_EQ(line_of(*first.value().next().value()), "11 | 72");
  EXPECT_EQ(read_all(statement.execute({30, 20})).value(), (Lines{"21 | 71", "22 | 72"}));
  EXPECT_EQ(read_all(std::move(first)).value(), Lines{"12 | 74"});
  run("UPDATE item SET v = 0");
  EXPECT_EQ(read_all(statement.execute({99, 0})).value(), (Lines{"1 | 100", "2 | 100"}));
}

TEST_F(Joins, APreparedStatementFollowsItsView) {
  run("CREATE VIEW v AS SELECT 1");
  Statement statement = session().prepare("SELECT * FROM v").value();
  EXPECT_EQ(read_all(statement.execute()).value(), Lines{"1"});
  run("DROP VIEW v");
  run("CREATE VIEW v AS SELECT 2, 3");
  EXPECT_EQ(read_all(statement.execute()).value(), Lines{"2 | 3"});
}

TEST_F(Joins, LookUpFewRowsAndScanOnceForMany) {
  indexed_people(4000);
  const std::string join =
      "SELECT COUNT(b.age) FROM people a LEFT JOIN people b ON b.id = a.age WHERE a.id < ";
  EXPECT_EQ(counter(join + "20", "rows fetched:"), 40);
  EXPECT_LT(counter(join + "4000", "regions sought:"), 1000);
  EXPECT_LT(
      counter(
          "SELECT id FROM people a WHERE age = (SELECT MAX(age) FROM people WHERE city = a.city)",
          "rows fetched:"),
      3 * 4000);
}

TEST_F(Joins, StopWhenCancelledOrPastTheirTimeLimit) {
  indexed_people(1000);
  const std::string endless =
      " FROM people a, people b, people c, people d WHERE a.id + b.id + c.id + d.id < 0";
  Session limited(store(), {.time_limit = std::chrono::milliseconds(20)});
  // It is cancelled once the first hash has been built.
  Session cancelled(store(), {.on_read = [&](const TableRead& /*read*/) { cancelled.cancel(); }});
  for (const std::string& sql : Lines{
           "SELECT 1" + endless,
           "SELECT 1 UNION SELECT COUNT(*)" + endless,
           "SELECT * FROM people e WHERE EXISTS (SELECT 1" + endless + " + 0 * e.id)",
           "DELETE FROM people WHERE id IN (SELECT 1" + endless + ")",
           "SELECT 1 FROM people" + repeated(" FULL JOIN people ON TRUE", 3) +
               " ORDER BY 1 + RAND()",
       }) {
    EXPECT_TRUE(fails(read_all(limited.execute(sql)), ErrorCode::cancelled, "time limit of 20 ms"))
        << sql;
    EXPECT_TRUE(fails(read_all(cancelled.execute(sql)), ErrorCode::cancelled)) << sql;
  }
}

TEST_F(Joins, NoKeywordAfterRelease1IsLostAsAName) {
  const std::set<std::string_view> needing_as = {"ASC",   "BY",     "CROSS",  "DESC",
                                                 "END",   "ESCAPE", "FETCH",  "FULL",
                                                 "INNER", "LEFT",   "OFFSET", "RIGHT"};
  std::vector<std::string_view> words = {"NATURAL", "RECURSIVE"};
  for (const std::string_view word : Script::keywords()) {
    if (column(std::string(word)).to_sql() == word) words.push_back(word);
  }
  for (const std::string_view word : words) {
    SCOPED_TRACE(word);
    const auto named = [&](std::string_view pattern) {
      return run(fmt::format(fmt::runtime(pattern), word));
    };
    named("CREATE TABLE {0} ({0} VARCHAR(9) PRIMARY KEY, other INT)");
    named("INSERT INTO {0} ({0}) VALUES ('a')");
    named("UPDATE {0} SET other = 1 WHERE ({0}) = 'a'");
    EXPECT_EQ(named("SELECT {0}, {0}.{0} AS {0}, ({0} || {0}) x FROM {0} AS {0} WHERE {0} IN "
                    "(SELECT {0} FROM {0}) GROUP BY {0} ORDER BY {0}"),
              Lines{"a | a | aa"});
    if (!needing_as.contains(word)) {
      EXPECT_EQ(named("SELECT {0} {0}, other {0}, MAX(other) {0} FROM {0} {0} GROUP BY 1, 2"),
                Lines{"a | 1 | 1"});
      EXPECT_EQ(named("SELECT (SELECT 1 {0}) {0}"), Lines{"1"});
    }
    named("DROP TABLE {0}");
  }
}

}  // namespace

}  // namespace regiondb::test

// Stores that each format version wrote. Every later release must pass this with them unchanged.

#include <algorithm>
#include <atomic>
#include <sstream>
#include <string>
#include <vector>

#include "engine/storage/rocksdb/rocks_storage.h"
#include "region/catalog/stored_catalog.h"
#include "tests/format/describe.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

/// An index that is rebuilt under newer rules becomes its table's newest, and so is listed last.
std::string with_indexes_sorted(const std::string& text) {
  const auto is_of_index = [](const std::string& line) {
    return line.starts_with("index ") || line.find(" INDEX ") != std::string::npos;
  };
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  for (auto end = lines.begin(); end != lines.end();) {
    const auto first = std::find_if(end, lines.end(), is_of_index);
    end = std::find_if_not(first, lines.end(), is_of_index);
    std::sort(first, end);
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

class FixtureTest : public testing::Test {
 protected:
  explicit FixtureTest(const std::string& version)
      : fixture(std::filesystem::path(FORMAT_FOLDER) / version) {}

  [[nodiscard]] std::filesystem::path copy_of(const std::string& name) const {
    std::filesystem::path copy = directory_.path() / name;
    if (!exists(copy)) std::filesystem::copy(fixture / name, copy);
    return copy;
  }

  [[nodiscard]] Store open(const std::string& name) const {
    Store store = Store::open(copy_of(name),
                              {.create_if_missing = false, .sync = false, .clock = fixture_time})
                      .value();
    store.wait_for_background_work().value();
    return store;
  }

  void expect_whole_and_sound() const {
    for (const std::string name : {"leader", "backup", "follower"}) {
      const Store store = open(name);
      EXPECT_EQ(with_indexes_sorted(describe(store)),
                with_indexes_sorted(read_file(fixture / (name + ".txt"))))
          << name;
      EXPECT_TRUE(is_sound(store)) << name;
    }
  }

  [[nodiscard]] std::string format_of(const std::string& name) const {
    std::string version;
    engine::RocksStorage(copy_of(name), {}).get(engine::Family::catalog, "format", {}, version);
    return version;
  }

  std::filesystem::path fixture;

 private:
  TemporaryDirectory directory_;
};

struct Version1 : FixtureTest {
  Version1() : FixtureTest("version-1") {}
};

struct Version2 : FixtureTest {
  Version2() : FixtureTest("version-2") {}
};

struct Version2Definitions : FixtureTest {
  Version2Definitions() : FixtureTest("version-2-definitions") {}
};

TEST_F(Version2Definitions, ReadsWholeAndVerifies) { expect_whole_and_sound(); }
TEST_F(Version1, ReadsWholeAndVerifies) { expect_whole_and_sound(); }
TEST_F(Version2, ReadsWholeAndVerifies) { expect_whole_and_sound(); }

TEST_F(Version2, ItsRowsExpire) {
  const auto later = [] { return fixture_time() + std::chrono::days(2); };
  const Store store = Store::open(copy_of("leader"), {.clock = later}).value();
  store.wait_for_background_work().value();
  EXPECT_EQ(ids_of(store.table("orders").value().scan({.index = "by_city"})), (Ids{6, 1}));
  EXPECT_EQ(store.statistics().rows_swept, 3);
  EXPECT_TRUE(is_sound(store));
}

TEST_F(Version2Definitions, ItsNumbersGoOn) {
  const Store store = open("leader");
  Session(store).execute("INSERT INTO keyless (a) VALUES (NEXT VALUE FOR serial)").value();
  EXPECT_EQ(listed(store.table("keyless").value().get({4}).value()), "(4, 20, NULL, NULL, NULL)");
}

TEST_F(Version1, TakesFormat2OnlyWhenItNeedsIt) {
  for (const std::string sql :
       {"ALTER TABLE orders SET TTL=5", "ALTER TABLE orders SET VERSIONS=2",
        "TRUNCATE TABLE orders", "UPSERT INTO orders (id, colour VARCHAR) VALUES (1, 'red')",
        "CREATE TABLE keyless (a INTEGER)", "ALTER TABLE orders ADD a INTEGER CHECK (a > 0)",
        "ALTER TABLE orders ADD a INTEGER, b INTEGER", "ALTER TABLE orders RENAME TO sales",
        "ALTER TABLE orders RENAME COLUMN city TO town", "CREATE VIEW v AS SELECT 1",
        "CREATE SEQUENCE s", "CREATE SCHEMA s", "CREATE INDEX i ON orders (REVERSE(city))",
        "CREATE INDEX i ON orders (city) WHERE SIGN(id) > 0",
        "CREATE LOCAL INDEX i ON orders (UPPER(city, 'tr')) ASYNC",
        "CREATE INDEX i ON orders (ROUND(CASE WHEN id > 0 THEN TIMESTAMP '2030-01-01' END))",
        "CREATE INDEX i ON orders (DATE '2030-01-01' + id % 9)",
        "CREATE INDEX i ON orders (DATE '2030-01-01' - id % 9)"}) {
    {
      Session session(open("leader"));
      session.execute("UPSERT INTO orders (id, city) VALUES (1, 'Rome')").value();
      EXPECT_FALSE(session.execute("ALTER TABLE orders SET TTL=0").ok());
      for (const char* harmless :
           {"ALTER TABLE orders SET COMPRESSION='GZ'", "SHOW VIEWS", "DROP SEQUENCE IF EXISTS s",
            "CREATE INDEX plain ON orders (UPPER(city), ROUND(id) + 1)",
            "ALTER TABLE typed RENAME TO renamed", "ALTER TABLE renamed RENAME TO typed"})
        session.execute(harmless).value();
    }
    EXPECT_EQ(format_of("leader"), "1");
    Session(open("leader")).execute(sql).value();
    EXPECT_EQ(format_of("leader"), "2") << sql;
    remove_all(copy_of("leader"));
  }
}

TEST_F(Version1, EachTableTakesEachNewOption) {
  std::atomic<Timestamp> now = fixture_time();
  const Store store =
      Store::open(copy_of("leader"), {.sync = false, .clock = [&] { return now.load(); }}).value();
  const auto count = [](const Table& table, const Scan& scan) {
    std::size_t rows = 0;
    for ([[maybe_unused]] const Row& row : table.scan(scan).value()) ++rows;
    return rows;
  };
  for (const Table& table : store.tables()) {
    SCOPED_TRACE(table.name());
    const std::size_t rows = count(table, {});
    table.set_retention({.ttl = std::chrono::seconds(10), .versions = 2, .keep_deleted = true})
        .value();
    now = now.load() + std::chrono::seconds(9);
    for (const auto schema = table.schema().value(); const Row& row : table.scan().value()) {
      Key key;
      for (const KeyColumn& part : schema->table.key) key.push_back(row[part.name]);
      table
          .modify(key,
                  [](Row& shown, bool /*exists*/) {
                    shown.dynamic_columns().push_back({"added", Type::integer(), 1});
                    return Edit::write;
                  })
          .value();
    }
    EXPECT_EQ(count(table, {.all_versions = true}), 2 * rows);
    store.wait_for_background_work().value();
    EXPECT_TRUE(is_sound(store));

    table.add_column({"until", Type::timestamp(), true, fixture_time()}).value();
    table.set_retention({.ttl = std::chrono::days(1), .ttl_column = "until"}).value();
    EXPECT_EQ(count(table, {}), rows);
    table.truncate().value();
  }
  store.wait_for_background_work().value();
  const VerifyReport report = store.verify().value();
  EXPECT_TRUE(report.sound());
  EXPECT_EQ(report.rows + report.entries, 0);
}

TEST_F(Version1, TheFollowerHoldsAnUnfinishedRewrite) {
  const engine::RocksStorage storage(copy_of("follower"), {});
  EXPECT_EQ(region::load_intents(storage, {}).size(), 1);
}

TEST_F(Version1, EachRowIsFoundByItsKeyAndErasedWithItsEntries) {
  const Store store = open("leader");
  for (const Table& table : store.tables()) {
    const auto schema = table.schema().value();
    for (const Row& row : table.scan().value()) {
      Key key;
      for (const KeyColumn& part : schema->table.key) key.push_back(row[part.name]);
      EXPECT_EQ(listed(table.get(key).value()), listed(row.values()));
      table.erase(key).value();
    }
  }
  const VerifyReport report = store.verify().value();
  EXPECT_TRUE(report.sound());
  EXPECT_EQ(report.rows + report.entries, 0);
}

TEST_F(Version1, TakesWritesAndRewrites) {
  {
    const Store store = open("leader");
    const Table typed = store.table("typed").value();
    EXPECT_TRUE(fails(typed.insert({{"id", 9}, {"n", -257}}), ErrorCode::constraint));
    typed.insert({{"id", 9}, {"i", 0}, {"s", "new"}}).value();
    typed.merge_at({2}).value();
    typed.split_at({9}).value();
    typed.add_column({"later", Type::integer(), true, 1}).value();
    typed.create_index({.name = "by_later", .key = {"later"}}).value();
    add_people(store, store.create_table(people()).value(), 0, 3);
    store.table("shop.Notes").value().rebuild_index("switched_off").value();
  }
  const Store store = open("leader");
  const Table typed = store.table("typed").value();
  EXPECT_EQ(ids_of(typed.find("covering", {0})), (Ids{4, 9}));
  EXPECT_EQ(ids_of(typed.find("by_later", {1})), (Ids{1, 2, 3, 4, 9}));
  EXPECT_TRUE(is_sound(store));
}

TEST_F(Version1, EachStoreKeepsItsRoleAndPosition) {
  const Store leader = open("leader");
  const Store follower = open("follower");
  const Table orders = follower.table("orders").value();
  EXPECT_TRUE(fails(orders.erase({1}), ErrorCode::refused, "follower"));
  FeedCursor feed = leader.changes(follower.feed_position().value()).value();
  const ChangeBatch next = *feed.next().value();
  EXPECT_TRUE(follower.apply(next).value());
  EXPECT_EQ(ids_of(orders.find("by_city", {"Accra"})), Ids{6});
  EXPECT_TRUE(fails(leader.apply(next), ErrorCode::refused));
  EXPECT_TRUE(fails(leader.changes(FeedPosition{next.position.history, 1}), ErrorCode::out_of_range,
                    "trimmed"));

  const Store backup = open("backup");
  EXPECT_EQ(backup.feed_position().value().history, next.position.history);
  backup.table("orders").value().erase({1}).value();
  EXPECT_NE(backup.feed_position().value().history, next.position.history);
}

}  // namespace
}  // namespace regiondb::test

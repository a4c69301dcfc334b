// Two openings of one store, which share nothing but the cluster.

#include <set>
#include <thread>

#include "cluster/mongodb/mongo_storage.h"
#include "engine/storage/iterator.h"
#include "regiondb/session.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

using engine::Family;

class Peers : public StoreTest {
 protected:
  const Store& other() {
    if (!other_) other_ = Store::open(path(), options).value();
    return *other_;
  }
  Table theirs() { return other().table("people").value(); }

  static Ids in_city(const Table& table, const std::string& city,
                     const std::string& index = "by_city") {
    return ids_of(table.scan({.index = index, .ranges = {Range::equal({city})}}));
  }

  /// As if their holder had been paused until they lapsed.
  void take_away_leases() {
    cluster::MongoStorage storage(path(), /*is_read_only=*/false);
    engine::Storage::Batch batch(storage);
    for (const std::string_view kind : {"gate/", "turn/", "build/"}) {
      for (engine::Iterator lease(storage, {}, engine::KeyRange::of_prefix(Family::catalog, kind));
           lease.valid(); lease.step())
        batch.erase(Family::catalog, lease.key());
    }
    EXPECT_FALSE(batch.empty());
    storage.write(batch, /*sync=*/true);
  }

  static void eventually(const std::function<bool()>& holds) {
    for (int tries = 0; !holds(); ++tries) {
      ASSERT_LT(tries, 1200);
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }

 private:
  std::optional<Store> other_;
};

TEST_F(Peers, AWriterWithAStaleCatalogKeepsNewIndexesColumnsAndRegions) {
  const Table table = indexed_people(20);
  const Table stale = theirs();
  table.create_index({.name = "by_age", .key = {"age"}, .kind = IndexKind::global, .unique = true})
      .value();
  EXPECT_TRUE(fails(stale.insert({{"id", 30}, {"age", 3}}), ErrorCode::constraint, "by_age"));
  table.split_at({10}).value();
  stale.upsert({{"id", 15}, {"city", "new"}}).value();
  table.add_column({"extra", Type::bigint()}).value();
  stale.upsert({{"id", 2}, {"city", "new"}, {"extra", 7}}).value();
  EXPECT_EQ(in_city(table, "new"), (Ids{2, 15}));

  table.truncate().value();
  stale.insert(person(3)).value();
  EXPECT_EQ(in_city(table, "c3"), (Ids{3}));
  table.rename("folk").value();
  EXPECT_EQ(other().tables().at(0).name(), "folk");
  store().drop_table("folk").value();
  EXPECT_TRUE(fails(stale.insert(person(4)), ErrorCode::not_found, "dropped"));
}

TEST_F(Peers, WritesAtEachStepOfARewriteReachItsEntries) {
  const Table table = indexed_people(40);
  const Table writer = theirs();
  std::int64_t next = 0;
  for (const Step step : {Step::intended, Step::captured, Step::built, Step::ingested,
                          Step::caught_up, Step::switched}) {
    at_each(step, [&] {
      ++next;
      writer.upsert({{"id", next * 7 % 40}, {"city", "moved"}, {"age", -next}}).value();
      writer.upsert({{"id", 39}, {"city", "c" + std::to_string(next)}}).value();
      writer.erase({next * 11 % 40}).value();
    });
  }
  table.split_at({20}).value();
  EXPECT_TRUE(is_sound(other()));
  table
      .create_index(
          {.name = "global", .key = {"city"}, .include = {"age"}, .kind = IndexKind::global})
      .value();
  table.create_index({.name = "local", .key = {"age"}}).value();
  table.merge_at({20}).value();
  EXPECT_EQ(next, 30);
  EXPECT_EQ(in_city(writer, "moved", "global"), in_city(writer, "moved"));
  EXPECT_FALSE(in_city(writer, "moved").empty());
}

class PausedPeers : public Peers, public testing::WithParamInterface<Step> {};
INSTANTIATE_TEST_SUITE_P(Steps, PausedPeers,
                         testing::Values(Step::intended, Step::built, Step::caught_up,
                                         Step::switching));

TEST_P(PausedPeers, ASplitThatHasLostItsLeaseChangesNothing) {
  const Table table = indexed_people(40);
  auto split = pause_at(GetParam(), [&] { return table.split_at({20}); });
  take_away_leases();
  theirs().upsert({{"id", 25}, {"city", "new"}}).value();
  theirs().split_at({30}).value();
  EXPECT_TRUE(fails(split.resume(), ErrorCode::conflict, "run this again"));
  EXPECT_EQ(table.regions().value().at(1).start, Key{30});
  EXPECT_EQ(in_city(table, "new"), (Ids{25}));
}

TEST_P(PausedPeers, AnotherProcessFinishesABuild) {
  const Table table = indexed_people(40);
  auto build =
      pause_at(GetParam(), [&] { return table.create_index({.name = "new", .key = {"city"}}); });
  take_away_leases();
  const Table writer = theirs();
  writer.erase({13}).value();
  eventually(
      [&] { return writer.schema().value()->find_index("new")->state == IndexState::active; });
  writer.erase({23}).value();
  EXPECT_TRUE(build.resume().ok());
  EXPECT_EQ(in_city(table, "c3", "new"), (Ids{3, 33}));
}

TEST_F(Peers, ATransactionThatHasLostItsClosedGateRunsAgain) {
  const Table table = indexed_people(3);
  int tries = 0;
  const auto add_one = [&](Transaction& transaction) {
    const auto age = transaction.get(table, {0}).value().value()["age"].as<std::int64_t>();
    if (++tries == 4) take_away_leases();
    if (tries <= 4) theirs().upsert({{"id", 0}, {"age", age + 100}}).value();
    transaction.upsert(table, {{"id", 0}, {"age", age + 1}}).value();
  };
  store().transact(add_one, {.may_block_writers = true}).value();
  EXPECT_EQ(table.get({0}).value().value()["age"], 401);
}

TEST_F(Peers, ACommitBehindTheGatesOutlastsTheRenewalsOfItsLease) {
  const Table table = indexed_people(10'001);
  int runs = 0;
  once_at(Step::committing, [] { std::this_thread::sleep_for(std::chrono::milliseconds(2500)); });
  table.add_observer("count", [&](const Row*, const Row*) { return ++runs, Result<void>(); })
      .value();
  Transaction transaction = store().begin().value();
  EXPECT_EQ(ids_of(transaction.scan(table, {})).size(), 10'001);
  transaction.erase(table, {0}).value();
  transaction.commit().value();
  EXPECT_EQ(runs, 1);
}

TEST_F(Peers, ASplitThatLosesItsTurnToMergesLeavesTheirRegionsAlone) {
  const Table table = indexed_people(40, {{10}, {20}, {30}});
  auto split = pause_at(Step::intended, [&] { return table.split_at({35}); });
  take_away_leases();
  for (const int point : {10, 20, 30}) theirs().merge_at({point}).value();
  EXPECT_TRUE(fails(split.resume(), ErrorCode::conflict));
  EXPECT_EQ(table.regions().value().size(), 1);
}

TEST_F(Peers, OnlyOneTakesAUniqueValueAndNoIncrementIsLost) {
  const Table table = indexed_people(0, {{100}});
  table.create_index({.name = "by_age", .key = {"age"}, .unique = true}).value();
  table.insert({{"id", -1}, {"note", ""}}).value();
  const std::array stores = {store(), other()};
  std::atomic<int> taken = 0;
  on_threads(4, [&](int thread) {
    Session session(stores.at(thread % 2));
    for (int age = 0; age < 20; ++age) {
      const auto added =
          session.execute("INSERT INTO people (id, age) VALUES (?, ?)", {thread * 50 + age, age});
      EXPECT_TRUE(added.ok() || fails(added, ErrorCode::constraint, "by_age"));
      taken += added.ok() ? 1 : 0;
      EXPECT_EQ(
          session.execute("UPDATE people SET note = note || 'x' WHERE id = -1").value().changed(),
          1);
    }
  });
  EXPECT_EQ(taken, 20);
  EXPECT_EQ(table.get({-1}).value().value()["note"], std::string(80, 'x'));
}

TEST_F(Peers, NumberRowsAndSequencesApart) {
  std::array sessions = {Session(store()), Session(other())};
  sessions[0].execute("CREATE TABLE log (n BIGINT)").value();
  sessions[1].execute("CREATE SEQUENCE s CACHE 3").value();
  for (int i = 0; i < 10; ++i)
    sessions.at(i % 2).execute("INSERT INTO log VALUES (NEXT VALUE FOR s)").value();
  std::set<std::int64_t> numbers;
  for (const Row& row : sessions[0].execute("SELECT n FROM log").value())
    numbers.insert(row[0].as<std::int64_t>());
  EXPECT_EQ(numbers.size(), 10);
}

TEST_F(Peers, OneSweepsWhatAnotherHasLeftToExpire) {
  const auto second = std::make_shared<std::atomic<int>>(1000);
  options.clock = [second] { return Timestamp(std::chrono::seconds(*second)); };
  indexed_people(0).set_retention({.ttl = std::chrono::seconds(10)}).value();
  other().wait_for_background_work().value();
  add_people(store(), store().table("people").value(), 0, 5);
  close();
  EXPECT_EQ(in_city(theirs(), "c1"), (Ids{1}));
  *second += 11;
  EXPECT_EQ(in_city(theirs(), "c1"), Ids());
  eventually([&] { return other().verify().value().rows == 0; });
}

TEST_F(Peers, SplitARegionThatNoneOfThemHasFilledAlone) {
  indexed_people(0).set_max_region_bytes(4096).value();
  for (std::int64_t first = 0; first < 600; first += 200) {
    close();
    add_people(store(), store().table("people").value(), first, first + 200);
    store().wait_for_background_work().value();
  }
  EXPECT_GT(theirs().regions().value().size(), 1);
}

TEST_F(Peers, RefuseByNameWhatAClusterLacks) {
  const Table table = indexed_people(1);
  EXPECT_TRUE(fails(table.set_change_feed(true), ErrorCode::unsupported, "change feed"));
  EXPECT_FALSE(table.schema().value()->table.change_feed);
  EXPECT_TRUE(fails(store().changes(), ErrorCode::unsupported, "change feed"));
  EXPECT_TRUE(fails(store().feed_position(), ErrorCode::unsupported, "change feed"));
  EXPECT_TRUE(fails(store().promote(), ErrorCode::unsupported, "change feed"));
  EXPECT_TRUE(fails(store().backup("copy"), ErrorCode::unsupported, "backup"));
  EXPECT_TRUE(fails(Store::open(path(), {.rocksdb = "compression=kZSTD"}), ErrorCode::unsupported,
                    "RocksDB"));
  EXPECT_TRUE(
      fails(Store::open(path(), {.filter_bytes = 1}), ErrorCode::unsupported, "region filters"));
  EXPECT_TRUE(fails(Store::open(path() += "-not", {.create_if_missing = false}),
                    ErrorCode::not_found, "no store"));
  EXPECT_TRUE(fails(table.upsert({{"id", 0}, {"note", std::string(16 << 20, 'x')}}),
                    ErrorCode::limit_exceeded, "15 MB"));
  Batch too_many;
  for (int id = 1; id <= 50'001; ++id) too_many.insert(table, person(id));
  EXPECT_TRUE(fails(store().write(too_many), ErrorCode::limit_exceeded, "at most 100000"));

  const Table read_only = Store::open(path(), {.read_only = true}).value().table("people").value();
  EXPECT_EQ(in_city(read_only, "c0"), (Ids{0}));
  EXPECT_TRUE(fails(read_only.erase({0}), ErrorCode::refused, "read-only"));
  EXPECT_TRUE(fails(read_only.drop_index("by_city"), ErrorCode::refused, "read-only"));
}

}  // namespace
}  // namespace regiondb::test

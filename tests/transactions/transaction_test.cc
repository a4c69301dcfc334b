#include <array>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

class Transactions : public StoreTest {
 protected:
  /// What becomes of a transaction that does `read` and writes elsewhere, if `meanwhile` happens.
  Result<void> outcome(const std::function<void(Transaction&)>& read,
                       const std::function<void()>& meanwhile) {
    if (!store().table("log").ok()) store().create_table(people("log")).value();
    Transaction transaction = store().begin().value();
    read(transaction);
    transaction.replace(store().table("log").value(), person(0)).value();
    meanwhile();
    return transaction.commit();
  }

  static std::function<void()> touch(const Table& table, std::int64_t id) {
    return [=] { table.upsert({{"id", id}, {"note", "touched"}}).value(); };
  }
};

TEST_F(Transactions, DependOnAScanOnlyAsFarAsItWent) {
  const Table table = indexed_people(100, {{50}});
  const auto first_two = [&](const std::string& index, Order order) {
    return [=](Transaction& transaction) {
      Cursor rows = transaction.scan(table, {.index = index, .order = order}).value();
      rows.next().value();
      rows.next().value();
    };
  };
  EXPECT_TRUE(fails(outcome(first_two("", Order::forward), touch(table, 1)), ErrorCode::conflict,
                    "people"));
  EXPECT_TRUE(outcome(first_two("", Order::forward), touch(table, 2)).ok());
  EXPECT_FALSE(outcome(first_two("", Order::reverse), touch(table, 98)).ok());
  EXPECT_TRUE(outcome(first_two("", Order::reverse), touch(table, 97)).ok());
  // The row after these two has been fetched, but not shown.
  EXPECT_FALSE(outcome(first_two("by_city", Order::any), touch(table, 10)).ok());
  EXPECT_TRUE(outcome(first_two("by_city", Order::any), touch(table, 20)).ok());
}

TEST_F(Transactions, DependOnMissingRowsAndOnRowsMergedIntoButNotOnThoseReplaced) {
  const Table table = indexed_people(10);
  EXPECT_FALSE(outcome([&](Transaction& t) { t.get(table, {50}).value(); }, touch(table, 50)).ok());
  EXPECT_FALSE(
      outcome([&](Transaction& t) { t.insert(table, person(51)).value(); }, touch(table, 51)).ok());
  EXPECT_FALSE(
      outcome([&](Transaction& t) { t.upsert(table, person(1)).value(); }, touch(table, 1)).ok());
  EXPECT_FALSE(outcome([&](Transaction& t) { EXPECT_FALSE(t.insert(table, person(2)).ok()); },
                       touch(table, 2))
                   .ok());

  EXPECT_TRUE(
      outcome([&](Transaction& t) { t.replace(table, person(3)).value(); }, touch(table, 3)).ok());
  EXPECT_TRUE((*table.get({3}).value())["note"].is_null());
  EXPECT_TRUE(
      outcome([&](Transaction& t) { t.erase(table, {52}).value(); }, touch(table, 52)).ok());
  EXPECT_FALSE(table.get({52}).value());
}

TEST_F(Transactions, DependOnTheWordsThatTheySought) {
  const Table table = indexed_people(10);
  table.create_index({.name = "words", .key = {"note"}, .kind = IndexKind::search}).value();
  const auto seek = [&](const std::string& word) {
    return [=](Transaction& t) { ids_of(t.scan(table, {.index = "words", .match = word})); };
  };
  EXPECT_TRUE(outcome(seek("other"), touch(table, 1)).ok());
  EXPECT_FALSE(outcome(seek("touch*"), touch(table, 2)).ok());
}

TEST_F(Transactions, CannotBothTakeAUniqueValue) {
  const Table table = indexed_people(10, {{5}});
  table.create_index({.name = "by_age", .key = {"age"}, .unique = true}).value();
  EXPECT_TRUE(
      fails(outcome([&](Transaction& t) { t.replace(table, {{"id", 1}, {"age", 70}}).value(); },
                    [&] { table.replace({{"id", 9}, {"age", 70}}).value(); }),
            ErrorCode::conflict));
  // The index is newer than the transaction.
  table.drop_index("by_age").value();
  EXPECT_TRUE(fails(
      outcome(
          [&](Transaction& t) { t.replace(table, {{"id", 1}, {"age", 70}}).value(); },
          [&] { table.create_index({.name = "by_age", .key = {"age"}, .unique = true}).value(); }),
      ErrorCode::constraint, "by_age"));
  EXPECT_TRUE(ids_of(store().table("log").value().scan()).empty());
}

TEST_F(Transactions, ConflictWithWhatChangesMeaningAndWithNothingElse) {
  const Table table = indexed_people(10);
  const auto by_city = [&](Transaction& t) { ids_of(t.find(table, "by_city", {"c1"})); };
  const auto by_key = [&](Transaction& t) { t.get(table, {1}).value(); };
  const auto rebuild = [&] { table.rebuild_index("by_city").value(); };
  EXPECT_TRUE(outcome(by_city, [&] {
                table.split_into(3).value();
                table.create_index({.name = "by_age", .key = {"age"}}).value();
                table.set_max_region_bytes(1 << 20).value();
              }).ok());
  EXPECT_TRUE(outcome(by_key, rebuild).ok());
  EXPECT_TRUE(fails(outcome(by_city, rebuild), ErrorCode::conflict, "by_city"));
  EXPECT_TRUE(fails(
      outcome(by_city, [&] { table.set_index_state("by_city", IndexState::disabled).value(); }),
      ErrorCode::conflict, "by_city"));
  EXPECT_TRUE(fails(outcome(by_key, [&] { table.drop_column("note").value(); }),
                    ErrorCode::conflict, "columns"));
  EXPECT_TRUE(fails(outcome(by_key, [&] { store().drop_table("people").value(); }),
                    ErrorCode::conflict, "dropped"));

  const Table empty = indexed_people(0);
  const auto load = [&] {
    Loader loader = empty.loader({"id", "city"}).value();
    loader.add(Key{1, "c1"}).value();
    EXPECT_TRUE(loader.finish().value().ingested);
  };
  EXPECT_TRUE(
      fails(outcome([&](Transaction& t) { ids_of(t.find(empty, "by_city", {"c1"})); }, load),
            ErrorCode::conflict, "people"));
}

TEST_F(Transactions, AreOneBatchInTheFeedAndObserversRunOnceAfterTheCheck) {
  const std::array tables = {indexed_people(3), store().create_table(people("others")).value()};
  int observed = 0;
  for (const Table& table : tables) {
    table.set_change_feed(true).value();
    table.add_observer("count", [&](const Row*, const Row*) { return ++observed, Result<void>(); })
        .value();
  }
  FeedCursor feed = store().changes(store().feed_position().value()).value();
  int tries = 0;
  store()
      .transact([&](Transaction& transaction) {
        for (int age = 0; age < 5; ++age)
          transaction.upsert(tables[0], {{"id", 1}, {"age", age}}).value();
        transaction.insert(tables[1], person(7)).value();
        if (++tries == 1) touch(tables[0], 1)();
      })
      .value();

  EXPECT_EQ(tries, 2);
  EXPECT_EQ(observed, 3);
  EXPECT_EQ(feed.next().value()->rows.size(), 1);
  EXPECT_EQ(feed.next().value()->rows.size(), 2);
  EXPECT_EQ(feed.next().value(), nullptr);
}

TEST_F(Transactions, EndWithoutATraceUnlessCommitted) {
  const Table table = indexed_people(0);
  store().begin().value().insert(table, person(1)).value();
  Transaction ended = store().begin().value();
  ended.insert(table, person(2)).value();
  ended.rollback();
  EXPECT_TRUE(fails(ended.commit(), ErrorCode::invalid_argument, "ended"));
  EXPECT_TRUE(fails(ended.get(table, {2}), ErrorCode::invalid_argument, "ended"));
  EXPECT_TRUE(fails(store().transact([&](Transaction& t) {
    t.insert(table, person(3)).value();
    throw std::runtime_error("second thoughts");
  }),
                    ErrorCode::refused, "second thoughts"));
  EXPECT_TRUE(fails(store().transact([&](Transaction& t) {
    t.insert(table, person(4)).value();
    return t.insert(table, person(4));
  }),
                    ErrorCode::constraint));
  EXPECT_TRUE(fails(store().begin({.read_only = true}).value().insert(table, person(5)),
                    ErrorCode::refused, "read-only"));
  EXPECT_EQ(ids_of(table.scan()), Ids());
}

TEST_F(Transactions, RefuseWhatIsNotTheirs) {
  const Table table = indexed_people(1);
  const TemporaryDirectory elsewhere;
  const Table foreign = Store::open(elsewhere.path()).value().create_table(people()).value();
  Transaction transaction = store().begin().value();
  EXPECT_TRUE(fails(transaction.get(foreign, {0}), ErrorCode::invalid_argument, "another store"));
  EXPECT_TRUE(fails(transaction.erase(foreign, {0}), ErrorCode::invalid_argument, "another store"));
  EXPECT_TRUE(
      fails(transaction.get(table, {0}, {store().snapshot()}), ErrorCode::invalid_argument));
  EXPECT_TRUE(fails(table.for_each_region([](auto&, auto&) {}, {transaction.snapshot().value()}),
                    ErrorCode::unsupported));
}

TEST_F(Transactions, StopAtTheLimitOfTheirWrites) {
  options.max_batch_bytes = 4000;
  const Table table = indexed_people(0);
  Transaction transaction = store().begin().value();
  // A row that is written again takes no more room.
  for (int age = 0; age < 1000; ++age)
    transaction.replace(table, {{"id", 0}, {"age", age}}).value();
  std::int64_t id = 1;
  while (id < 1000 &&
         transaction.replace(table, {{"id", id}, {"note", std::string(900, 'x')}}).ok())
    ++id;
  EXPECT_TRUE(fails(transaction.replace(table, {{"id", id}, {"note", std::string(900, 'x')}}),
                    ErrorCode::limit_exceeded, "max_batch_bytes"));
  transaction.commit().value();
  EXPECT_EQ(ids_of(table.scan()), (Ids{0, 1, 2, 3, 4}));
}

TEST_F(Transactions, RefuseAtOnceAWriteThatAnIndexCannotTake) {
  const Table plain = store().create_table(people("plain")).value();
  plain.create_index({.name = "by_note", .key = {"note"}}).value();
  const Table computed = store().create_table(people("computed")).value();
  computed.create_index({.name = "by_rest", .key = {column("id") % column("age")}}).value();

  Transaction transaction = store().begin().value();
  transaction.insert(plain, {{"id", 1}, {"note", "short"}}).value();
  // Each of these bytes takes two in a key.
  EXPECT_TRUE(fails(transaction.insert(plain, {{"id", 2}, {"note", std::string(33'000, '\1')}}),
                    ErrorCode::limit_exceeded, "by_note"));
  EXPECT_EQ(ids_of(transaction.scan(plain, {.index = "by_note"})), Ids{1});
  transaction.commit().value();
  EXPECT_FALSE(store().begin().value().insert(computed, {{"id", 1}, {"age", 0}}).ok());
}

TEST_F(Transactions, CountTheEntriesOfADefaultTowardsTheirLimitAtOnce) {
  options.max_batch_bytes = 20'000;
  const Table table = indexed_people(4);
  table
      .add_column(
          {.name = "motto", .type = Type::varchar(), .default_value = std::string(8000, 'x')})
      .value();
  table.create_index({.name = "by_motto", .key = {"motto"}}).value();
  Transaction transaction = store().begin().value();
  for (const int id : {0, 1}) transaction.erase(table, {id}).value();
  EXPECT_TRUE(fails(transaction.erase(table, {2}), ErrorCode::limit_exceeded, "max_batch_bytes"));
  transaction.commit().value();
}

TEST_F(Transactions, StopAtTheLimitOfTheirReadsUnlessTheyMayBlockWriters) {
  options.read_set_bytes = 2000;
  const Table table = indexed_people(100);
  const auto read_each = [&](Transaction& transaction) {
    for (int id = 0; id < 100; ++id) transaction.get(table, {id}).value();
  };
  EXPECT_TRUE(fails(store().transact(read_each), ErrorCode::limit_exceeded, "read_set_bytes"));
  EXPECT_TRUE(store().transact(read_each, {.may_block_writers = true}).ok());
  EXPECT_TRUE(
      store().transact([&](Transaction& t) { EXPECT_EQ(ids_of(t.scan(table)).size(), 100); }).ok());
  Transaction reading = store().begin({.read_only = true}).value();
  read_each(reading);
}

TEST_F(Transactions, OneThatIsForgottenBlocksNothingAndLosesItsPlaceInTheLog) {
  options.conflict_log_bytes = 2000;
  const Table table = indexed_people(10);
  Transaction forgotten = store().begin().value();
  forgotten.upsert(table, person(1)).value();
  for (int id = 100; id < 200; ++id) {
    EXPECT_TRUE(outcome([&](Transaction& t) { t.get(table, {2}).value(); }, touch(table, id)).ok());
  }
  table.split_at({1}).value();
  EXPECT_EQ(ids_of(forgotten.scan(table)).size(), 10);
  EXPECT_TRUE(fails(forgotten.commit(), ErrorCode::conflict, "conflict_log_bytes"));
}

TEST_F(Transactions, GiveUpAfterTheirTries) {
  const Table table = indexed_people(1);
  int tries = 0;
  const auto doomed = [&](Transaction& transaction) {
    ++tries;
    transaction.upsert(table, person(0)).value();
    touch(table, 0)();
  };
  EXPECT_TRUE(fails(store().transact(doomed, {.max_tries = 5}), ErrorCode::conflict));
  EXPECT_EQ(tries, 5);
}

using TransactionThreads = Transactions;

TEST_F(TransactionThreads, TheFirstSeesAWriteThatWasUnderWayWhenItBegan) {
  const Table table = indexed_people(1);
  auto writer = pause_at(Step::committing, touch(table, 0));
  EXPECT_TRUE(
      fails(outcome([&](Transaction& t) { t.get(table, {0}).value(); }, [&] { writer.resume(); }),
            ErrorCode::conflict));
}

TEST_F(TransactionThreads, OneThatMayBlockWritersEndsHoweverBusyTheyAre) {
  const Table table = indexed_people(1);
  std::vector<std::future<void>> rivals;
  store()
      .transact(
          [&](Transaction& transaction) {
            transaction.upsert(table, {{"id", 0}, {"age", 5}}).value();
            rivals.push_back(std::async(std::launch::async, touch(table, 0)));
            if (rivals.size() <= 3) rivals.back().wait();
          },
          {.may_block_writers = true})
      .value();
  EXPECT_EQ(rivals.size(), 4);
  rivals.back().get();
  EXPECT_EQ((*table.get({0}).value())["age"], 5);
}

}  // namespace
}  // namespace regiondb::test

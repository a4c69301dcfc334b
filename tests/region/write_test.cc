#include <random>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

using Writes = StoreTest;
using WriteThreads = StoreTest;

Key row_at(const Table& table, std::int64_t id) {
  const std::optional<Row> row = table.get({id}).value();
  return row ? Key(row->values().begin(), row->values().end()) : Key();
}

Edit add_a_year(Row& row, bool exists) {
  row["age"] = exists ? row["age"].as<std::int64_t>() + 1 : 1;
  return Edit::write;
}

TEST_F(Writes, InsertUpsertReplaceAndErase) {
  const Table table = indexed_people(0);
  table.insert({{"id", 1}, {"city", "Oslo"}, {"age", 30}}).value();
  EXPECT_TRUE(fails(table.insert({{"id", 1}}), ErrorCode::constraint, "(1)"));
  table.upsert({{"AGE", nullptr}, {"note", "hi"}, {"id", 1}}).value();
  EXPECT_EQ(row_at(table, 1), (Key{1, "Oslo", nullptr, "hi"}));
  table.replace({{"id", 1}, {"age", 5}}).value();
  EXPECT_EQ(row_at(table, 1), (Key{1, nullptr, 5, nullptr}));
  EXPECT_EQ(ids_of(table.find("by_city", {nullptr})), Ids{1});
  table.erase({1.5}).value();
  EXPECT_FALSE(row_at(table, 1).empty());
  table.erase({1}).value();
  table.erase({1}).value();
  EXPECT_EQ(row_at(table, 1), Key());
}

TEST_F(Writes, BadRowsAreRefusedByNameAndChangeNothing) {
  const Table table = indexed_people(0);
  EXPECT_TRUE(fails(table.upsert({{"id", 1}, {"citty", "x"}}), ErrorCode::not_found, "city?"));
  EXPECT_TRUE(fails(table.upsert({{"city", "x"}}), ErrorCode::constraint, "id"));
  EXPECT_TRUE(fails(table.upsert({{"id", 1}, {"age", "x"}}), ErrorCode::type_mismatch, "age"));
  EXPECT_TRUE(fails(table.upsert({{"id", 1}, {"age", 1LL << 31}}), ErrorCode::out_of_range, "age"));
  EXPECT_TRUE(fails(table.upsert({{"id", 1}, {"city", "\xff"}}), ErrorCode::out_of_range, "city"));
  EXPECT_TRUE(fails(table.upsert({{"id", 1}, {"age", 1}, {"Age", 2}}), ErrorCode::invalid_argument,
                    "twice"));
  EXPECT_TRUE(fails(table.erase({1, 2}), ErrorCode::invalid_argument, "parts"));
  EXPECT_TRUE(fails(table.get({"one"}), ErrorCode::type_mismatch, "'one'"));
  EXPECT_EQ(ids_of(table.scan()), Ids());
}

TEST_F(Writes, DefaultsFillNewRowsOnly) {
  TableSpec spec = people();
  spec.columns[1].default_value = "Oslo";
  spec.columns[2].nullable = false;
  const Table table = store().create_table(spec).value();
  EXPECT_TRUE(fails(table.upsert({{"id", 1}}), ErrorCode::constraint, "age"));
  table.upsert({{"id", 1}, {"age", 2}}).value();
  EXPECT_EQ(row_at(table, 1), (Key{1, "Oslo", 2, nullptr}));
  table.upsert({{"id", 1}, {"city", nullptr}}).value();
  table.upsert({{"id", 1}, {"note", "n"}}).value();
  EXPECT_EQ(row_at(table, 1), (Key{1, nullptr, 2, "n"}));
}

TEST_F(Writes, ABatchSpansTablesAndHoldsToItsPreconditions) {
  const Table stock = indexed_people(6);
  const Table orders = store().create_table(people("orders")).value();
  Batch order;
  order.require(stock, {5}, column("age") == 5)
      .require_absent(orders, {1})
      .insert(orders, {{"id", 1}})
      .upsert(stock, {{"id", 5}, {"age", 4}});
  store().write(order).value();
  EXPECT_TRUE(fails(store().write(order), ErrorCode::precondition_failed, "age = 5"));

  Batch late;
  late.erase(orders, {1}).require(stock, {77});
  EXPECT_TRUE(fails(store().write(late), ErrorCode::precondition_failed, "does not exist"));
  EXPECT_EQ(ids_of(orders.scan()), Ids{1});
}

TEST_F(Writes, ARowSeesItsEarlierStepsInTheBatch) {
  const Table table = indexed_people(0);
  Batch batch;
  batch.insert(table, person(1))
      .modify(table, {1}, add_a_year)
      .upsert(table, {{"id", 1}, {"city", "x"}});
  batch.insert(table, person(2)).erase(table, {2}).require_absent(table, {2});
  store().write(batch).value();
  EXPECT_EQ(row_at(table, 1), (Key{1, "x", 2, nullptr}));
  EXPECT_EQ(ids_of(table.scan({.index = "by_city"})), Ids{1});
}

TEST_F(Writes, AModifierThatMisbehavesFailsItsBatch) {
  const Table table = indexed_people(2);
  EXPECT_TRUE(fails(table.modify({1}, [](Row&, bool) -> Edit { throw std::runtime_error("oops"); }),
                    ErrorCode::refused, "oops"));
  EXPECT_TRUE(fails(table.modify({1}, [](Row& row, bool) { return row["id"] = 9, Edit::write; }),
                    ErrorCode::invalid_argument, "key"));
  table.modify({1}, [](Row& row, bool) { return row["age"] = 9, Edit::keep; }).value();
  EXPECT_EQ(row_at(table, 1), (Key{1, "c1", 1, nullptr}));
  table.modify({1}, [](Row&, bool) { return Edit::erase; }).value();
  EXPECT_EQ(ids_of(table.scan()), Ids{0});
}

TEST_F(Writes, OnlyEntriesThatDifferAreWritten) {
  const Table table = indexed_people(1);
  table
      .create_index(
          {.name = "by_age", .key = {"age"}, .include = {"city"}, .kind = IndexKind::global})
      .value();
  const auto entries_written_by = [&](const Fields& change) {
    const std::uint64_t before = store().statistics().entries_written;
    table.upsert(change).value();
    return store().statistics().entries_written - before;
  };
  EXPECT_EQ(entries_written_by({{"id", 0}, {"note", "neither indexed nor included"}}), 0);
  EXPECT_EQ(entries_written_by(person(0)), 0);
  EXPECT_EQ(entries_written_by({{"id", 0}, {"age", 1}}), 2);
  EXPECT_EQ(entries_written_by({{"id", 0}, {"city", "moved"}}), 3);
}

TEST_F(Writes, EntriesFollowEachColumnThatTheyDependOn) {
  const Table table = store().create_table(people()).value();
  table
      .create_index(
          {.name = "adults", .key = {"city"}, .include = {"note"}, .where = column("age") >= 18})
      .value();
  table.upsert(person(1)).value();
  const Fields changes[] = {{{"id", 1}, {"age", 18}},
                            {{"id", 1}, {"note", "new"}},
                            {{"id", 1}, {"city", "moved"}},
                            {{"id", 1}, {"age", 17}}};
  for (const Fields& change : changes) {
    table.upsert(change).value();
    EXPECT_TRUE(is_sound(store())) << "stale entry after a change of " << change.back().column;
  }
}

TEST_F(Writes, AnExpressionThatCannotBeComputedFailsTheWrite) {
  const Table table = indexed_people(0);
  table.create_index({.name = "share", .key = {100 / column("age")}}).value();
  EXPECT_TRUE(fails(table.upsert(person(0)), ErrorCode::out_of_range, "index share"));
  EXPECT_EQ(ids_of(table.scan()), Ids());
}

TEST_F(Writes, ACoveringIndexAndTheRowAgreeOnZero) {
  const Table table =
      store().create_table({"t", {{"id", Type::bigint()}, {"x", Type::float64()}}, {"id"}}).value();
  table.create_index({.name = "by_x", .key = {"x"}}).value();
  table.upsert({{"id", 1}, {"x", -0.0}}).value();
  EXPECT_EQ((*table.get({1}).value())["x"].to_string(),
            (*table.find("by_x", {0}).value().next().value())["x"].to_string());
}

TEST_F(Writes, UniqueIndexesHoldInTheWholeTable) {
  for (const IndexKind kind : {IndexKind::local, IndexKind::global}) {
    const Table table = indexed_people(20, {{10}});
    table.create_index({.name = "one_age", .key = {"age"}, .kind = kind, .unique = true}).value();
    EXPECT_TRUE(fails(table.upsert({{"id", 15}, {"age", 3}}), ErrorCode::constraint, "value (3)"));

    Batch twice;
    twice.upsert(table, {{"id", 1}, {"age", 99}}).upsert(table, {{"id", 11}, {"age", 99}});
    EXPECT_TRUE(fails(store().write(twice), ErrorCode::constraint, "rows (1) and (11)"));
    Batch swap;
    swap.upsert(table, {{"id", 1}, {"age", 11}}).upsert(table, {{"id", 11}, {"age", 1}});
    swap.upsert(table, {{"id", 2}, {"age", nullptr}}).upsert(table, {{"id", 3}, {"age", nullptr}});
    store().write(swap).value();
    EXPECT_EQ(ids_of(table.find("one_age", {1})), Ids{11});

    table.set_index_state("one_age", IndexState::inactive).value();
    EXPECT_TRUE(fails(table.upsert({{"id", 15}, {"age", 4}}), ErrorCode::constraint));
    EXPECT_TRUE(is_sound(store()));
    store().drop_table("people").value();
  }
}

TEST_F(Writes, UniquenessIsPerTenant) {
  TableSpec spec = people();
  spec.key = {{"city", Direction::descending}, "id"};
  spec.multi_tenant = true;
  const Table table = store().create_table(spec).value();
  table.create_index({.name = "one_age", .key = {"age"}, .unique = true}).value();
  table.upsert({{"city", "a"}, {"id", 1}, {"age", 5}}).value();
  table.upsert({{"city", "b"}, {"id", 2}, {"age", 5}}).value();
  table.split_at({"a"}).value();
  EXPECT_TRUE(fails(table.upsert({{"city", "a"}, {"id", 3}, {"age", 5}}), ErrorCode::constraint,
                    "value (5)"));
  EXPECT_EQ(ids_of(table.find("one_age", {"b", 5})), Ids{2});
}

TEST_F(Writes, AnObserverSeesBothRowsAndMayRefuse) {
  const Table table = indexed_people(1);
  std::vector<std::string> seen;
  const auto audit = [&](const Row* before, const Row* after) -> Result<void> {
    const auto age = [](const Row* row) {
      return row != nullptr ? (*row)["age"].to_string() : "-";
    };
    seen.push_back(age(before) + ">" + age(after));
    if (age(after) == "13") return Error{ErrorCode::refused, "unlucky"};
    if (age(after) == "14") throw std::logic_error("thrown");
    return {};
  };
  table.add_observer("audit", audit).value();
  table.upsert({{"id", 0}, {"age", 7}}).value();
  EXPECT_TRUE(fails(table.upsert(person(13)), ErrorCode::refused, "unlucky"));
  EXPECT_TRUE(fails(table.upsert(person(14)), ErrorCode::refused, "thrown"));
  table.erase({0}).value();
  table.remove_observer("audit").value();
  table.upsert(person(13)).value();
  EXPECT_EQ(seen, (std::vector<std::string>{"0>7", "->13", "->14", "7>-"}));
  EXPECT_EQ(ids_of(table.scan()), Ids{13});
}

TEST_F(WriteThreads, IndexesMatchHotRowsAtEverySnapshot) {
  const Table table = indexed_people(0, {{25}});
  on_threads(9, [&](int thread) {
    std::mt19937 random(thread);
    for (int round = 0; round < (thread == 8 ? 40 : 600); ++round) {
      const auto id = static_cast<std::int64_t>(random() % 50);
      if (thread == 8) {
        ASSERT_TRUE(is_sound(store()));
      } else if (random() % 4 == 0) {
        table.erase({id}).value();
      } else {
        table
            .upsert(
                {{"id", id}, {"city", random() % 2 == 0 ? Value() : std::to_string(random() % 9)}})
            .value();
      }
    }
  });
}

TEST_F(WriteThreads, NoIncrementIsLostWhateverTheOrderOfRowsAndTables) {
  const std::array tables = {indexed_people(0), store().create_table(people("other")).value()};
  on_threads(8, [&](int thread) {
    for (int round = 0; round < 100; ++round) {
      Batch batch;
      for (int i = 0; i < 4; ++i)
        batch.modify(tables[(i + thread) % 2], {(i + thread) % 4}, add_a_year);
      store().write(batch).value();
    }
  });
  for (int id = 0; id < 4; ++id) EXPECT_EQ(row_at(tables[id % 2], id)[2], Value(800));
}

TEST_F(WriteThreads, OfTwoInsertsOfOneKeyOrOneUniqueValueExactlyOneWins) {
  const Table table = indexed_people(0, {{100}});
  table.create_index({.name = "one_age", .key = {"age"}, .unique = true}).value();
  const auto race = [&](const Fields& one, const Fields& other) {
    auto first = pause_at(Step::committing, [&] { return table.insert(one); });
    auto second = std::async(std::launch::async, [&] { return table.insert(other); });
    second.wait_for(std::chrono::milliseconds(50));
    EXPECT_TRUE(first.resume().ok());
    EXPECT_TRUE(fails(second.get(), ErrorCode::constraint));
  };
  race({{"id", 1}}, {{"id", 1}});
  race({{"id", 2}, {"age", 7}}, {{"id", 200}, {"age", 7}});
}

TEST_F(WriteThreads, ALookupFindsARowAsSoonAsItIsCommitted) {
  const Table table = indexed_people(20, {{10}});
  store().settle().value();
  auto write =
      pause_at(Step::committed, [&] { return table.upsert({{"id", 3}, {"city", "new"}}); });
  EXPECT_EQ(ids_of(table.find("by_city", {"new"})), Ids{3});
  write.resume().value();
}

}  // namespace
}  // namespace regiondb::test

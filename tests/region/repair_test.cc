#include "engine/storage/iterator.h"
#include "engine/storage/rocksdb/rocks_storage.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

class Repairs : public StoreTest {
 protected:
  /// Behind the store's back, overwrites the first key of a family with a value that is none.
  void spoil_first_of(engine::Family family) {
    close();
    engine::RocksStorage storage(path(), options);
    engine::Storage::Batch batch(storage);
    batch.put(family, engine::Iterator(storage, {}, {family}).key(), "\xff");
    storage.write(batch, true);
  }
};

TEST_F(Repairs, AnIndexIsLeftWorkingIfADamagedRowWouldFailItsRebuild) {
  indexed_people(20);
  spoil_first_of(engine::Family::rows);
  const VerifyReport report = store().verify({.repair = true}).value();
  EXPECT_TRUE(report.problems.front().starts_with("damaged row"));
  EXPECT_FALSE(report.sound());
  EXPECT_EQ(ids_of(store().table("people").value().find("by_city", {"c3"})), (Ids{3, 13}));
  store().drop_table("people").value();
}

TEST_F(Repairs, AnIndexThatIsDisabledMeanwhileStaysDisabled) {
  indexed_people(20)
      .create_index({.name = "by_age", .key = {"age"}, .kind = IndexKind::global})
      .value();
  spoil_first_of(engine::Family::local_index);
  spoil_first_of(engine::Family::global_index);
  const Table table = store().table("people").value();
  once_at(Step::captured, [&] { table.set_index_state("by_age", IndexState::disabled).value(); });
  const VerifyReport report = store().verify({.repair = true}).value();
  EXPECT_EQ(report.problem_count, 2);
  EXPECT_EQ(report.repairs, std::vector<std::string>{"rebuilt index by_city of table people"});
  EXPECT_TRUE(fails(table.scan({.index = "by_age"}), ErrorCode::refused, "DISABLED"));
}

TEST_F(Repairs, GoOnIfAnIndexOrItsTableIsDroppedAmidItsRebuild) {
  for (const bool whole_table : {false, true}) {
    indexed_people(20);
    add_people(store(), store().create_table(people("others")).value(), 0, 20);
    store()
        .table("others")
        .value()
        .create_index({.name = "by_age", .key = {"age"}, .kind = IndexKind::global})
        .value();
    spoil_first_of(engine::Family::local_index);
    spoil_first_of(engine::Family::global_index);
    once_at(Step::captured, [&] {
      (whole_table ? store().drop_table("people")
                   : store().table("people").value().drop_index("by_city"))
          .value();
    });
    const VerifyReport report = store().verify({.repair = true}).value();
    EXPECT_EQ(report.repairs, std::vector<std::string>{"rebuilt index by_age of table others"});
    EXPECT_TRUE(report.sound());
    close();
    std::filesystem::remove_all(path());
  }
}

TEST_F(Repairs, AnInactiveIndexIsNeverActive) {
  indexed_people(20).set_index_state("by_city", IndexState::inactive).value();
  spoil_first_of(engine::Family::local_index);
  std::vector<IndexState> states;
  options.listener = [&](const Event& /*event*/) {
    states.push_back(store().table("people").value().schema().value()->indexes.at(0).state);
  };
  EXPECT_TRUE(store().verify({.repair = true}).value().sound());
  EXPECT_EQ(states, std::vector{IndexState::inactive});

  store().table("people").value().rebuild_index("by_city").value();
  EXPECT_EQ(states.back(), IndexState::active);
  close();
}

TEST_F(Repairs, ADamagedRowCanBeDeletedOrReplaced) {
  for (const char* const sql :
       {"DELETE FROM people WHERE id = 0", "UPSERT INTO people VALUES (0, 'c3', 1, '')"}) {
    indexed_people(20).create_index({.name = "once", .key = {"age"}, .unique = true}).value();
    spoil_first_of(engine::Family::rows);
    {
      Session session(store());
      EXPECT_TRUE(fails(session.execute("DELETE FROM people WHERE id = 0 AND age = 5"),
                        ErrorCode::corruption));
      session.execute("DELETE FROM people WHERE id = 1").value();
      EXPECT_EQ(session.execute(sql).value().changed(), 1) << sql;
    }
    const VerifyReport report = store().verify({.repair = true}).value();
    EXPECT_EQ(report.problem_count, 2);
    EXPECT_TRUE(report.sound());
    EXPECT_EQ(ids_of(store().table("people").value().find("by_city", {"c0"})), Ids{10});
    close();
    std::filesystem::remove_all(path());
  }
}

class UniqueRebuilds : public Repairs, public testing::WithParamInterface<IndexKind> {
 protected:
  void SetUp() override {
    const Table table = store().create_table(people(), {{10}}).value();
    table.create_index({.name = "once", .key = {"age"}, .kind = GetParam(), .unique = true})
        .value();
    add_people(store(), table, 0, 20);
  }

  Table table() { return store().table("people").value(); }
  void expect_one_index_that_refuses_a_duplicate() {
    EXPECT_TRUE(fails(table().insert({{"id", -1}, {"age", 15}}), ErrorCode::constraint, "once"));
    EXPECT_EQ(table().schema().value()->indexes.size(), 1);
    EXPECT_EQ(table().index_statistics().value().size(), 1);
  }
};

TEST_P(UniqueRebuilds, RefuseADuplicateAtEachStep) {
  for (const bool by_repair : {false, true}) {
    for (const Step step : {Step::intended, Step::ingested, Step::switched, Step::filled}) {
      if (by_repair)
        spoil_first_of(GetParam() == IndexKind::local ? engine::Family::local_index
                                                      : engine::Family::global_index);
      bool tried = false;
      store().wait_for_background_work().value();
      once_at(step, [&] {
        expect_one_index_that_refuses_a_duplicate();
        table()
            .upsert({{"id", 3}, {"age", 100 + static_cast<int>(step) + (by_repair ? 50 : 0)}})
            .value();
        tried = true;
      });
      if (!by_repair) table().rebuild_index("once").value();
      EXPECT_TRUE(store().verify({.repair = by_repair}).value().sound());
      EXPECT_TRUE(tried);
      EXPECT_EQ(ids_of(table().find("once", {15})), Ids{15});
      store().compact().value();
    }
  }
}

TEST_P(UniqueRebuilds, RefuseADuplicateAfterAReopenAndASecondRebuild) {
  std::promise<void> arrived;
  std::promise<void> closing;
  once_at(Step::captured, [&] {
    arrived.set_value();
    closing.get_future().wait();
  });
  table().rebuild_index("once", {.async = true}).value();
  arrived.get_future().wait();
  table().rebuild_index("once", {.async = true}).value();
  expect_one_index_that_refuses_a_duplicate();
  once_closing([&] { closing.set_value(); });
  close();

  expect_one_index_that_refuses_a_duplicate();
  store().wait_for_background_work().value();
  EXPECT_EQ(store().verify().value().entries, 20);
  EXPECT_EQ(ids_of(table().find("once", {15})), Ids{15});
}

TEST_P(UniqueRebuilds, GoOnAfterACloseThatInterruptsTheCall) {
  auto rebuild = pause_at(Step::captured, [&] { return table().rebuild_index("once"); });
  once_closing([&] { rebuild.resumed.set_value(); });
  store().close().value();
  EXPECT_TRUE(fails(rebuild.outcome.get(), ErrorCode::cancelled));
  close();

  expect_one_index_that_refuses_a_duplicate();
  store().wait_for_background_work().value();
  EXPECT_EQ(ids_of(table().find("once", {15})), Ids{15});
}

TEST_P(UniqueRebuilds, GoOnInTheBackgroundIfARepairIsCancelled) {
  spoil_first_of(GetParam() == IndexKind::local ? engine::Family::local_index
                                                : engine::Family::global_index);
  std::stop_source stop;
  once_at(Step::captured, [&] { stop.request_stop(); });
  EXPECT_TRUE(
      fails(store().verify({.repair = true, .job = {stop.get_token()}}), ErrorCode::cancelled));
  expect_one_index_that_refuses_a_duplicate();
  store().wait_for_background_work().value();
  EXPECT_EQ(ids_of(table().find("once", {0})), Ids{0});
}

TEST_P(UniqueRebuilds, LeaveNothingOfAnIndexThatIsDroppedOrDisabledMeanwhile) {
  once_at(Step::filled, [&] { table().set_index_state("once", IndexState::disabled).value(); });
  EXPECT_TRUE(fails(table().rebuild_index("once"), ErrorCode::cancelled));
  EXPECT_EQ(store().verify().value().entries, 0);

  table().rebuild_index("once").value();
  once_at(Step::filled, [&] { EXPECT_EQ(table().drop_column("age").value().size(), 1); });
  EXPECT_TRUE(fails(table().rebuild_index("once"), ErrorCode::cancelled));
  EXPECT_EQ(store().verify().value().entries, 0);
}

INSTANTIATE_TEST_SUITE_P(Kinds, UniqueRebuilds,
                         testing::Values(IndexKind::local, IndexKind::global));

}  // namespace
}  // namespace regiondb::test

#include <thread>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

class Builds : public StoreTest, public testing::WithParamInterface<IndexKind> {
 protected:
  static IndexSpec by_age(bool unique = false) {
    return {.name = "by_age", .key = {"age"}, .kind = GetParam(), .unique = unique};
  }

  Table plain_people(const std::vector<Key>& split_points = {Key{50}}) {
    Table table = store().create_table(people(), split_points).value();
    add_people(store(), table, 0, 100);
    return table;
  }

  static IndexInfo info_of(const Table& table) { return table.schema().value()->indexes.at(0); }
  std::uint64_t stored_entries() { return store().verify().value().entries; }
};
using BuildThreads = Builds;

TEST_P(Builds, TheFourStates) {
  const Table table = plain_people();
  once_at(Step::filled, [&] {
    EXPECT_TRUE(fails(table.find("by_age", {1}), ErrorCode::refused, "BUILDING"));
    EXPECT_TRUE(fails(table.set_index_state("by_age", IndexState::active), ErrorCode::refused));
  });
  table.create_index(by_age()).value();
  EXPECT_TRUE(fails(table.create_index(by_age()), ErrorCode::already_exists, "by_age"));

  table.set_index_state("by_age", IndexState::inactive).value();
  table.upsert({{"id", 1}, {"age", 500}}).value();
  EXPECT_TRUE(fails(table.find("by_age", {500}), ErrorCode::refused, "INACTIVE"));
  table.set_index_state("by_age", IndexState::active).value();
  EXPECT_EQ(ids_of(table.find("by_age", {500})), Ids{1});

  table.set_index_state("by_age", IndexState::disabled).value();
  table.upsert({{"id", 2}, {"age", 500}}).value();
  EXPECT_EQ(stored_entries(), 0);
  EXPECT_TRUE(
      fails(table.set_index_state("by_age", IndexState::active), ErrorCode::refused, "rebuild"));
  table.rebuild_index("by_age").value();
  EXPECT_EQ(ids_of(table.find("by_age", {500})), (Ids{1, 2}));
}

TEST_P(Builds, ReportsProgressAndCanBeCancelled) {
  const Table table = plain_people();
  const std::stop_source stop;
  once_at(Step::ingested, [&] { stop.request_stop(); });
  EXPECT_TRUE(
      fails(table.create_index(by_age(), {.job = {stop.get_token()}}), ErrorCode::cancelled));
  EXPECT_TRUE(table.schema().value()->indexes.empty());
  EXPECT_EQ(stored_entries(), 0);

  std::vector<double> progress;
  table
      .create_index(by_age(), {.job = {.progress = [&](double done) { progress.push_back(done); }}})
      .value();
  ASSERT_FALSE(progress.empty());
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_GT(progress.back(), 0.9);
}

TEST_P(Builds, AFailedBuildIsDroppedOrIfAsyncDisabledWithItsReason) {
  const Table table = plain_people();
  table.upsert({{"id", 70}, {"age", 3}}).value();
  EXPECT_TRUE(fails(table.create_index(by_age(true)), ErrorCode::constraint, "rows (3) and (70)"));
  EXPECT_TRUE(table.schema().value()->indexes.empty());

  table.create_index(by_age(true), {.async = true}).value();
  store().wait_for_background_work().value();
  EXPECT_EQ(info_of(table).state, IndexState::disabled);
  EXPECT_NE(info_of(table).failure.find("duplicate value (3)"), std::string::npos);
  EXPECT_EQ(stored_entries(), 0);
}

TEST_P(Builds, AUniqueValueMayMoveToAnotherRowDuringTheBuild) {
  const Table table = plain_people();
  int id = 0;
  for (const Step step : {Step::captured, Step::switched, Step::ingested, Step::filled}) {
    once_at(step, [&] {
      ++id;
      store()
          .write(Batch().erase(table, {id}).insert(table, {{"id", 100 + id}, {"age", id}}))
          .value();
    });
  }
  table.create_index(by_age(true)).value();
  EXPECT_EQ(ids_of(table.scan({.index = "by_age", .ranges = {Range::between(1, 4)}})),
            (Ids{101, 102, 103, 104}));
}

TEST_P(Builds, AValueRepeatedDuringAUniqueBuildFailsTheWriteOrTheBuild) {
  for (const Step step : {Step::captured, Step::caught_up, Step::switched, Step::filled}) {
    for (const int id : {10, 90}) {
      const Table table = plain_people();
      bool written = false;
      once_at(step, [&] { written = table.upsert({{"id", id}, {"age", 100 - id}}).ok(); });
      const bool built = table.create_index(by_age(true)).ok();
      EXPECT_NE(built, written);
      EXPECT_TRUE(is_sound(store()));
      store().drop_table("people").value();
    }
  }
}

TEST_P(BuildThreads, AWritePausedBeforeItsCommitIsIndexed) {
  const Table table = plain_people();
  auto write = pause_at(Step::committing, [&] { return table.replace({{"id", 7}, {"age", 700}}); });
  auto build = std::async(std::launch::async, [&] { return table.create_index(by_age()); });
  build.wait_for(std::chrono::milliseconds(50));
  write.resume().value();
  build.get().value();
  EXPECT_EQ(ids_of(table.find("by_age", {700})), Ids{7});
}

TEST_P(BuildThreads, SplitsAndMergesTakeTurnsWithABuild) {
  const Table table = plain_people({{25}, {50}});
  // A local index now has the first region, and not the others.
  auto build = pause_at(Step::switched, [&] { return table.create_index(by_age()); });
  auto split = std::async(std::launch::async, [&] { return table.split_at({75}); });
  auto merge = std::async(std::launch::async, [&] { return table.merge_at({25}); });
  merge.wait_for(std::chrono::milliseconds(50));
  build.resume().value();
  split.get().value();
  merge.get().value();
  EXPECT_EQ(ids_of(table.scan({.index = "by_age"})), ids_of(table.scan()));
}

TEST_P(BuildThreads, DroppingTheIndexOrItsTableStopsABuildAndLeavesNoKeys) {
  for (const Step step :
       {Step::intended, Step::captured, Step::ingested, Step::switched, Step::filled}) {
    for (const bool whole_table : {false, true}) {
      const Table table = plain_people();
      auto build = pause_at(step, [&] { return table.create_index(by_age()); });
      table.upsert(person(1000)).value();
      (whole_table ? store().drop_table("people") : table.drop_index("by_age")).value();
      EXPECT_TRUE(fails(build.resume(), whole_table ? ErrorCode::not_found : ErrorCode::cancelled,
                        "dropped"));
      EXPECT_EQ(stored_entries(), 0);
      if (!whole_table) store().drop_table("people").value();
    }
  }
}

TEST_P(BuildThreads, AnAsyncBuildThatACloseInterruptsResumesAtTheNextOpen) {
  std::promise<void> started;
  std::promise<void> closing;
  options.listener = [](const Event& event) {
    EXPECT_FALSE(event.error) << "a closing store has nothing to tell its listener";
  };
  once_at(Step::captured, [&] {
    started.set_value();
    closing.get_future().wait();
  });
  once_closing([&] { closing.set_value(); });
  plain_people().create_index(by_age(true), {.async = true}).value();
  started.get_future().wait();
  close();

  store().wait_for_background_work().value();
  EXPECT_EQ(ids_of(store().table("people").value().scan({.index = "by_age"})).size(), 100);
}

TEST_P(Builds, ASystemErrorFailsTheBuildAndNotTheProcess) {
  const Table table = plain_people();
  once_at(Step::captured, [] {
    throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again));
  });
  table.create_index(by_age(true), {.async = true}).value();
  store().wait_for_background_work().value();
  EXPECT_TRUE(fails(table.scan({.index = "by_age"}), ErrorCode::refused, "DISABLED"));
}

std::string kind_name(const testing::TestParamInfo<IndexKind>& kind) {
  return kind.param == IndexKind::local ? "local" : "global";
}
INSTANTIATE_TEST_SUITE_P(Kinds, Builds, testing::Values(IndexKind::local, IndexKind::global),
                         kind_name);
INSTANTIATE_TEST_SUITE_P(Kinds, BuildThreads, testing::Values(IndexKind::local, IndexKind::global),
                         kind_name);

}  // namespace
}  // namespace regiondb::test

// A range of a local index seeks only in the regions that hold its answer, and never misses a row.

#include <fmt/format.h>

#include <atomic>
#include <map>
#include <random>

#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

constexpr std::int64_t ranged_rows = 4096;
constexpr std::int64_t ranged_regions = 64;

class RangeFilters : public StoreTest {
 protected:
  /// Neighbouring ages lie in distant regions.
  static std::int64_t age_of(std::int64_t id) { return id * 1237 % ranged_rows; }

  Table empty_table() {
    std::vector<Key> points;
    for (std::int64_t region = 1; region < ranged_regions; ++region) {
      points.push_back({region * ranged_rows / ranged_regions});
    }
    Table table = store().create_table(people(), points).value();
    table.create_index({.name = "by_age", .key = {"age"}}).value();
    return table;
  }

  Table filled_table() {
    Table table = empty_table();
    Batch batch;
    for (std::int64_t id = 0; id < ranged_rows; ++id) {
      batch.upsert(table, {{"id", id}, {"age", age_of(id)}});
    }
    store().write(batch).value();
    return table;
  }

  static std::uint64_t regions_sought(const Table& table, const Scan& scan, std::size_t rows) {
    Cursor cursor = table.scan(scan).value();
    std::size_t found = 0;
    while (cursor.next().value() != nullptr) ++found;
    EXPECT_EQ(found, rows);
    const ScanCounters counters = cursor.counters();
    EXPECT_EQ(counters.regions_sought + counters.regions_skipped, table.regions().value().size());
    return counters.regions_sought;
  }

  void ask_for_a_filter(const Table& table, const std::string& index = "by_age") {
    ids_of(table.scan({.index = index, .limit = 1}));
    store().settle().value();
  }

  /// Compares a random range of the index on `column` with the rows.
  static void check_a_range(const Table& table, const Snapshot& snapshot, const std::string& column,
                            std::mt19937& random) {
    std::vector<std::pair<std::string, std::int64_t>> rows;
    std::map<std::string, Value> values;
    for (const Row& row : table.scan({.read = {snapshot}}).value()) {
      const Value& value = row[column];
      if (value.is_null()) continue;
      rows.emplace_back(value.is<std::string>() ? value.as<std::string>()
                                                : fmt::format("{:09}", value.as<std::int64_t>()),
                        row["id"].as<std::int64_t>());
      values[rows.back().first] = value;
    }
    std::ranges::sort(rows);
    for (int round = 0; round < 20; ++round) {
      const std::size_t first = random() % rows.size();
      const std::size_t last = std::min(rows.size() - 1, first + random() % (1 << random() % 10));
      Scan scan{.index = "by_" + column,
                .ranges = {Range::between(values[rows[first].first], values[rows[last].first])},
                .order = random() % 2 == 0 ? Order::forward : Order::reverse,
                .read = {snapshot}};
      Ids expected;
      for (const auto& [value, id] : rows) {
        if (rows[first].first <= value && value <= rows[last].first) expected.push_back(id);
      }
      if (scan.order == Order::reverse) std::ranges::reverse(expected);
      ASSERT_EQ(ids_of(table.scan(scan)), expected) << "stale filter";
    }
  }

  static void reshape(const Table& table, std::mt19937& random) {
    const std::vector<RegionInfo> regions = table.regions().value();
    const Key point = {static_cast<std::int64_t>(random() % ranged_rows)};
    if (random() % 2 == 0) {
      table.merge_at(regions[1 + random() % (regions.size() - 1)].start).value();
    } else if (std::ranges::count(regions, point, &RegionInfo::start) == 0) {
      table.split_at(point).value();
    }
  }

  const Scan ten_{.index = "by_age", .ranges = {Range::between(1000, 1009)}};
};

TEST_F(RangeFilters, AShortRangeSeeksWhereItsRowsAre) {
  const Table table = filled_table();
  EXPECT_EQ(regions_sought(table, ten_, 10), ranged_regions);
  store().settle().value();
  EXPECT_LE(regions_sought(table, ten_, 10), 12);
  EXPECT_LE(table.estimate(ten_).value().seeks, 12);
  EXPECT_EQ(regions_sought(table, {.index = "by_age", .ranges = {{.min = Bound{ranged_rows}}}}, 0),
            0);
}

TEST_F(RangeFilters, SoDoesAFirstPage) {
  const Table table = filled_table();
  ask_for_a_filter(table);
  for (const Order order : {Order::forward, Order::reverse}) {
    Scan page{.index = "by_age", .ranges = {{.min = Bound{100}}}, .order = order, .limit = 10};
    EXPECT_LE(regions_sought(table, page, 10), 14);
    EXPECT_LT(table.estimate(page).value().seeks, ranged_regions);
    Cursor first = table.scan(page).value();
    first.next().value();
    page.after = first.position().value();
    EXPECT_LE(regions_sought(table, page, 10), 14);
  }
  EXPECT_EQ(regions_sought(table, {.index = "by_age"}, ranged_rows), ranged_regions);
}

TEST_F(RangeFilters, LongScansAskForNone) {
  const Table table = filled_table();
  store().settle().value();
  const std::uint64_t before = store().statistics().filter_bytes;
  ids_of(table.scan({.index = "by_age"}));
  store().settle().value();
  EXPECT_EQ(store().statistics().filter_bytes, before);
}

TEST_F(RangeFilters, NoneIsMadeBeyondTheBudget) {
  options.filter_bytes = 16 << 10;
  const Table table = filled_table();
  ask_for_a_filter(table);
  EXPECT_EQ(regions_sought(table, ten_, 10), ranged_regions);
  EXPECT_LE(store().statistics().filter_bytes, options.filter_bytes);
}

TEST_F(RangeFilters, OneThatIsNotReadGoesWhenItIsStale) {
  const Table table = filled_table();
  ask_for_a_filter(table);
  add_people(store(), table, 0, ranged_rows);
  store().settle().value();
  EXPECT_EQ(regions_sought(table, ten_, 10), ranged_regions);
}

TEST_F(RangeFilters, OneKnowsOfABulkLoadAndOfARebuild) {
  const Table table = empty_table();
  ask_for_a_filter(table);
  Loader loader = table.loader({"id", "age"}).value();
  for (std::int64_t id = 0; id < ranged_rows; ++id)
    loader.add(std::vector<Value>{id, age_of(id)}).value();
  ASSERT_TRUE(loader.finish().value().ingested);
  regions_sought(table, ten_, 10);

  ask_for_a_filter(table);
  table.set_index_state("by_age", IndexState::disabled).value();
  table.upsert({{"id", 1}, {"age", 1005}}).value();
  table.rebuild_index("by_age").value();
  regions_sought(table, ten_, 11);
}

TEST_F(RangeFilters, AnswersHoldThroughWritesAndReshaping) {
  std::mt19937 random(1);
  const Table table = filled_table();
  table.create_index({.name = "by_note", .key = {"note"}}).value();
  // Text that is empty, that differs only far in, and that has the least and the greatest bytes.
  const std::vector<std::string> starts = {"", "a", std::string(300, 'a'), std::string(9, '\0'),
                                           "\U0010ffff"};
  std::vector<Snapshot> snapshots;
  for (int round = 0; round < 12 && !HasFailure(); ++round) {
    for (int write = 0; write < 300; ++write) {
      const auto id = static_cast<std::int64_t>(random() % ranged_rows);
      const auto age = static_cast<std::int64_t>(random() % (ranged_rows * (1 + round)));
      const std::string note =
          starts[random() % starts.size()] + std::to_string(age).substr(random() % 2);
      (random() % 8 == 0 ? table.erase({id})
                         : table.upsert({{"id", id}, {"age", age}, {"note", note}}))
          .value();
    }
    reshape(table, random);
    snapshots.push_back(store().snapshot());
    for (const char* const column : {"age", "note"}) {
      check_a_range(table, snapshots.back(), column, random);
      check_a_range(table, snapshots[random() % snapshots.size()], column, random);
      ask_for_a_filter(table, std::string("by_") + column);
    }
  }
  EXPECT_LE(regions_sought(table, {.index = "by_age", .limit = 1}, 1), 20);
}

TEST_F(RangeFilters, AnswersHoldWhileThreadsWriteAndItIsRenewed) {
  const Table table = filled_table();
  std::atomic<bool> done = false;
  on_threads(4, [&](int thread) {
    std::mt19937 random(thread);
    const std::shared_ptr<void> ends_the_run(nullptr, [&](void*) { done = true; });
    for (int round = 0; !done && (thread > 0 || round < 15); ++round) {
      if (thread == 0) check_a_range(table, store().snapshot(), "age", random);
      if (thread == 1 && round < 20) reshape(table, random);
      if (thread == 1) ask_for_a_filter(table);
      if (thread < 2) continue;
      table
          .upsert({{"id", static_cast<std::int64_t>(random() % ranged_rows)},
                   {"age", static_cast<std::int64_t>(random() % 100'000)}})
          .value();
    }
  });
}

}  // namespace
}  // namespace regiondb::test

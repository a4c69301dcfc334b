// What has been deleted soon costs neither time nor space. Time is counted in the dead keys that
// RocksDB steps over.

#include <rocksdb/perf_context.h>
#include <rocksdb/perf_level.h>

#include "tests/query/sql_test.h"

namespace regiondb::test {
namespace {

class DeadKeys : public SqlTest {
 protected:
  static std::uint64_t keys_stepped_over(const std::function<void()>& work) {
    rocksdb::SetPerfLevel(rocksdb::PerfLevel::kEnableTimeExceptForMutex);
    rocksdb::PerfContext& counts = *rocksdb::get_perf_context();
    counts.Reset();
    work();
    rocksdb::SetPerfLevel(rocksdb::PerfLevel::kDisable);
    return counts.internal_delete_skipped_count;
  }

  /// Stepping over all earlier rounds' keys would take thousands.
  void expect_steady(std::string_view table, const std::string& index,
                     const std::function<void(int)>& round) {
    constexpr int rounds = 3000;
    for (int number = 0; number < rounds; ++number) round(number);
    const std::uint64_t steps = keys_stepped_over([&] {
      for (int number = rounds; number < rounds + 1000; ++number) round(number);
    });
    EXPECT_LT(steps / 1000, 200);
    const auto scan_past_the_caches = [&] {
      ids_of(store().table(table).value().scan({.index = index, .read = {.fill_cache = false}}));
    };
    EXPECT_GT(keys_stepped_over(scan_past_the_caches), rounds);
  }

  std::uint64_t bytes_in_table_files() {
    std::uint64_t bytes = 0;
    for (const auto& file : std::filesystem::directory_iterator(path())) {
      std::error_code gone;
      const std::uint64_t size = file.file_size(gone);
      if (!gone && file.path().extension() == ".sst") bytes += size;
    }
    return bytes;
  }
};

TEST_F(DeadKeys, AJobTableKeepsItsPace) {
  run("CREATE TABLE jobs (id BIGINT PRIMARY KEY, status INTEGER)");
  run("CREATE LOCAL INDEX by_status ON jobs (status)");
  expect_steady("jobs", "by_status", [&](int id) {
    run("INSERT INTO jobs VALUES (?, 0)", {id});
    ASSERT_EQ(run("SELECT id FROM jobs WHERE status = 0 LIMIT 1"), Lines{std::to_string(id)});
    run("UPDATE jobs SET status = 1 WHERE id = ?", {id});
  });
}

TEST_F(DeadKeys, AUniqueValueCanBeUsedAgainAndAgain) {
  run("CREATE TABLE t (id BIGINT PRIMARY KEY, u INTEGER, active BOOLEAN)");
  run("CREATE UNIQUE INDEX one_active ON t (u) WHERE active");
  expect_steady("t", "one_active", [&](int id) {
    run("INSERT INTO t VALUES (?, 7, TRUE)", {id});
    run("UPDATE t SET active = FALSE WHERE id = ?", {id});
  });
}

TEST_F(DeadKeys, AHotRowLeavesItsIndexQuick) {
  run("CREATE TABLE t (id BIGINT PRIMARY KEY, v BIGINT)");
  run("CREATE LOCAL INDEX by_v ON t (v)");
  run("INSERT INTO t VALUES " +
      list_of(101, ", ", [](std::size_t id) { return fmt::format("({0}, -{0})", id); }));
  expect_steady("t", "by_v", [&](int value) {
    run("UPDATE t SET v = ? WHERE id = 0", {value});
    ASSERT_EQ(run("SELECT /*+ INDEX(t by_v) */ id FROM t WHERE v >= 0"), Lines{"0"});
  });
}

TEST_F(DeadKeys, AQueuesSpaceAndHeadComeBack) {
  const Table table = indexed_people(40'000);
  store().flush().value();
  const std::uint64_t full = bytes_in_table_files();
  run("DELETE FROM people WHERE id < 39000");
  store().flush().value();
  store().settle().value();
  EXPECT_LT(bytes_in_table_files(), full / 4);
  EXPECT_LT(
      keys_stepped_over([&] { EXPECT_EQ(run("SELECT MIN(id) FROM people"), Lines{"39000"}); }),
      100);
}

TEST_F(DeadKeys, AnOldSnapshotKeepsThem) {
  const Table table = indexed_people(20'000);
  const Snapshot before = store().snapshot();
  run("DELETE FROM people");
  store().settle().value();
  for (const char* const index : {"", "by_city"}) {
    EXPECT_EQ(ids_of(table.scan({.index = index})), Ids());
    EXPECT_EQ(ids_of(table.scan({.index = index, .read = {before}})).size(), 20'000);
  }
}

}  // namespace
}  // namespace regiondb::test

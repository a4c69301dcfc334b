#include "engine/storage/handover.h"

#include <gtest/gtest.h>
#include <rocksdb/env.h>

#include "tests/storage/keys.h"
#include "tests/support/temporary_directory.h"

namespace regiondb::test {
namespace {

void hand_over_keys(RocksStorage& storage, int first, int end, const std::function<void()>& check) {
  engine::SortedRun run(storage, Family::rows);
  for (int number = first; number < end; ++number) {
    run.add(numbered_key(number), numbered_key(number));
  }
  engine::Handover handover(storage, check);
  EXPECT_GT(handover.add(std::move(run)), 0);
  handover.finish();
}

int count_table_files(const std::filesystem::path& store) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(store)) {
    files += entry.path().extension() == ".sst" ? 1 : 0;
  }
  return files;
}

TEST(Handovers, MakeAFileOnlyOfALongRunAndCountBothAsIngestion) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {});
  hand_over_keys(storage, 0, 10'000, [] {});
  EXPECT_EQ(count_table_files(directory.path()), 0);
  Statistics statistics;
  storage.report(statistics);
  EXPECT_GT(statistics.rows.ingestion, 160'000);
  EXPECT_LT(statistics.rows.log, 1000);

  hand_over_keys(storage, 10'000, 100'000, [] {});
  EXPECT_EQ(count_table_files(directory.path()), 1);
  EXPECT_EQ(count_keys(storage), 100'000);
}

TEST(Purges, ClearManyErasedRangesAndLeaveTheKeysBetweenThem) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {});
  ingest_keys(storage, 0, 500);
  put_keys(storage, 500, 1000);
  std::vector<engine::KeyRange> ranges;
  Storage::Batch batch(storage);
  for (int first = 0; first < 1000; first += 10) {
    ranges.push_back({Family::rows, numbered_key(first), numbered_key(first + 5)});
    batch.erase(ranges.back());
  }
  storage.write(batch, /*sync=*/false);
  storage.purge(ranges);
  EXPECT_EQ(count_keys(storage), 500);
}

TEST(Handovers, DoNotWaitForCompactionsThatWillNotCome) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {.rocksdb = "disable_auto_compactions=true"});
  for (int files = 0; files < 20; ++files) {
    put_keys(storage, 0, 10);
    storage.flush(Family::rows);
  }
  hand_over_keys(storage, 10, 20, [] { FAIL() << "it waited"; });
  EXPECT_EQ(count_keys(storage), 20);
}

TEST(Handovers, WaitWhileLevelZeroIsHalfWayToSlowingWriters) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {.rocksdb = "level0_file_num_compaction_trigger=2;"
                                                     "level0_slowdown_writes_trigger=8"});
  rocksdb::Env& env = *rocksdb::Env::Default();
  const int compacting_threads = env.GetBackgroundThreads();
  env.SetBackgroundThreads(0);
  for (int files = 0; files < 4; ++files) {
    put_keys(storage, 0, 10);
    storage.flush(Family::rows);
  }
  int checks = 0;
  hand_over_keys(storage, 10, 20, [&] {
    if (++checks != 3) return;
    EXPECT_EQ(count_keys(storage), 10);
    env.SetBackgroundThreads(compacting_threads);
  });
  env.SetBackgroundThreads(compacting_threads);
  EXPECT_GE(checks, 3);
  EXPECT_EQ(count_keys(storage), 20);
}

}  // namespace
}  // namespace regiondb::test

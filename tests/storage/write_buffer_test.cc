// Keys that wait beside a write buffer's list, and snapshots that are kept for reuse.

#include <gtest/gtest.h>

#include <atomic>
#include <functional>

#include "engine/storage/rocksdb/database.h"
#include "tests/faults/driver/faulty_disk.h"
#include "tests/storage/keys.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

/// Each of the numbers below `count` once, in no order.
int scattered(int number, int count) { return static_cast<int>(number * 7919LL % count); }

void put_scattered(Storage& storage, int count, const std::string& padding = "") {
  Storage::Batch batch(storage);
  for (int number = 0; number < count; ++number) {
    const std::string key = numbered_key(scattered(number, count));
    batch.put(Family::rows, padding + key, key);
  }
  storage.write(batch, /*sync=*/false);
}

TEST(WriteBuffers, ShowUnreadKeysToEachKindOfRead) {
  const std::function<bool(Storage&)> reads[] = {
      [](Storage& storage) { return has_key(storage, 1); },
      [](Storage& storage) { return count_keys(storage) == 5000; },
      [](Storage& storage) { return storage.estimate_keys({Family::rows}) > 1000; },
      [](Storage& storage) {
        storage.flush();
        return count_keys(storage) == 5000;
      }};
  for (const auto& finds_them : reads) {
    const TemporaryDirectory directory;
    RocksStorage storage(directory.path(), {});
    put_scattered(storage, 5000);
    EXPECT_TRUE(finds_them(storage)) << "stale buffer at read " << &finds_them - reads;
  }
}

TEST(WriteBuffers, GetsFindTheLatestOfLinkedAndWaitingKeys) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {.cache_bytes = 0});
  put_keys(storage, 0, 3000);
  EXPECT_EQ(count_keys(storage), 3000);
  for (int number = 0; number < 3000; number += 3) {
    Storage::Batch batch(storage);
    batch.erase(Family::rows, numbered_key(number));
    storage.write(batch, /*sync=*/false);
    ASSERT_TRUE(has_key(storage, number + 1));
    if (number % 30 != 0) continue;
    ASSERT_FALSE(has_key(storage, number / 6 * 3)) << "stale buffer";
    ASSERT_FALSE(has_key(storage, number)) << "stale buffer";
  }
}

TEST(WriteBuffers, NeverTakeAFewKeysForNone) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {});
  put_scattered(storage, 5000);
  const auto estimate = [&](int first, int count) {
    return storage.estimate_keys({Family::rows, numbered_key(first), numbered_key(first + count)});
  };
  for (int first = 0; first < 4900; ++first) {
    ASSERT_EQ(estimate(first, first % 50), first % 50);
    ASSERT_GE(estimate(first, 100), 50);
  }
}

TEST(WriteBuffers, KeepMoreKeysThanMayWaitOrBeSortedAtOnce) {
  for (const auto& [count, padding] : {std::pair(40'000, 0), {3000, 4000}}) {
    const TemporaryDirectory directory;
    RocksStorage storage(directory.path(), {});
    put_scattered(storage, count, std::string(padding, 'p'));
    int number = 0;
    for (engine::Iterator keys(storage, {}, {Family::rows}); keys.valid(); keys.step())
      ASSERT_EQ(keys.value(), numbered_key(number++));
    EXPECT_EQ(number, count);
  }
}

TEST(WriteBuffers, ThreadsFindWhatAnyHasWritten) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {.cache_bytes = 0, .write_buffer_bytes = 1 << 20});
  std::atomic<int> next = 0;
  on_threads(4, [&](int /*thread*/) {
    for (int first = 0; (first = next.fetch_add(20)) < 40'000 && !testing::Test::HasFailure();) {
      put_keys(storage, first, first + 20);
      const Storage::Snapshot snapshot = storage.snapshot();
      std::string value;
      EXPECT_TRUE(storage.get(Family::rows, numbered_key(first + 19), {snapshot.get()}, value))
          << "stale buffer or snapshot";
    }
  });
  EXPECT_EQ(count_keys(storage), 40'000);
}

TEST(SpareSnapshots, OneTakenDuringAWriteServesNoLaterRead) {
  FaultyDisk disk;
  RocksStorage storage(disk.path(), {}, disk.env());
  disk.before_each_call([&](const DiskCall& call) {
    if (call.kind == DiskCall::append && call.file.ends_with(".log"))
      std::ignore = storage.snapshot();
    return Fault::none;
  });
  put_keys(storage, 0, 1);
  put_keys(storage, 1, 2);
  disk.heal();
  EXPECT_EQ(count_keys(storage), 2) << "stale snapshot";
}

// A write can be read before its writer drops the spares.
TEST(SpareSnapshots, AreNotReusedAfterAWriteThatHasYetToDropThem) {
  const TemporaryDirectory directory;
  engine::Database database(directory.path(), engine::Access::write_or_create,
                            engine::tuning_for({}), *rocksdb::Env::Default());
  for (const char* const key : {"a", "b"}) {
    engine::check(database.db->Put({}, database.handle(Family::rows), key, ""));
    const Storage::Snapshot snapshot = database.spare_snapshots.latest(*database.db);
    EXPECT_EQ(database.sequence_of({snapshot.get()}), database.db->GetLatestSequenceNumber())
        << "stale snapshot";
  }
}

TEST(SpareSnapshots, KeepNoDeadKeysAlive) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {});
  put_keys(storage, 0, 5000);
  EXPECT_EQ(count_keys(storage), 5000);
  Storage::Batch batch(storage);
  for (int number = 0; number < 5000; ++number) batch.erase(Family::rows, numbered_key(number));
  storage.write(batch, /*sync=*/false);
  storage.compact();
  EXPECT_EQ(storage.estimate_bytes({Family::rows}), 0) << "stale snapshot";
}

}  // namespace
}  // namespace regiondb::test

// Opening a storage for reading, and closing one.

#include <gtest/gtest.h>

#include <array>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "engine/failure.h"
#include "engine/storage/rocksdb/checkpoint.h"
#include "tests/faults/driver/faulty_disk.h"
#include "tests/storage/keys.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

Result<void> try_to_open(const std::filesystem::path& path, const StoreOptions& options) {
  return engine::guarded([&] { const RocksStorage storage(path, options); });
}

/// A storage of 200 rows, closed or killed. Half of them were written after its last flush.
class ReadOnlyStorage : public testing::TestWithParam<bool> {
 protected:
  static DiskImage written(bool killed) {
    FaultyDisk disk;
    RocksStorage storage(disk.path(), {}, disk.env());
    put_keys(storage, 0, 100);
    storage.flush();
    put_keys(storage, 100, 200);
    if (!killed) storage.close();
    return disk.image(Crash::kill);
  }

  const StoreOptions reading_{.read_only = true};
  const DiskImage files_ = written(GetParam());
  FaultyDisk disk_{files_};
};

INSTANTIATE_TEST_SUITE_P(Killed, ReadOnlyStorage, testing::Bool());

TEST_P(ReadOnlyStorage, ReadsEverythingAndWritesNothing) {
  const auto modified = last_write_time(disk_.path()) - std::chrono::hours(1);
  last_write_time(disk_.path(), modified);
  RocksStorage storage(disk_.path(), reading_);
  EXPECT_EQ(count_keys(storage), 200);
  EXPECT_TRUE(has_key(storage, 199));
  int found = 0;
  storage.get_many(Family::rows, std::array<std::string_view, 3>{"00000001", "00000150", "none"},
                   {}, [&](std::size_t, std::string_view) { ++found; });
  EXPECT_EQ(found, 2);
  EXPECT_GT(storage.estimate_keys({Family::rows}), 0);
  EXPECT_TRUE(storage.settled());
  storage.sync();
  storage.stop_reclaiming();

  for (const auto& change : std::vector<std::function<void()>>{
           [&] { put_keys(storage, 200, 201); }, [&] { ingest_keys(storage, 200, 201); },
           [&] { storage.flush(); }, [&] { storage.compact(); },
           [&] { storage.purge({Family::rows}); }}) {
    EXPECT_TRUE(fails(engine::guarded(change), ErrorCode::refused, "opened read-only"));
  }
  storage.close();
  EXPECT_TRUE(read_image(disk_.path()) == files_);
  EXPECT_TRUE(last_write_time(disk_.path()) == modified);
}

TEST_P(ReadOnlyStorage, SharesWithReadersAndNotWithAWriter) {
  {
    const RocksStorage first(disk_.path(), reading_);
    EXPECT_EQ(count_keys(RocksStorage(disk_.path(), reading_)), 200);
    EXPECT_TRUE(fails(try_to_open(disk_.path(), {}), ErrorCode::in_use));
  }
  const RocksStorage writer(disk_.path(), {}, disk_.env());
  EXPECT_TRUE(fails(try_to_open(disk_.path(), reading_), ErrorCode::in_use));
}

TEST_P(ReadOnlyStorage, SpillsElsewhereAndClearsUp) {
  std::filesystem::path spilled;
  disk_.before_each_call([&](const DiskCall& call) {
    if (call.kind == DiskCall::create) spilled = (disk_.path() / call.file).lexically_normal();
    return Fault::none;
  });
  {
    RocksStorage storage(disk_.path(), reading_, disk_.env());
    const auto file = storage.new_scratch_file();
    file->append("abc");
    std::string bytes(3, ' ');
    EXPECT_EQ(file->read(bytes), 3);
    EXPECT_EQ(bytes, "abc");
    EXPECT_TRUE(exists(spilled));
    EXPECT_TRUE(read_image(disk_.path()) == files_);
  }
  EXPECT_FALSE(exists(spilled.parent_path()));
}

TEST_P(ReadOnlyStorage, CanBeBackedUp) {
  const TemporaryDirectory backups;
  RocksStorage storage(disk_.path(), reading_);
  engine::Checkpoint(storage, backups.path() / "copy").finish();
  EXPECT_EQ(count_keys(RocksStorage(backups.path() / "copy", {})), 200);
  EXPECT_TRUE(read_image(disk_.path()) == files_);
}

TEST(MissingStorage, IsNotMadeForAReader) {
  const TemporaryDirectory folder;
  for (const auto& path : {folder.path(), folder.path() / "a/b"}) {
    EXPECT_TRUE(fails(try_to_open(path, {.read_only = true}), ErrorCode::not_found));
  }
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(ClosingStorage, ReportsAFailureAndFreesTheDirectory) {
  for (const std::string failing : {".log", ".sst", "SEAL"}) {
    FaultyDisk disk;
    RocksStorage storage(disk.path(), {}, disk.env());
    put_keys(storage, 0, 10);
    disk.before_each_call([&](const DiskCall& call) {
      return call.needs_space() && call.file.ends_with(failing) ? Fault::no_space : Fault::none;
    });
    EXPECT_TRUE(fails(engine::guarded([&] { storage.close(); }), ErrorCode::io, failing));
    disk.heal();
    EXPECT_EQ(count_keys(RocksStorage(disk.path(), {}, disk.env())), 10);
  }
}

}  // namespace
}  // namespace regiondb::test

// What a store asks of its file system.

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <atomic>
#include <set>

#include "engine/failure.h"
#include "tests/faults/driver/faulty_disk.h"
#include "tests/storage/keys.h"
#include "tests/support/store_test.h"
#include "tests/support/temporary_directory.h"

namespace regiondb::test {
namespace {

class NewFolders : public testing::Test {
 protected:
  NewFolders() {
    disk_.before_each_call([this](const DiskCall& call) {
      if (call.kind == DiskCall::sync_directory) {
        synced_.insert(weakly_canonical(disk_.path() / call.file));
      }
      return Fault::none;
    });
  }

  [[nodiscard]] bool was_synced(const std::filesystem::path& folder) const {
    return synced_.contains(canonical(folder));
  }

  std::set<std::filesystem::path> synced_;
  FaultyDisk disk_;
};

TEST_F(NewFolders, OfAStoreAreEachSyncedInTheirParents) {
  RocksStorage(disk_.path() / "a/b/c/store/", {}, disk_.env()).sync();
  for (const char* const parent : {".", "a", "a/b", "a/b/c"}) {
    EXPECT_TRUE(was_synced(disk_.path() / parent)) << parent;
  }
  EXPECT_FALSE(was_synced(disk_.path() / ".."));
}

TEST_F(NewFolders, OfABackupAreEachSyncedInTheirParents) {
  const TemporaryDirectory backups;
  disk_.open().value().backup(backups.path() / "a/b/copy").value();
  for (const char* const parent : {".", "a", "a/b"}) {
    EXPECT_TRUE(was_synced(backups.path() / parent)) << parent;
  }
}

class NoHardLinks : public testing::Test {
 protected:
  NoHardLinks() {
    disk_.before_each_call([this](const DiskCall& call) {
      if (call.kind != DiskCall::link) return Fault::none;
      ++refusals_;
      return Fault::io_error;
    });
  }

  std::atomic<int> refusals_;
  FaultyDisk disk_;
};

TEST_F(NoHardLinks, IngestionIsDurableAndLeavesNoTemporaryFile) {
  RocksStorage storage(disk_.path(), {}, disk_.env());
  ingest_keys(storage, 0, 200'000);
  EXPECT_GT(refusals_, 0);
  EXPECT_TRUE(is_empty(disk_.path() / "tmp"));

  const FaultyDisk after(disk_.image(Crash::power_cut));
  EXPECT_EQ(count_keys(RocksStorage(after.path(), {}, after.env())), 200'000);
  put_keys(storage, 200'000, 200'001);
  EXPECT_EQ(count_keys(storage), 200'001);
}

TEST_F(NoHardLinks, ABackupIsWhole) {
  const Store store = disk_.open().value();
  const Table table = store.create_table(people()).value();
  add_people(store, table, 0, 100);
  table.create_index({.name = "by_city", .key = {"city"}}).value();
  table.split_at({50}).value();

  const TemporaryDirectory backups;
  refusals_ = 0;
  store.backup(backups.path() / "copy").value();
  EXPECT_GT(refusals_, 0);
  const Store copy = Store::open(backups.path() / "copy").value();
  EXPECT_EQ(ids_of(copy.table("people").value().scan({.index = "by_city"})).size(), 100);
  EXPECT_TRUE(is_sound(copy));
}

TEST(TheLog, ThatCannotBeWrittenOutSoonStopsUnsyncedWrites) {
  FaultyDisk disk;
  int written = 0;
  {
    RocksStorage storage(disk.path(), {}, disk.env());
    disk.before_each_call([](const DiskCall& call) {
      return call.kind == DiskCall::start_sync ? Fault::io_error : Fault::none;
    });
    const Result<void> outcome = engine::guarded([&] {
      for (; written < 500'000; written += 1000) put_keys(storage, written, written + 1000);
    });
    EXPECT_TRUE(fails(outcome, ErrorCode::io, "injected fault"));
    disk.heal();
  }
  EXPECT_GE(count_keys(RocksStorage(disk.path(), {}, disk.env())), written);
}

TEST(TheLog, IsWrittenOutWithinAWriteIfThatIsAskedFor) {
  FaultyDisk disk;
  RocksStorage storage(disk.path(), {.rocksdb = "strict_bytes_per_sync=true"}, disk.env());
  std::atomic<int> written = 0;
  std::atomic<int> written_at_the_fault = -1;
  disk.before_each_call([&](const DiskCall& call) {
    if (call.kind != DiskCall::start_sync) return Fault::none;
    written_at_the_fault = written.load();
    return Fault::io_error;
  });
  const Result<void> outcome = engine::guarded([&] {
    for (; written < 500'000; written += 1000) put_keys(storage, written, written + 1000);
  });
  EXPECT_TRUE(fails(outcome, ErrorCode::io, "injected fault"));
  EXPECT_EQ(written, written_at_the_fault);
  disk.heal();
}

std::int64_t room_of_spills(const std::filesystem::path& store) {
  std::int64_t bytes = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(store)) {
    struct stat status{};
    if (file.path().extension() == ".spill" && ::stat(file.path().c_str(), &status) == 0)
      bytes += 512 * status.st_blocks;
  }
  return bytes;
}

TEST(AScratchFile, GivesBackTheRoomOfWhatHasBeenRead) {
  // Its ends do not fall on the file system's.
  constexpr std::int64_t block_bytes = 100'003;
  const TemporaryDirectory folder;
  RocksStorage storage(folder.path(), {});
  const auto file = storage.new_scratch_file();
  for (char letter = 1; letter <= 80; ++letter) file->append(std::string(block_bytes, letter));
  file->close();
  EXPECT_GE(room_of_spills(folder.path()), 80 * block_bytes);
  std::string block(block_bytes, ' ');
  for (char letter = 1; letter <= 80; ++letter) {
    ASSERT_EQ(file->read(block), block_bytes);
    ASSERT_TRUE(block == std::string(block_bytes, letter)) << int{letter};
  }
  EXPECT_LT(room_of_spills(folder.path()), 20 * block_bytes);
}

}  // namespace
}  // namespace regiondb::test

// What a store asks of its file system.

#include <gtest/gtest.h>

#include <set>

#include "tests/faults/driver/faulty_disk.h"
#include "tests/storage/keys.h"
#include "tests/support/store_test.h"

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
  Storage(disk_.path() / "a/b/c/store/", {}, disk_.env()).sync();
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

}  // namespace
}  // namespace regiondb::test

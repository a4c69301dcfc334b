// Descriptors and memory stay within their bounds, however many files and keys a store has.

#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/resource.h>

#include <atomic>
#include <fstream>
#include <set>

#include "tests/faults/driver/faulty_disk.h"
#include "tests/storage/keys.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

std::set<std::filesystem::path> table_files_in(const std::filesystem::path& store) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(store)) {
    if (entry.path().extension() == ".sst") files.insert(entry.path());
  }
  return files;
}

/// Each flush of higher keys makes a file that no compaction needs to merge.
void write_table_files(RocksStorage& storage, int count) {
  for (int number = 0; number < count; ++number) {
    put_keys(storage, number, number + 1);
    storage.flush();
  }
}

class FewDescriptors : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &before_), 0);
    const rlimit lowered{static_cast<rlim_t>(GetParam()), before_.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &lowered), 0);
  }
  void TearDown() override { setrlimit(RLIMIT_NOFILE, &before_); }

  rlimit before_{};
  FaultyDisk disk_;
};

INSTANTIATE_TEST_SUITE_P(Limits, FewDescriptors, testing::Values(128, 1024));

TEST_P(FewDescriptors, ServeMoreTableFiles) {
  const int files = GetParam() + 76;
  {
    RocksStorage storage(disk_.path(), {}, disk_.env());
    write_table_files(storage, files);
  }
  EXPECT_GT(table_files_in(disk_.path()).size(), GetParam());

  RocksStorage storage(disk_.path(), {}, disk_.env());
  for (int number = 0; number < files; ++number) ASSERT_TRUE(has_key(storage, number));
  EXPECT_EQ(count_keys(storage), files);
  put_keys(storage, 0, files);
  storage.compact();
  EXPECT_EQ(count_keys(storage), files);
}

TEST_P(FewDescriptors, ServeOverAThousandIndexedTables) {
  constexpr int tables = 1100;
  {
    const Store store = disk_.open().value();
    for (int number = 0; number < tables; ++number) {
      const Table table = store.create_table(people(fmt::format("t{}", number))).value();
      add_people(store, table, 0, 2);
      table.create_index({.name = "by_city", .key = {"city"}}).value();
    }
  }
  EXPECT_TRUE(is_sound(disk_.open().value()));
}

TEST(ManyTableFiles, OneWithABadFooterIsNamedAtTheOpen) {
  FaultyDisk disk;
  {
    RocksStorage storage(disk.path(), {}, disk.env());
    write_table_files(storage, 60);
  }
  const std::filesystem::path damaged = *std::next(table_files_in(disk.path()).begin(), 30);
  // The format's version, which comes before the last eight bytes.
  std::fstream(damaged).seekp(-10, std::ios::end).put('!');
  EXPECT_TRUE(fails(disk.open(), ErrorCode::corruption, damaged.filename().string()));
}

/// Rows with even numbers, whose block indexes and Bloom filters come to over a megabyte.
class ManyKeys : public testing::Test {
 protected:
  static constexpr int end = 600'000;

  ManyKeys() {
    RocksStorage storage(disk_.path(), {.rocksdb = "block_based_table_factory={block_size=128}"},
                         disk_.env());
    engine::SortedRun run(storage, Family::rows);
    for (int number = 0; number < end; number += 2) {
      run.add(numbered_key(number), numbered_key(number));
    }
    storage.ingest({&run, 1});
  }

  static void look_up_all_over(const RocksStorage& storage) {
    for (int number = 0; number < end; number += 301) {
      ASSERT_EQ(has_key(storage, number), number % 2 == 0);
    }
  }

  FaultyDisk disk_;
};

TEST_F(ManyKeys, TakeNoMemoryBeyondTheCache) {
  const auto allocated = [] {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
  };
  if (allocated() == 0) GTEST_SKIP() << "a sanitizer has the heap";
  constexpr int cache_bytes = 256 << 10;
  const TemporaryDirectory empty;
  const auto held_by = [&](const std::filesystem::path& store, const auto& use) {
    const std::int64_t before = allocated();
    const RocksStorage storage(store, {.cache_bytes = cache_bytes});
    use(storage);
    return allocated() - before;
  };
  const std::int64_t by_any_store = held_by(empty.path(), [](const RocksStorage&) {});
  EXPECT_LT(held_by(disk_.path(), look_up_all_over) - by_any_store, 2 * cache_bytes);
}

TEST(BloomFilters, OfAStoreThatHasOutgrownItsCacheAreReadInParts) {
  FaultyDisk disk;
  const auto reads_for_absent_keys = [&](RocksStorage& storage) {
    storage.tidy();
    storage.compact();
    std::atomic<int> reads;
    disk.before_each_call([&](const DiskCall& call) {
      if (call.kind == DiskCall::read) ++reads;
      return Fault::none;
    });
    std::string value;
    for (int number = 0; number < 100; ++number) {
      EXPECT_FALSE(storage.get(Family::rows, numbered_key(number) + "x", {}, value));
    }
    disk.heal();
    return reads.load();
  };
  RocksStorage storage(disk.path(), {.cache_bytes = 256 << 10}, disk.env());
  put_keys(storage, 0, 20'000);
  EXPECT_EQ(reads_for_absent_keys(storage), 0);
  put_keys(storage, 0, 100'000);
  EXPECT_GT(reads_for_absent_keys(storage), 0);
}

TEST_F(ManyKeys, AreReadOnceIfTheCacheHasRoom) {
  std::atomic<int> reads;
  const RocksStorage storage(disk_.path(), {}, disk_.env());
  disk_.before_each_call([&](const DiskCall& call) {
    if (call.kind == DiskCall::read) ++reads;
    return Fault::none;
  });
  look_up_all_over(storage);
  EXPECT_GT(reads.exchange(0), 0);
  look_up_all_over(storage);
  EXPECT_EQ(reads, 0);
  disk_.heal();
}

}  // namespace
}  // namespace regiondb::test

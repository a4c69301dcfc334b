// The caches of rows, entries and gaps never change an answer: at old snapshots, under a tiny
// budget, beside writers, or when the disk fails.

#include <gtest/gtest.h>
#include <rocksdb/perf_context.h>
#include <rocksdb/perf_level.h>

#include <atomic>
#include <map>
#include <random>

#include "engine/failure.h"
#include "tests/faults/driver/faulty_disk.h"
#include "tests/storage/keys.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

Pairs read_pairs(const RocksStorage& storage, Storage::Read read, engine::KeyRange range,
                 bool reverse, std::size_t most = SIZE_MAX) {
  Pairs pairs;
  for (engine::Iterator keys(storage, read, std::move(range), reverse); keys.valid(); keys.step()) {
    pairs.emplace_back(keys.key(), keys.value());
    if (pairs.size() == most) break;
  }
  return pairs;
}

/// The rows and the local entries have the same keys and values.
class CachedStorage : public testing::TestWithParam<std::uint64_t> {
 protected:
  static constexpr int key_count = 3000;
  static constexpr std::array families = {Family::rows, Family::local_index};
  using Model = std::map<std::string, std::string>;
  struct Past {
    Storage::Snapshot snapshot;
    Model model;
  };

  int below(int end) { return static_cast<int>(random_() % end); }

  /// Single keys all over, or a long run, so that gaps open and close.
  void write_some() {
    const bool is_run = below(8) == 0;
    const bool erases = below(2) == 0;
    const int first = below(key_count);
    std::map<std::string, std::optional<std::string>> edits;
    for (int count = below(is_run ? 300 : 4); count >= 0; --count) {
      auto& value = edits[numbered_key(is_run ? first + count : below(key_count))];
      if (!erases) value = std::string(below(40), 'v') + std::to_string(below(1000));
    }
    Storage::Batch batch(storage_);
    for (const auto& [key, value] : edits) {
      for (const Family family : families) {
        value ? batch.put(family, key, *value) : batch.erase(family, key);
      }
    }
    storage_.write(batch, /*sync=*/false);
    for (const auto& [key, value] : edits) {
      latest_.erase(key);
      if (value) latest_[key] = *value;
    }
  }

  void ingest_some() {
    std::vector<engine::SortedRun> runs;
    runs.reserve(families.size());
    for (const Family family : families) runs.emplace_back(storage_, family);
    for (int number = below(key_count), end = number + 50; number < end; number += 1 + below(3)) {
      const std::string& value = latest_[numbered_key(number)] = std::to_string(below(1000));
      for (engine::SortedRun& run : runs) run.add(numbered_key(number), value);
    }
    below(2) == 0 ? storage_.ingest(runs) : storage_.ingest_for_good(runs);
  }

  void check_reads(const Storage::Snapshot& snapshot, const Model& model) {
    const std::string begin = numbered_key(below(key_count));
    std::string value;
    const bool exists = storage_.get(Family::rows, begin, {snapshot.get()}, value);
    ASSERT_EQ(exists, model.contains(begin)) << "stale row " << begin;
    ASSERT_EQ(exists ? value : "", exists ? model.at(begin) : "") << "stale row " << begin;

    const std::string end = numbered_key(std::stoi(begin) + 1 + below(below(2) == 0 ? 20 : 600));
    const bool reverse = below(3) == 0;
    const std::size_t most = below(2) == 0 ? 1 + below(3) : key_count;
    Pairs expected(model.lower_bound(begin), model.lower_bound(end));
    if (reverse) std::ranges::reverse(expected);
    expected.resize(std::min(most, expected.size()));
    for (const Family family : families) {
      ASSERT_EQ(read_pairs(storage_, {snapshot.get()}, {family, begin, end}, reverse, most),
                expected)
          << "stale range from " << begin;
    }
  }

  void take_a_step() {
    if (below(3) == 0) write_some();
    if (below(150) == 0) ingest_some();
    if (below(300) == 0) storage_.flush();
    if (below(100) == 0) past_.push_back({storage_.snapshot(), latest_});
    if (std::ssize(past_) > below(1000)) past_.erase(past_.begin());
    check_reads(below(4) == 0 ? nullptr : storage_.snapshot(), latest_);
    if (past_.empty()) return;
    const Past& past = past_[below(static_cast<int>(past_.size()))];
    check_reads(past.snapshot, past.model);
  }

  std::mt19937 random_{GetParam()};
  FaultyDisk disk_;
  RocksStorage storage_{
      disk_.path(),
      {.cache_bytes = GetParam(), .rocksdb = "block_based_table_factory={block_size=256}"},
      disk_.env()};
  Model latest_;
  std::vector<Past> past_;
};

INSTANTIATE_TEST_SUITE_P(CacheBytes, CachedStorage, testing::Values(16 << 10, 8 << 20));

TEST_P(CachedStorage, AnswersAsTheModelDoes) {
  for (int step = 0; step < 4000 && !HasFailure(); ++step) take_a_step();
}

TEST_P(CachedStorage, KeepsNothingOfAFailedRead) {
  int failures = 0;
  for (int round = 0; round < 30 && !HasFailure(); ++round) {
    for (int step = 0; step < 30; ++step) write_some();
    storage_.compact();
    disk_.before_each_call([calls = 0](const DiskCall& call) mutable {
      return call.kind == DiskCall::read && ++calls % 7 == 0 ? Fault::io_error : Fault::none;
    });
    for (int step = 0; step < 20; ++step) {
      failures += engine::guarded([&] { check_reads(storage_.snapshot(), latest_); }).ok() ? 0 : 1;
    }
    disk_.heal();
    for (int step = 0; step < 20; ++step) check_reads(storage_.snapshot(), latest_);
  }
  EXPECT_GT(failures, 0);
}

TEST_P(CachedStorage, KeepsNothingOfAFailedWrite) {
  for (int step = 0; step < 500; ++step) take_a_step();
  disk_.before_each_call([](const DiskCall& call) {
    return call.kind == DiskCall::append ? Fault::no_space : Fault::none;
  });
  for (int step = 0; step < 50; ++step) EXPECT_FALSE(engine::guarded([&] { write_some(); }).ok());
  for (int step = 0; step < 500 && !HasFailure(); ++step) check_reads(storage_.snapshot(), latest_);
  disk_.heal();
}

/// Write number N sets the row "count" to N, and moves entry and row N % `slots` to a later key.
TEST_P(CachedStorage, ThreadsSeeEachWriteWholeAndAtOnce) {
  static constexpr int slots = 200;
  static constexpr int writes = 3000;
  std::atomic<int> written = -1;
  const auto write = [&](int number) {
    Storage::Batch batch(storage_);
    batch.put(Family::rows, "count", std::to_string(number));
    for (const Family family : families) {
      batch.put(family, numbered_key(number), "");
      if (number >= slots) batch.erase(family, numbered_key(number - slots));
    }
    storage_.write(batch, /*sync=*/false);
    written = number;
  };
  const auto count_at = [&](const Storage::Snapshot& snapshot) {
    std::string value = "-1";
    storage_.get(Family::rows, "count", {snapshot.get()}, value);
    return value.empty() ? -1 : std::stoi(value);
  };
  const auto read = [&](bool reverse) {
    const int at_least = written;
    EXPECT_GE(count_at(nullptr), at_least) << "stale row";
    const Storage::Snapshot snapshot = storage_.snapshot();
    const int last = count_at(snapshot);
    EXPECT_GE(last, at_least) << "stale row";
    Pairs expected;
    for (int number = std::max(0, last - slots + 1); number <= last; ++number) {
      expected.emplace_back(numbered_key(number), "");
    }
    if (reverse) std::ranges::reverse(expected);
    for (const Family family : families) {
      EXPECT_EQ(read_pairs(storage_, {snapshot.get()}, {family, "0", "9"}, reverse), expected)
          << "stale range";
    }
  };
  on_threads(4, [&](int thread) {
    for (int number = 0; thread == 0 && number < writes; ++number) {
      write(number);
      if (number % 10 == 0) read(false);
    }
    while (written < writes - 1 && !HasFailure()) read(thread == 3);
  });
}

/// Each thread puts and erases keys of its own, which lie among the others' in the same runs.
TEST_P(CachedStorage, WritersToOneRunEachFindTheirOwnWrites) {
  static constexpr int threads = 3;
  on_threads(threads, [&](int thread) {
    std::mt19937 random(thread);
    Model own;
    for (int step = 0; step < 1500 && !HasFailure(); ++step) {
      Storage::Batch batch(storage_);
      // Some keys come twice in a batch.
      for (int edit = 0; edit < 3; ++edit) {
        const std::string key = numbered_key(static_cast<int>(random() % 20) * threads + thread);
        own.erase(key);
        random() % 3 == 0
            ? batch.erase(Family::local_index, key)
            : batch.put(Family::local_index, key, own[key] = std::to_string(random()));
      }
      storage_.write(batch, /*sync=*/false);
      Pairs found = read_pairs(storage_, {storage_.snapshot().get()}, {Family::local_index}, false);
      std::erase_if(found,
                    [&](const auto& pair) { return std::stoi(pair.first) % threads != thread; });
      EXPECT_EQ(found, Pairs(own.begin(), own.end())) << "stale range";
    }
  });
}

TEST(ReadCaches, ServeASecondReadWithoutRocksdb) {
  FaultyDisk disk;
  RocksStorage storage(disk.path(), {}, disk.env());
  std::vector<engine::SortedRun> runs;
  runs.reserve(2);
  for (const Family family : {Family::rows, Family::global_index}) {
    engine::SortedRun& run = runs.emplace_back(storage, family);
    for (int number = 0; number < 2000; ++number)
      run.add(numbered_key(number), numbered_key(number));
  }
  storage.ingest_for_good(runs);
  const auto blocks_used = [] {
    const rocksdb::PerfContext& counts = *rocksdb::get_perf_context();
    return counts.block_read_count + counts.block_cache_hit_count;
  };
  rocksdb::SetPerfLevel(rocksdb::PerfLevel::kEnableTimeExceptForMutex);
  const auto read_some = [&] {
    for (int number = 0; number < 2000; number += 7) EXPECT_TRUE(has_key(storage, number));
    const Storage::Snapshot snapshot = storage.snapshot();
    EXPECT_EQ(read_pairs(storage, {snapshot.get()}, {Family::global_index}, false).size(), 2000);
  };
  read_some();
  const std::uint64_t at_first = blocks_used();
  EXPECT_GT(at_first, 0);
  // A write to other keys costs them nothing.
  put_keys(storage, 5000, 5001);
  read_some();
  // The cache of rows gives up a few that crowd one place of its table.
  EXPECT_LT(blocks_used() - at_first, at_first / 20);

  // Nor does a write among entries that are being read.
  const std::uint64_t before_writes = blocks_used();
  for (int number = 0; number < 2000; number += 40) {
    Storage::Batch batch(storage);
    batch.erase(Family::global_index, numbered_key(number));
    batch.put(Family::global_index, numbered_key(number) + "x", "");
    storage.write(batch, /*sync=*/false);
    const Storage::Snapshot snapshot = storage.snapshot();
    EXPECT_EQ(read_pairs(storage, {snapshot.get()}, {Family::global_index}, false).size(), 2000);
  }
  EXPECT_EQ(blocks_used(), before_writes);
}

TEST(ReadCaches, ScansFindFilesThatWentInJustBeforeTheLogFailed) {
  FaultyDisk disk;
  RocksStorage storage(disk.path(), {}, disk.env());
  EXPECT_EQ(count_keys(storage), 0);
  engine::SortedRun run(storage, Family::rows);
  run.add(numbered_key(1), numbered_key(1));
  disk.before_each_call([](const DiskCall& call) {
    return call.kind == DiskCall::append && call.file.ends_with(".log") ? Fault::no_space
                                                                        : Fault::none;
  });
  storage.ingest_for_good({&run, 1});
  disk.heal();
  EXPECT_EQ(count_keys(storage), 1);
  EXPECT_FALSE(engine::guarded([&] { storage.sync(); }).ok());
}

TEST(Overlap, RunsAreMergedOnceReadsFarOutnumberWrites) {
  const TemporaryDirectory directory;
  RocksStorage storage(directory.path(), {.cache_bytes = 0});
  int calls_for_tidying = 0;
  storage.when_reads_want_tidying([&] { ++calls_for_tidying; });
  for (int run = 0; run < 4; ++run) {
    put_keys(storage, 0, 500);
    storage.flush();
  }
  const auto bytes_compacted_after = [&](int reads) {
    for (int read = 0; read < reads; ++read) EXPECT_TRUE(has_key(storage, read % 500));
    storage.tidy();
    Statistics statistics;
    storage.report(statistics);
    return statistics.rows.compaction;
  };
  EXPECT_EQ(bytes_compacted_after(17'000), 0);
  EXPECT_GT(bytes_compacted_after(17'000), 0);
  EXPECT_EQ(calls_for_tidying, 2);
}

}  // namespace
}  // namespace regiondb::test

// Gets that read RocksDB's files themselves give what RocksDB would, or leave the read to it.

#include <gtest/gtest.h>
#include <rocksdb/perf_context.h>
#include <rocksdb/perf_level.h>

#include <atomic>
#include <fstream>
#include <future>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "engine/failure.h"
#include "engine/storage/rocksdb/database.h"
#include "tests/faults/driver/faulty_disk.h"
#include "tests/storage/keys.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

/// How often this thread has had RocksDB look at a file.
std::uint64_t looks_by_rocksdb() {
  rocksdb::SetPerfLevel(rocksdb::PerfLevel::kEnableTimeExceptForMutex);
  const rocksdb::PerfContext& counts = *rocksdb::get_perf_context();
  return counts.block_read_count + counts.block_cache_hit_count + counts.bloom_sst_miss_count;
}

/// The rows are several times as large as the caches.
class DirectRows : public testing::Test {
 protected:
  static constexpr int row_count = 3000;
  using Model = std::map<int, std::string>;

  /// No two are neighbours, which are left to RocksDB.
  static std::string key_of(int number) { return numbered_key(number) + "--"; }
  int below(int end) { return static_cast<int>(random_() % end); }
  /// Blocks of these are worth compressing.
  std::string some_value() {
    std::string value(below(200), 'v');
    for (int left = below(300); left > 0; --left) value += static_cast<char>(random_());
    return value;
  }

  void open(const std::string& options = "", std::uint64_t cache_bytes = 96 << 10) {
    reopen(options, cache_bytes);
    for (int number = 0; number < row_count; ++number) write(number, some_value());
  }
  void reopen(const std::string& options = "", std::uint64_t cache_bytes = 96 << 10) {
    storage_.reset();
    storage_ = std::make_unique<RocksStorage>(
        disk_.path(), StoreOptions{.cache_bytes = cache_bytes, .rocksdb = options}, disk_.env());
  }

  void write(int number, const std::optional<std::string>& value) {
    Storage::Batch batch(*storage_);
    value ? batch.put(Family::rows, key_of(number), *value)
          : batch.erase(Family::rows, key_of(number));
    storage_->write(batch, /*sync=*/false);
    latest_.erase(number);
    if (value) latest_[number] = *value;
  }
  void write_some(int count) {
    for (; count > 0; --count)
      write(below(row_count), below(4) == 0 ? std::nullopt : std::optional(some_value()));
  }
  void ingest_some() {
    engine::SortedRun run(*storage_, Family::rows);
    for (int number = below(row_count - 50), end = number + 50; number < end; ++number)
      run.add(key_of(number), latest_[number] = some_value());
    storage_->ingest({&run, 1});
  }

  std::optional<std::string> get(int number, const Storage::Snapshot& snapshot = nullptr) const {
    std::string value;
    if (!storage_->get(Family::rows, key_of(number), {snapshot.get()}, value)) return std::nullopt;
    return value;
  }
  /// Reads all rows, and returns for how many of them RocksDB looked at a file.
  int check_all(const Model& model, const Storage::Snapshot& snapshot = nullptr) const {
    int left_to_rocksdb = 0;
    for (int number = 0; number < row_count && !HasFailure(); ++number) {
      const std::uint64_t looks = looks_by_rocksdb();
      const auto row = model.find(number);
      EXPECT_EQ(get(number, snapshot),
                row == model.end() ? std::nullopt : std::optional(row->second))
          << "stale row " << number;
      left_to_rocksdb += looks_by_rocksdb() > looks ? 1 : 0;
    }
    return left_to_rocksdb;
  }
  /// Reads as much as pays for a renewal, and less than would have the runs merged.
  void renew() {
    storage_->flush();
    while (!storage_->settled()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (int pass = 0; pass < 4; ++pass) check_all(latest_);
    storage_->tidy();
  }

  std::mt19937 random_{1};
  FaultyDisk disk_;
  std::unique_ptr<RocksStorage> storage_;
  Model latest_;
};

TEST_F(DirectRows, FindTheNewestVersionInAnyRunWithoutRocksdb) {
  open();
  storage_->compact();
  write_some(300);
  storage_->flush();
  // These keep versions that go on from block to block.
  std::vector<Storage::Snapshot> snapshots;
  for (int version = 0; version < 30; ++version) {
    for (int number = 0; number < 10; ++number) write(number, some_value());
    snapshots.push_back(storage_->snapshot());
  }
  write_some(300);
  renew();
  EXPECT_EQ(check_all(latest_), 0);

  const std::vector<std::string> keys = {key_of(7), key_of(row_count), key_of(2000), key_of(7)};
  std::map<std::size_t, std::string> found;
  storage_->get_many(Family::rows, std::vector<std::string_view>(keys.begin(), keys.end()), {},
                     [&](std::size_t i, std::string_view value) { found[i] = value; });
  EXPECT_EQ(found,
            (decltype(found){{0, latest_.at(7)}, {2, latest_.at(2000)}, {3, latest_.at(7)}}));
}

TEST_F(DirectRows, LeaveLaterWritesAndEarlierSnapshotsToRocksdb) {
  open();
  const Model earlier = latest_;
  const Storage::Snapshot snapshot = storage_->snapshot();
  write_some(200);
  renew();
  write_some(200);
  storage_->flush();
  EXPECT_LT(check_all(latest_), 300);
  check_all(earlier, snapshot);
}

TEST_F(DirectRows, MissNoIngestedFileAndNoErasedRange) {
  open();
  renew();
  ingest_some();
  check_all(latest_);
  renew();
  EXPECT_EQ(check_all(latest_), 0);

  const engine::KeyRange range{Family::rows, key_of(100), key_of(200)};
  Storage::Batch batch(*storage_);
  batch.erase(range);
  storage_->write(batch, /*sync=*/false);
  latest_.erase(latest_.lower_bound(100), latest_.lower_bound(200));
  check_all(latest_);
  renew();
  check_all(latest_);
  storage_->purge(range);
  renew();
  EXPECT_EQ(check_all(latest_), 0);
}

TEST_F(DirectRows, AnswerAsTheModelDoes) {
  open("write_buffer_size=65536;target_file_size_base=131072");
  std::vector<std::pair<Storage::Snapshot, Model>> past;
  int rounds_mostly_direct = 0;
  for (int round = 0; round < 10 && !HasFailure(); ++round) {
    past.emplace_back(storage_->snapshot(), latest_);
    if (past.size() > 2) past.erase(past.begin());
    write_some(below(500));
    if (below(2) == 0) ingest_some();
    renew();
    // Some rounds write more keys than the filter can tell apart.
    write_some(round % 4 == 3 ? 2500 : below(100));
    if (below(4) == 0) storage_->compact();
    rounds_mostly_direct += check_all(latest_) < row_count / 2 ? 1 : 0;
    check_all(past.front().second, past.front().first);
  }
  EXPECT_GT(rounds_mostly_direct, 0);
}

TEST_F(DirectRows, ThreadsSeeEachWriteAtOnceWhileFilesComeAndGo) {
  open("write_buffer_size=65536");
  constexpr int writes = 4000;
  // Write number N sets row N % 1000 to N.
  const auto value_of = [](int number) { return fmt::format("{:<200}", number); };
  for (int number = 0; number < 1000; ++number) write(number, value_of(number));
  renew();
  ASSERT_EQ(check_all(latest_), 0);
  std::atomic<int> written = 999;
  on_threads(3, [&](int thread) {
    std::mt19937 random(thread);
    const auto read = [&] {
      const int last = written;
      const int number = last - static_cast<int>(random() % 1000);
      EXPECT_GE(std::stoi(get(number % 1000).value()), number) << "stale row";
      get(1000 + static_cast<int>(random() % 2000));
    };
    while (written < writes && !HasFailure()) {
      for (int count = 0; count < 5; ++count) read();
      if (thread == 1) storage_->tidy();
      if (thread != 0) continue;
      write((written + 1) % 1000, value_of(written + 1));
      ++written;
    }
  });
}

TEST_F(DirectRows, LeaveAFailedOrDamagedReadToRocksdbWhichNamesTheFile) {
  open();
  renew();
  disk_.before_each_call([](const DiskCall& call) {
    return call.kind == DiskCall::read ? Fault::io_error : Fault::none;
  });
  EXPECT_TRUE(fails(engine::guarded([&] { check_all(latest_); }), ErrorCode::io, ""));
  disk_.heal();
  // The same key twice in a row would count as a neighbour.
  get(row_count);
  EXPECT_EQ(check_all(latest_), 0);

  for (const auto& file : std::filesystem::directory_iterator(disk_.path())) {
    if (file.path().extension() == ".sst") std::fstream(file.path()).seekp(100'000) << "damage";
  }
  EXPECT_TRUE(fails(engine::guarded([&] { check_all(latest_); }), ErrorCode::corruption, ".sst"));
}

TEST_F(DirectRows, KeepNoDeletedFileOpen) {
  open();
  renew();
  ASSERT_EQ(check_all(latest_), 0);
  const auto open_table_files = [&] {
    std::set<std::string> files;
    for (const auto& descriptor : std::filesystem::directory_iterator("/proc/self/fd")) {
      std::error_code closed;
      const std::filesystem::path file = std::filesystem::read_symlink(descriptor, closed);
      if (file.parent_path() == disk_.path() && file.extension().string().starts_with(".sst"))
        files.insert(file.stem());
    }
    return files;
  };
  ASSERT_EQ(open_table_files().size(), 1);
  const std::string old = *open_table_files().begin();
  write(5, some_value());
  storage_->compact();
  // RocksDB may delete it just after the compaction has returned.
  for (int waits = 0; waits < 3000 && open_table_files().contains(old); ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_FALSE(open_table_files().contains(old));
  renew();
  // The row that was written.
  EXPECT_EQ(check_all(latest_), 1);
}

TEST_F(DirectRows, LeaveLargeRowsToRocksdb) {
  open();
  for (int number = 0; number < row_count; number += 100) write(number, std::string(20'000, 'x'));
  renew();
  EXPECT_EQ(check_all(latest_), row_count / 100);
}

TEST_F(DirectRows, TakeNoMoreThanHalfOfTheCache) {
  open("", 24 << 10);
  renew();
  EXPECT_GT(check_all(latest_), row_count / 2);
}

TEST_F(DirectRows, FlushNothingWhereTheyCannotServe) {
  for (const char* const options : {"disable_auto_compactions=true", "compression=kZSTD"}) {
    open(options);
    storage_->compact();
    const auto bytes_flushed = [&] {
      Statistics statistics;
      storage_->report(statistics);
      return statistics.rows.flush;
    };
    const std::uint64_t before = bytes_flushed();
    write_some(10);
    for (int pass = 0; pass < 4; ++pass) check_all(latest_);
    storage_->tidy();
    EXPECT_EQ(bytes_flushed(), before) << options;
  }
}

struct Form {
  std::string options;
  bool is_read_directly;
};

class DirectRowsInOtherForms : public DirectRows, public testing::WithParamInterface<int> {};

const auto& forms() {
  const auto table = [](const char* option) {
    return fmt::format("block_based_table_factory={{{}}}", option);
  };
  static const std::vector<Form> all = {
      {"compression=kNoCompression", true},
      {table("index_type=kBinarySearch"), true},
      {table("block_size=16384;metadata_block_size=64;enable_index_compression=true"), true},
      {"compression=kZSTD", false},
      {"enable_blob_files=true;min_blob_size=300", false},
      {table("checksum=kCRC32c"), false},
      {table("format_version=3"), false},
      {table("index_block_restart_interval=4"), false},
      {table("index_type=kBinarySearchWithFirstKey"), false},
      {table("data_block_index_type=kDataBlockBinaryAndHash"), false}};
  return all;
}

INSTANTIATE_TEST_SUITE_P(Options, DirectRowsInOtherForms,
                         testing::Range(0, static_cast<int>(forms().size())));

TEST_P(DirectRowsInOtherForms, GiveTheSameRows) {
  const Form& form = forms()[GetParam()];
  open(form.options);
  write_some(300);
  renew();
  check_all(latest_);
  // Its files keep their form.
  reopen();
  renew();
  EXPECT_EQ(check_all(latest_) == 0, form.is_read_directly) << form.options;
}

/// One row in a bare database, whose renewals are taken step by step.
class DirectRowsAmidThreads : public testing::Test {
 protected:
  DirectRowsAmidThreads() { put("old"); }

  void put(std::string_view value) { engine::check(database_.db->Put({}, rows_, "key", value)); }
  void while_writing(const std::function<void()>& write) {
    const engine::KeyEdit edit{Family::rows, "key", "new"};
    database_.while_writing({&edit, 1}, {}, write);
  }
  void renew(const std::function<void()>& before_flush) {
    for (int fetch = 0; fetch < 10'000; ++fetch) database_.direct_rows->note_fetch();
    database_.direct_rows->renew(*database_.db, rows_, [&] {
      before_flush();
      engine::check(database_.db->Flush({}, rows_));
    });
  }
  std::string found() const {
    std::string value;
    return database_.direct_rows->find("key", database_.sequence_of({}), value) ? value : "unknown";
  }

  TemporaryDirectory directory_;
  engine::Database database_{directory_.path(), engine::Access::write_or_create,
                             engine::tuning_for({.rocksdb = "write_buffer_size=65536"}),
                             *rocksdb::Env::Default()};
  rocksdb::ColumnFamilyHandle* rows_ = database_.handle(Family::rows);
};

TEST_F(DirectRowsAmidThreads, ARenewalWaitsForAWriteThatHasNotReachedRocksdb) {
  std::future<void> renewal;
  while_writing([&] {
    renewal = std::async(std::launch::async, [&] { renew([] {}); });
    renewal.wait_for(std::chrono::milliseconds(300));
    put("new");
  });
  renewal.get();
  EXPECT_EQ(found(), "new") << "stale row";
}

TEST_F(DirectRowsAmidThreads, TheOldFilesServeDuringARenewalButForWhatIsWritten) {
  renew([] {});
  // These crowd the filter.
  for (int number = 0; number < 600; ++number) {
    const std::string key = numbered_key(number);
    const engine::KeyEdit edit{Family::rows, key};
    database_.while_writing({&edit, 1}, {}, [] {});
  }
  std::vector<std::string> answers;
  renew([&] {
    answers.push_back(found());
    while_writing([&] { put("new"); });
    answers.push_back(found());
  });
  EXPECT_EQ(answers, (std::vector<std::string>{"old", "unknown"})) << "stale row";
}

/// A whole store, whose own thread renews.
class DirectRowsOfAStore : public StoreTest {
 protected:
  static constexpr std::int64_t accounts = 4000;

  /// No two are neighbours.
  static std::int64_t id_of(std::uint64_t number) {
    return static_cast<std::int64_t>(number % accounts) << 16;
  }

  Table open_accounts() {
    options.cache_bytes = 128 << 10;
    Table table = indexed_people(0);
    std::mt19937_64 random(accounts);
    for (int number = 0; number < accounts; ++number) {
      std::string note;
      while (note.size() < 250) note += std::to_string(random());
      table.insert({{"id", id_of(number)}, {"age", 0}, {"note", note}}).value();
    }
    store().flush().value();
    return table;
  }

  void transfer(const Table& table, std::int64_t from, std::int64_t to) {
    const auto add = [&](Transaction& transaction, std::int64_t id, int amount) {
      const Row row = transaction.get(table, {id}).value().value();
      transaction.upsert(table, {{"id", id}, {"age", row["age"].as<std::int64_t>() + amount}})
          .value();
    };
    store()
        .transact([&](Transaction& transaction) {
          add(transaction, from, -1);
          add(transaction, to, 1);
        })
        .value();
  }

  /// Returns whether most rows were read without RocksDB.
  bool check_sum(const Table& table) {
    Transaction reading = store().begin({.read_only = true}).value();
    std::int64_t sum = 0;
    int left_to_rocksdb = 0;
    for (int number = 0; number < accounts; ++number) {
      const std::uint64_t looks = looks_by_rocksdb();
      sum += reading.get(table, {id_of(number)}).value().value()["age"].as<std::int64_t>();
      left_to_rocksdb += looks_by_rocksdb() > looks ? 1 : 0;
    }
    EXPECT_EQ(sum, 0) << "stale row";
    return left_to_rocksdb < accounts / 4;
  }
};

TEST_F(DirectRowsOfAStore, TransfersOnThreadsKeepTheirSum) {
  const Table table = open_accounts();
  std::atomic<int> direct_passes;
  std::atomic<bool> is_over;
  on_threads(3, [&](int thread) {
    std::mt19937_64 random(thread);
    while (thread > 0 && !is_over) transfer(table, id_of(random() % 500), id_of(random() % 500));
    for (int pass = 0; thread == 0 && pass < 2000 && direct_passes < 6; ++pass) {
      if (!check_sum(table)) continue;
      if (++direct_passes % 2 == 0) store().compact().value();
    }
    is_over = true;
  });
  EXPECT_EQ(direct_passes, 6);
}

}  // namespace
}  // namespace regiondb::test

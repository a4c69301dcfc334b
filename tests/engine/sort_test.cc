#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <random>

#include "engine/failure.h"
#include "engine/sort/sorter.h"
#include "engine/sort/spool.h"
#include "tests/engine/case_file.h"

namespace regiondb::engine {
namespace {

using OwnedRecords = std::vector<std::pair<std::string, std::string>>;

/// Files in memory, which can fail or be damaged.
struct MemoryScratch : Scratch {
  class File : public ScratchFile {
   public:
    explicit File(MemoryScratch& scratch) : scratch_(scratch) {
      scratch_.most_open_files = std::max(scratch_.most_open_files.load(), ++scratch_.open_files);
    }
    ~File() override { --scratch_.open_files; }

    void append(std::string_view bytes) override {
      scratch_.count_call();
      EXPECT_FALSE(closed_);
      bytes_.append(bytes);
      scratch_.bytes_written += bytes.size();
    }
    void close() override { closed_ = true; }
    std::size_t read(std::span<char> buffer) override {
      const std::size_t count = read_at(position_, buffer);
      position_ += count;
      return count;
    }
    std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
      scratch_.count_call();
      if (scratch_.damage) std::exchange(scratch_.damage, nullptr)(bytes_);
      return bytes_.copy(buffer.data(), buffer.size(), offset);
    }

   private:
    MemoryScratch& scratch_;
    std::string bytes_;
    std::size_t position_ = 0;
    bool closed_ = false;
  };

  std::unique_ptr<ScratchFile> new_scratch_file() override {
    count_call();
    return std::make_unique<File>(*this);
  }
  void count_call() {
    if (++calls == failing_call) fail(ErrorCode::io, "the disk is full");
  }

  std::atomic<int> calls = 0;
  std::atomic<int> open_files = 0;
  std::atomic<int> most_open_files = 0;
  std::atomic<std::size_t> bytes_written = 0;
  int failing_call = 0;
  std::function<void(std::string&)> damage;
};

/// Keys repeat, are prefixes of each other, and share starts of many lengths. Values are serial.
OwnedRecords awkward_records(std::size_t count, const std::string& prefix = "") {
  std::mt19937 random(static_cast<unsigned>(count));
  OwnedRecords records;
  for (std::size_t i = 0; i < count; ++i) {
    std::string key =
        prefix + std::string(random() % 4 == 0 ? random() % 100 : random() % 13, '\0');
    for (auto length = random() % 4; length > 0; --length) key.push_back("\0\1a\xff"[random() % 4]);
    records.emplace_back(key, std::to_string(i));
  }
  return records;
}

OwnedRecords stably_sorted(const OwnedRecords& records) {
  std::multimap<std::string, std::string> sorted;
  for (const auto& record : records) sorted.insert(record);
  return {sorted.begin(), sorted.end()};
}

template <typename Container>
OwnedRecords pass_through(Container& container, const OwnedRecords& records) {
  for (const auto& [key, value] : records) container.add(key, value);
  OwnedRecords read;
  while (const auto record = container.next()) read.emplace_back(record->key, record->value);
  EXPECT_FALSE(container.next());
  return read;
}

TEST(Sorter, AgreesWithAStableSortUnderAnyBudget) {
  for (const std::size_t count : {0, 1, 2, 50, 3000}) {
    for (const std::string& prefix : {std::string(), std::string(70, 'p')}) {
      const OwnedRecords records = awkward_records(count, prefix);
      const OwnedRecords expected = stably_sorted(records);
      for (const std::size_t memory_bytes : {0UL, 2000UL, 20'000UL, 200'000UL, SIZE_MAX}) {
        if (memory_bytes == 0 && count > 50) continue;
        MemoryScratch scratch;
        Sorter sorter(scratch, memory_bytes);
        EXPECT_TRUE(pass_through(sorter, records) == expected) << count << " in " << memory_bytes;
        EXPECT_EQ(sorter.size(), count);
        EXPECT_EQ(scratch.open_files, 0);
        EXPECT_TRUE(memory_bytes < SIZE_MAX || scratch.calls == 0);
      }
    }
  }
}

TEST(Sorter, TakesRecordsLargerThanItsBudget) {
  OwnedRecords records = awkward_records(3000);
  for (std::size_t i = 0; i < records.size(); i += 700) {
    records[i].second.resize(300'000, 'v');
    records[i + 1].first = std::string(100'000, 'k') + std::to_string(i % 3);
  }
  for (const std::size_t memory_bytes : {20'000, 2'000'000}) {
    MemoryScratch scratch;
    Sorter sorter(scratch, memory_bytes);
    EXPECT_TRUE(pass_through(sorter, records) == stably_sorted(records));
  }
}

TEST(Sorter, KeepsFewFilesOpenForManyRuns) {
  const OwnedRecords records = awkward_records(60'000);
  MemoryScratch scratch;
  Sorter sorter(scratch, 20'000);
  EXPECT_TRUE(pass_through(sorter, records) == stably_sorted(records));
  EXPECT_GT(scratch.most_open_files, 2);
  EXPECT_LE(scratch.most_open_files, 64);
}

TEST(Sorter, SpillsEachRecordOnceIfItsBudgetAllowsAWideMerge) {
  MemoryScratch scratch;
  Sorter sorter(scratch, 3 << 20);
  const std::string value(4000, 'v');
  for (int i = 0; i < 16'000; ++i) sorter.add(std::to_string(10'000 + i * 7 % 16'000), value);
  for (int i = 0; i < 16'000; ++i) ASSERT_EQ(sorter.next().value().key, std::to_string(10'000 + i));
  EXPECT_GT(scratch.most_open_files, 32);
  EXPECT_LT(scratch.bytes_written, 16'000 * 4100);
}

TEST(Sorter, CanBeMovedAndAbandonedWhileItSpills) {
  MemoryScratch scratch;
  {
    Sorter sorter(scratch, 2000);
    for (const auto& [key, value] : awkward_records(500)) sorter.add(key, value);
    const Sorter moved = std::move(sorter);
    EXPECT_EQ(moved.size(), 500U);
  }
  EXPECT_GT(scratch.calls, 0);
  EXPECT_EQ(scratch.open_files, 0);
}

TEST(Sorter, ReportsTheFailureOfAnyCallAndStaysFailed) {
  const OwnedRecords records = awkward_records(150);
  MemoryScratch healthy;
  Sorter unharmed(healthy, 2000);
  pass_through(unharmed, records);
  ASSERT_GT(healthy.calls, 50);
  for (int call = 1; call <= healthy.calls; ++call) {
    MemoryScratch scratch;
    scratch.failing_call = call;
    Sorter sorter(scratch, 2000);
    EXPECT_EQ(failure_of([&] { pass_through(sorter, records); }), "!io") << call;
    EXPECT_EQ(failure_of([&] { sorter.next(); }), "!io") << call;
  }
}

TEST(Sorter, NoticesAFlippedByte) {
  MemoryScratch scratch;
  scratch.damage = [](std::string& file) { file[file.size() / 2] ^= 1; };
  Sorter sorter(scratch, 2000);
  EXPECT_EQ(failure_of([&] { pass_through(sorter, awkward_records(300)); }), "!corruption");
}

TEST(Spool, KeepsOrderAndSpillsOnlyPastItsBudget) {
  OwnedRecords records = awkward_records(20'000);
  records[5] = {};
  records[9000].second.resize(200'000);
  for (const std::size_t memory_bytes : {0, 1000, 300'000, 10'000'000}) {
    MemoryScratch scratch;
    Spool spool(scratch, memory_bytes);
    EXPECT_TRUE(pass_through(spool, records) == records) << memory_bytes;
    EXPECT_EQ(scratch.calls > 0, spool.bytes() > memory_bytes) << memory_bytes;
  }
}

TEST(Spool, NoticesAnyFlippedOrMissingByte) {
  const OwnedRecords records = awkward_records(12);
  std::size_t file_bytes = 1;
  for (std::size_t position = 0; position < file_bytes; ++position) {
    for (const bool truncate : {false, true}) {
      MemoryScratch scratch;
      scratch.damage = [&](std::string& file) {
        file_bytes = file.size();
        file[position] ^= 1;
        if (truncate) file.resize(position);
      };
      Spool spool(scratch, 50);
      EXPECT_EQ(failure_of([&] { pass_through(spool, records); }), "!corruption") << position;
    }
  }
  EXPECT_GT(file_bytes, 100U);
}

}  // namespace
}  // namespace regiondb::engine

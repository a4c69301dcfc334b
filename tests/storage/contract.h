#pragma once

// What the layers above may expect of any back end. Each one's tests instantiate this.

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "engine/storage/handover.h"
#include "engine/storage/iterator.h"
#include "tests/support/temporary_directory.h"

namespace regiondb::test {

struct BackEnd {
  std::string name;
  /// Opens the storage that goes with a test's directory, which is empty at first.
  std::function<std::unique_ptr<engine::Storage>(const std::filesystem::path&)> open;

  friend std::ostream& operator<<(std::ostream& out, const BackEnd& end) { return out << end.name; }
};

class StorageContract : public testing::TestWithParam<BackEnd> {
 protected:
  using Family = engine::Family;
  using Storage = engine::Storage;
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  using Model = std::map<std::string, std::string>;

  static Pairs rest_of(engine::Iterator& keys) {
    Pairs pairs;
    for (; keys.valid(); keys.step()) pairs.emplace_back(keys.key(), keys.value());
    return pairs;
  }
  [[nodiscard]] Pairs all_in(const engine::KeyRange& range, Storage::Read read = {}) const {
    auto keys = engine::Iterator::across_erasures(*storage_, read, range);
    return rest_of(keys);
  }

  void put(Family family, const Pairs& pairs) {
    Storage::Batch batch(*storage_);
    for (const auto& [key, value] : pairs) batch.put(family, key, value);
    storage_->write(batch, /*sync=*/true);
  }

  /// Few different bytes, and those at which encodings tend to break.
  std::string random_bytes(std::size_t least) {
    constexpr std::string_view alphabet("\x00\x01$a\x7f\x80\xfe", 7);
    std::string bytes(least + random_() % 3, ' ');
    for (char& byte : bytes) byte = alphabet[random_() % alphabet.size()];
    return bytes;
  }

  void check_reads(Family family, Storage::Read read, const Model& model) {
    std::vector<std::string> keys(6);
    for (std::string& key : keys) key = random_bytes(1);
    keys.push_back(keys.front());
    std::map<std::size_t, std::string> expected;
    std::map<std::size_t, std::string> found;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (model.contains(keys[i])) expected[i] = model.at(keys[i]);
    }
    storage_->get_many(family, std::vector<std::string_view>(keys.begin(), keys.end()), read,
                       [&](std::size_t i, std::string_view value) { found[i] = value; });
    EXPECT_EQ(found, expected);
    std::string value;
    ASSERT_EQ(storage_->get(family, keys[1], read, value), expected.contains(1));
    EXPECT_TRUE(!expected.contains(1) || value == expected[1]);

    const bool reverse = random_() % 2 == 0;
    engine::Iterator walk(*storage_, read, {family}, reverse);
    for (engine::KeyRange range{family};;
         walk.seek(range = {family, random_bytes(0), random_bytes(0)})) {
      Pairs in_range;
      for (const auto& pair : model) {
        if (range.contains(pair.first)) in_range.emplace_back(pair);
      }
      if (reverse) std::ranges::reverse(in_range);
      EXPECT_EQ(rest_of(walk), in_range);
      if (random_() % 3 == 0) break;
    }
  }

  std::mt19937 random_{7};
  TemporaryDirectory directory_;
  std::unique_ptr<Storage> storage_ = GetParam().open(directory_.path());
};

TEST_P(StorageContract, AnswersAsAMapDoesNowAndAtOldSnapshots) {
  using Models = std::map<Family, Model>;
  Models models;
  std::vector<std::pair<Storage::Snapshot, Models>> past;
  const auto random_family = [&] {
    return static_cast<Family>(random_() % engine::family_names.size());
  };
  for (int round = 0; round < 40; ++round) {
    Storage::Batch batch(*storage_);
    for (int step = 0; step < 40; ++step) {
      const Family family = random_family();
      const std::string key = random_bytes(1);
      if (random_() % 3 == 0) {
        batch.erase(family, key);
        models[family].erase(key);
      } else {
        batch.put(family, key, models[family][key] = random_bytes(0));
      }
    }
    storage_->write(batch, /*sync=*/false);
    past.emplace_back(storage_->snapshot(), models);

    const Family family = random_family();
    check_reads(family, {}, models[family]);
    auto& [snapshot, then] = past[random_() % past.size()];
    check_reads(family, {snapshot.get(), round % 2 == 0}, then[family]);
  }
}

TEST_P(StorageContract, ShowsABatchWholeOrNotAtAll) {
  const auto write = [&](int number) {
    Storage::Batch batch(*storage_);
    engine::for_each_family([&](Family family) { batch.put(family, "k", std::to_string(number)); });
    storage_->write(batch, /*sync=*/false);
  };
  write(0);
  std::atomic<int> acknowledged = 0;
  auto writing = std::async(std::launch::async, [&] {
    for (int number = 1; number <= 50; acknowledged = number++) write(number);
  });
  do {
    const int at_least = acknowledged;
    const Storage::Snapshot snapshot = storage_->snapshot();
    const Pairs rows = all_in({Family::rows}, {snapshot.get()});
    EXPECT_GE(std::stoi(rows.at(0).second), at_least);
    engine::for_each_family(
        [&](Family family) { EXPECT_EQ(all_in({family}, {snapshot.get()}), rows); });
  } while (writing.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
  writing.get();
}

TEST_P(StorageContract, SkipsAnErasedRangeAndTakesNewKeysThereOnceItIsPurged) {
  const Pairs all = {{"a", "1"}, {"b", "2"}, {"bb", "3"}, {"c", "4"}};
  const auto erased = engine::KeyRange::of_prefix(Family::rows, "b");
  put(Family::rows, all);
  put(Family::local_index, all);
  {
    const Storage::Snapshot before = storage_->snapshot();
    Storage::Batch batch(*storage_);
    batch.erase(erased);
    storage_->write(batch, /*sync=*/false);
    EXPECT_EQ(all_in({Family::rows}), (Pairs{all.front(), all.back()}));
    storage_->tidy();
    EXPECT_EQ(all_in({Family::rows}, {before.get()}), all);
  }
  storage_->purge(erased);
  put(Family::rows, {{"ba", "5"}});
  storage_->tidy();
  engine::Iterator keys(*storage_, {}, erased);
  EXPECT_EQ(rest_of(keys), (Pairs{{"ba", "5"}}));
  EXPECT_EQ(all_in(erased), (Pairs{{"ba", "5"}}));
  EXPECT_EQ(all_in({Family::local_index}), all);
}

TEST_P(StorageContract, KeepsLongKeysAndLargeValuesAcrossAClose) {
  Pairs pairs;
  for (char last = 'a'; last < 'f'; ++last)
    pairs.emplace_back(std::string(70'000, 'k') + last, std::string(7 << 20, last));
  put(Family::rows, pairs);
  storage_->close();
  storage_.reset();
  storage_ = GetParam().open(directory_.path());

  EXPECT_TRUE(all_in({Family::rows}) == pairs);
  std::vector<std::string_view> keys;
  for (const auto& pair : pairs) keys.emplace_back(pair.first);
  std::size_t right = 0;
  storage_->get_many(Family::rows, keys, {}, [&](std::size_t i, std::string_view value) {
    right += value == pairs[i].second ? 1 : 0;
  });
  EXPECT_EQ(right, pairs.size());
}

TEST_P(StorageContract, TakesASortedRunAndEstimatesIt) {
  Pairs pairs;
  engine::SortedRun run(*storage_, Family::global_index);
  for (int number = 10'000; number < 16'000; ++number) {
    const auto& [key, value] = pairs.emplace_back(std::to_string(number), std::string(200, 'v'));
    run.add(key, value);
  }
  engine::Handover handover(*storage_, [] {});
  EXPECT_GT(handover.add(std::move(run)), 0);
  handover.finish();

  EXPECT_TRUE(all_in({Family::global_index}) == pairs);
  const engine::KeyRange half{Family::global_index, "13000"};
  EXPECT_NEAR(static_cast<double>(storage_->estimate_keys(half)), 3000, 1500);
  EXPECT_GT(storage_->estimate_bytes(half), storage_->estimate_bytes({Family::global_index, "2"}));
}

TEST_P(StorageContract, LendsScratchFiles) {
  const auto file = storage_->new_scratch_file();
  file->append("one ");
  file->append("two");
  std::string bytes(5, ' ');
  EXPECT_EQ(file->read_at(2, bytes), 5);
  EXPECT_EQ(bytes, "e two");
  EXPECT_EQ(file->read(bytes), 5);
  EXPECT_EQ(bytes, "one t");
  EXPECT_EQ(file->read(bytes), 2);
  EXPECT_EQ(bytes.substr(0, 2), "wo");
}

}  // namespace regiondb::test

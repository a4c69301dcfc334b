#include <algorithm>
#include <atomic>
#include <fstream>
#include <thread>

#include "tests/feed/stores.h"

namespace regiondb::test {
namespace {

using Backup = WithStores;

Lines names_in(const std::filesystem::path& folder) {
  Lines names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

TEST_F(Backup, IsAStoreOfItsOwnWithAllThatWasAcknowledged) {
  FeedPosition position;
  {
    const Store store = open("db");
    const Table t = store.create_table(feed_table()).value();
    t.insert({{"id", 1}}).value();
    position = store.backup(path("new/folder/copy/")).value();
    EXPECT_EQ(position, store.feed_position().value());
    t.erase({1}).value();
    store.compact().value();
  }
  std::filesystem::remove_all(path("db"));
  EXPECT_EQ(names_in(path("new/folder")), Lines{"copy"});
  const Store copy = open("new/folder/copy", {.create_if_missing = false});
  EXPECT_EQ(rows_of(copy.table("t").value()), Lines{"1,NULL,NULL"});
  EXPECT_EQ(copy.feed_position().value(), position);
}

TEST_F(Backup, TouchesNothingThatExists) {
  const Store store = open("db");
  std::filesystem::create_directories(path("copy.tmp/precious"));
  std::filesystem::create_symlink(path("nowhere"), path("link"));
  std::ofstream(path("file")) << "precious";
  for (const char* const name : {"db", "copy.tmp", "file", "link"}) {
    EXPECT_TRUE(fails(store.backup(path(name)), ErrorCode::already_exists, name));
  }
  EXPECT_TRUE(fails(store.backup(path("db/tmp/copy")), ErrorCode::invalid_argument, "inside"));
  EXPECT_TRUE(fails(store.backup(path("file/copy")), ErrorCode::io, "file/copy"));
  EXPECT_FALSE(store.backup("").ok());
  store.backup(path("copy")).value();
  EXPECT_EQ(names_in(path("")), (Lines{"copy", "copy.tmp", "db", "file", "link"}));
  EXPECT_EQ(names_in(path("copy.tmp")), Lines{"precious"});
}

/// A table that one thread keeps writing to, and the backups that were made of it.
class BackupThreads : public WithStores {
 protected:
  BackupThreads() {
    Batch batch;
    for (int id = 0; id < 100; ++id) batch.insert(t, {{"id", id}, {"city", "Oslo"}});
    store.write(batch).value();
    t.create_index({.name = "by_city", .key = {"city"}}).value();
    writer_ = std::jthread([this](const std::stop_token& stop) {
      for (int round = 0; !stop.stop_requested(); ++round) {
        t.upsert({{"id", round * 7 % 100}, {"city", std::to_string(round % 9)}, {"code", round}})
            .value();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    });
  }

  void back_up() { positions_.push_back(store.backup(path(copy_name(positions_.size()))).value()); }

  /// Each copy verifies at once, ends its builds well, and is where it says in the store's history.
  void check_backups(std::size_t at_least) {
    writer_ = {};
    ASSERT_GE(positions_.size(), at_least);
    const std::vector<ChangeBatch> batches = batches_of(store);
    for (std::size_t number = 0; number < positions_.size(); ++number) {
      SCOPED_TRACE(copy_name(number));
      const Store copy = open(copy_name(number));
      EXPECT_EQ(copy.feed_position().value(), positions_[number]);
      EXPECT_TRUE(is_sound(copy));
      copy.wait_for_background_work().value();
      for (const ChangeBatch& batch : batches) copy.apply(batch).value();
      const Table copied = copy.table("t").value();
      EXPECT_EQ(rows_of(copied), rows_of(t));
      for (const auto schema = copied.schema().value(); const IndexInfo& index : schema->indexes) {
        EXPECT_EQ(index.state, IndexState::active);
      }
      EXPECT_TRUE(is_sound(copy));
    }
  }

  /// Backs up at each step that this thread reaches, from now on.
  void back_up_at_each_step() { stepping_ = std::this_thread::get_id(); }

 private:
  static std::string copy_name(std::size_t number) { return "copy" + std::to_string(number); }

  std::atomic<std::thread::id> stepping_;
  std::vector<FeedPosition> positions_;

 protected:
  Store store = open("db", {.sync = false}, [this](Step /*step*/) {
    if (std::this_thread::get_id() == stepping_) back_up();
  });
  Table t = store.create_table(feed_table(), {{50}}).value();

 private:
  std::jthread writer_;
};

TEST_F(BackupThreads, AtEachStepOfASplit) {
  back_up_at_each_step();
  t.split_at({20}).value();
  check_backups(region::rewrite_steps.size());
}

TEST_F(BackupThreads, AtEachStepOfAMerge) {
  back_up_at_each_step();
  t.merge_at({50}).value();
  check_backups(region::rewrite_steps.size());
}

TEST_F(BackupThreads, AtEachStepOfALocalBuild) {
  back_up_at_each_step();
  t.create_index({.name = "by_code", .key = {"code"}, .unique = true}).value();
  check_backups(2 * region::rewrite_steps.size() + 1);
}

TEST_F(BackupThreads, AtEachStepOfAGlobalBuild) {
  back_up_at_each_step();
  t.create_index({.name = "by_code", .key = {"code"}, .kind = IndexKind::global}).value();
  check_backups(region::rewrite_steps.size() + 1);
}

TEST_F(BackupThreads, WhileSplitsAndMergesRunFree) {
  {
    const std::jthread reshaping([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        t.split_at({20}).value();
        t.merge_at({20}).value();
      }
    });
    for (int round = 0; round < 10; ++round) back_up();
  }
  check_backups(10);
}

}  // namespace
}  // namespace regiondb::test

// Faults at chosen moments, which the short forms of the other tests could pass over.

#include <gtest/gtest.h>

#include <algorithm>
#include <future>

#include "engine/failure.h"
#include "tests/faults/driver/churn.h"
#include "tests/faults/starting_points.h"

namespace regiondb::test {
namespace {

using region::Step;

template <typename T>
testing::AssertionResult fails_with(const Result<T>& outcome, std::string_view words) {
  if (outcome.ok()) return testing::AssertionFailure() << "it succeeded";
  const Error& error = outcome.error();
  return testing::AssertionResult(error.code == ErrorCode::io &&
                                  error.message.find(words) != std::string::npos)
         << error.message;
}

bool is_on_log(const DiskCall& call, DiskCall::Kind kind) {
  return call.kind == kind && call.file.ends_with(".log");
}

class Faults : public testing::Test {
 protected:
  Faults() { ledger_.start_from(filled_progress); }

  void open(const StoreOptions& options = small_budgets()) {
    store_ = disk_.open(options, [this](Step step) { on_step_(step); }).value();
    store_->settle().value();
  }
  [[nodiscard]] Table items() const { return store_->table("items").value(); }
  void write(bool sync = true) { ledger_.write(*store_, 0, sync).value(); }

  void strike(Fault fault, const std::function<bool(const DiskCall&)>& chosen) {
    disk_.before_each_call(
        [=](const DiskCall& call) { return chosen(call) ? fault : Fault::none; });
  }

  /// Returns how many indexes `items` has afterwards.
  static std::size_t recover(const DiskImage& files, const Promise& promise) {
    FaultyDisk disk(files);
    const Store store = disk.open(small_budgets()).value();
    check_recovery(store, disk.path(), promise);
    return store.table("items").value().schema().value()->indexes.size();
  }
  void recover_from_any_crash() {
    disk_.heal();
    for (const Crash crash : {Crash::kill, Crash::power_cut, Crash::torn}) {
      recover(disk_.image(crash), ledger_.promise(crash != Crash::kill));
    }
  }

  /// Runs `work` with each of its reads of a table file failing in turn, and then with none.
  void fail_each_read(std::string_view folder, const std::function<void()>& work) {
    const std::thread::id working = std::this_thread::get_id();
    for (int nth = 0;; ++nth) {
      int passed = 0;
      strike(Fault::io_error, [&](const DiskCall& call) {
        return std::this_thread::get_id() == working && call.kind == DiskCall::read &&
               call.file.ends_with(".sst") && call.file.starts_with(folder) && passed++ == nth;
      });
      const Result<void> outcome = engine::guarded(work);
      disk_.heal();
      // RocksDB does without a Bloom filter that it cannot read.
      if (outcome.ok() && passed > nth) continue;
      if (outcome.ok()) {
        EXPECT_GT(nth, 2);
        return;
      }
      ASSERT_TRUE(fails_with(outcome, ".sst: injected fault"));
      if (store_->sync().ok()) continue;
      store_.reset();
      open();
    }
  }

  FaultyDisk disk_{filled_store()};
  Ledger ledger_;
  std::function<void(Step)> on_step_ = [](Step) {};
  std::optional<Store> store_;
};

TEST_F(Faults, AFailedLogWriteRefusesWritesButNotReads) {
  open();
  write();
  strike(Fault::no_space, [](const DiskCall& call) { return is_on_log(call, DiskCall::append); });
  EXPECT_TRUE(fails_with(ledger_.write(*store_, 0, true), "No space left"));
  disk_.heal();

  for (const Result<void>& refused :
       {ledger_.write(*store_, 1, false), store_->sync(), store_->flush(), store_->compact(),
        store_->settle(), items().split_at({7}), items().drop_index("by_city")}) {
    EXPECT_TRUE(fails_with(refused, "refuses writes until it is reopened"));
    EXPECT_TRUE(fails_with(refused, "No space left"));
  }
  EXPECT_EQ(check_store(*store_, ledger_.promise(false)), (Progress{21, 20, 20}));
  store_.reset();
  open();
  write();
  check_store(*store_, ledger_.promise(false));
}

TEST_F(Faults, AFailedLogWriteWithOneFamilyFlushedLeavesWholeBatches) {
  open();
  for (int batch = 0; batch < 5; ++batch) write(false);
  // Families are flushed in order: the catalog, the rows, and then the entries.
  int tables_made = 0;
  strike(Fault::io_error, [&](const DiskCall& call) {
    if (call.kind == DiskCall::create && call.file.ends_with(".sst")) ++tables_made;
    return tables_made > 1 && call.needs_space();
  });
  EXPECT_TRUE(fails_with(store_->flush(), "injected fault"));
  EXPECT_GT(store_->statistics().rows.flush, 0);
  EXPECT_EQ(store_->statistics().entries.flush, 0);
  EXPECT_TRUE(fails_with(ledger_.write(*store_, 0, true), "injected fault"));
  recover_from_any_crash();
  store_.reset();
  recover_from_any_crash();
}

using FaultThreads = Faults;

TEST_F(FaultThreads, ASyncBehindAFailingWriteFailsToo) {
  open();
  write(false);
  std::future<Result<void>> synced;
  strike(Fault::io_error, [&](const DiskCall& call) {
    if (!is_on_log(call, DiskCall::sync)) return false;
    if (synced.valid()) return false;
    synced = std::async(std::launch::async, [&] { return store_->sync(); });
    synced.wait_for(std::chrono::milliseconds(20));
    return true;
  });
  EXPECT_TRUE(fails_with(ledger_.write(*store_, 0, true), "injected fault"));
  // A second sync could succeed, though the system has dropped what the first failed to write.
  EXPECT_TRUE(fails_with(synced.get(), "injected fault"));
  recover_from_any_crash();
}

TEST_F(Faults, APowerCutLeavesNoHoleBetweenTwoLogs) {
  // The first full buffer starts a second log, and no flush.
  StoreOptions options = small_budgets();
  options.rocksdb = "write_buffer_size=65536;min_write_buffer_number_to_merge=2";
  open(options);
  bool second_log = false;
  strike(Fault::none, [&](const DiskCall& call) {
    return second_log = second_log || is_on_log(call, DiskCall::create);
  });
  while (!second_log) write(false);
  write(false);
  disk_.heal();

  // Of all that was not synced, only the second log has reached the disk.
  DiskImage files = disk_.image(Crash::kill);
  const auto first_log =
      std::ranges::find_if(files, [](const auto& file) { return file.first.ends_with(".log"); });
  first_log->second = disk_.image(Crash::power_cut)[first_log->first];
  recover(files, ledger_.promise(true));
}

TEST_F(Faults, APowerCutKeepsWhatTheFeedHasShown) {
  open({.sync = false});
  items().set_change_feed(true).value();
  FeedCursor feed = store_->changes().value();
  for (int batch = 0; batch < 3; ++batch) write(false);
  while (feed.next().value() != nullptr) {
  }
  EXPECT_EQ(feed.position().sequence, 4);

  FaultyDisk after(disk_.image(Crash::power_cut));
  const Store store = after.open().value();
  EXPECT_EQ(store.feed_position().value(), feed.position());
  check_recovery(store, after.path(), ledger_.promise(false));
}

TEST_F(Faults, AnErrorAtEachStepOfASplitOrMergeChangesNothing) {
  open();
  for (const Step failing :
       std::span(region::rewrite_steps).first(region::rewrite_steps.size() - 1)) {
    for (const auto reshape : {&Table::split_at, &Table::merge_at}) {
      const std::size_t regions = items().regions().value().size();
      on_step_ = [&](Step step) {
        if (step == Step::captured) write();
        if (step == failing) engine::fail(ErrorCode::io, "injected fault");
      };
      EXPECT_TRUE(fails_with((items().*reshape)({item_count / 2}, {}), "injected fault"));
      EXPECT_EQ(items().regions().value().size(), regions);
      store_->settle().value();
      check_recovery(*store_, disk_.path(), ledger_.promise(false));
      on_step_ = [](Step) {};
      (items().*reshape)({item_count / 2}, {}).value();
    }
  }
}

TEST_F(Faults, AnUnreadableBlockIsAnErrorAndNeverAnEarlyEnd) {
  StoreOptions uncached = small_budgets();
  uncached.cache_bytes = 0;
  open(uncached);
  const std::vector<std::string> all = read_rows(items());
  for (const std::string index : {"", "by_city", "by_note"}) {
    fail_each_read("0", [&] {
      EXPECT_EQ(read_rows(items(), index, {.columns = {{"id", "city", "note"}}}).size(),
                all.size());
    });
  }
  fail_each_read("0", [&] { EXPECT_EQ(read_rows(items(), "by_code"), all); });
  fail_each_read("0", [&] {
    if (items().regions().value().size() == 3) items().split_at({item_count / 2}).value();
  });
  fail_each_read("0", [&] {
    if (items().schema().value()->indexes.size() == 3)
      items().create_index(extra_indexes()[1]).value();
  });
  store_->settle().value();
  check_recovery(*store_, disk_.path(), filled_promise);
}

TEST_F(Faults, AnUnreadableBlockInAFileToIngestLosesNoEntry) {
  open(file_budgets());
  fail_each_read("tmp/", [&] { items().split_at({item_count / 2}).value(); });
  check_store(*store_, filled_promise);
}

TEST_F(Faults, AnIngestionThatCannotBeRecordedLeavesAStoreThatOpens) {
  open();
  int syncs = 0;
  on_step_ = [&](Step step) {
    if (step != Step::load_sorted) return;
    // The first sync only reserves the files' numbers.
    strike(Fault::io_error, [&](const DiskCall& call) {
      return call.kind == DiskCall::sync && call.file.starts_with("MANIFEST") && ++syncs == 2;
    });
  };
  EXPECT_TRUE(fails_with(load_rows(*store_), "MANIFEST"));
  recover_from_any_crash();
}

TEST_F(Faults, ABuildThatRunsOutOfRoomForTemporaryFilesLeavesNoIndex) {
  open(file_budgets());
  for (const std::string extension : {".spill", ".sst"}) {
    strike(Fault::no_space, [=](const DiskCall& call) {
      return call.kind == DiskCall::append && call.file.starts_with("tmp/") &&
             call.file.ends_with(extension);
    });
    EXPECT_TRUE(fails_with(items().create_index(extra_indexes()[1]), "No space left"));
    EXPECT_EQ(items().schema().value()->indexes.size(), 3);

    items().create_index(extra_indexes()[1], {.async = true}).value();
    store_->wait_for_background_work().value();
    const IndexInfo failed = items().schema().value()->indexes.back();
    EXPECT_EQ(failed.state, IndexState::disabled);
    EXPECT_NE(failed.failure.find("No space left"), std::string::npos) << failed.failure;
    items().drop_index(failed.spec.name).value();

    disk_.heal();
    write();
    store_->settle().value();
    check_recovery(*store_, disk_.path(), ledger_.promise(false));
  }
}

TEST_F(Faults, AUniqueBuildKilledBetweenTwoIngestionsResumes) {
  open(file_budgets());
  std::vector<std::pair<DiskImage, Promise>> kills;
  on_step_ = [&](Step step) {
    if (step != Step::ingested && step != Step::switched && step != Step::filled) return;
    write();
    kills.emplace_back(disk_.image(Crash::kill), ledger_.promise(false));
  };
  items().create_index(extra_indexes().back()).value();
  EXPECT_EQ(kills.size(), 2 * items().regions().value().size() + 1);
  for (const auto& [files, promise] : kills) EXPECT_EQ(recover(files, promise), 4);
}

TEST_F(Faults, AStoreWithNoRoomToClearUpAfterABuildOpensForReading) {
  open();
  DiskImage killed;
  on_step_ = [&](Step step) {
    if (step == Step::ingested) killed = disk_.image(Crash::kill);
  };
  items().create_index(extra_indexes().front()).value();

  // RocksDB's own recovery is over once it has started a log.
  FaultyDisk full(killed);
  full.before_each_call([recovered = false](const DiskCall& call) mutable {
    recovered = recovered || is_on_log(call, DiskCall::create);
    return recovered && call.needs_space() && call.file.ends_with(".sst") ? Fault::no_space
                                                                          : Fault::none;
  });
  {
    const Store store = full.open(small_budgets()).value();
    EXPECT_TRUE(fails_with(store.sync(), "No space left"));
    EXPECT_EQ(check_rows(store), filled_progress);
  }
  EXPECT_EQ(recover(full.image(Crash::kill), filled_promise), 4);
}

}  // namespace
}  // namespace regiondb::test

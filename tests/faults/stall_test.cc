// What goes on while one call waits for the disk.

#include <gtest/gtest.h>
#include <rocksdb/env.h>

#include <atomic>
#include <future>

#include "tests/faults/starting_points.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

/// Holds the next call of some kind, from the moment that it is armed until it is released.
class Stall {
 public:
  void arm(FaultyDisk& disk, std::function<bool(const DiskCall&)> matches) {
    disk.before_each_call([this, matches = std::move(matches)](const DiskCall& call) {
      if (matches(call)) hold_once();
      return Fault::none;
    });
  }
  void hold_once() {
    if (has_held_.exchange(true)) return;
    arrived_.set_value();
    released_.get_future().wait();
  }
  void wait() { arrived_.get_future().wait(); }
  void release() { released_.set_value(); }

 private:
  std::atomic<bool> has_held_;
  std::promise<void> arrived_;
  std::promise<void> released_;
};

/// The time only ends a test that has failed.
template <typename Work>
bool goes_on_during(Stall& stall, const Work& work) {
  stall.wait();
  auto outcome = std::async(std::launch::async, work);
  const bool is_done = outcome.wait_for(std::chrono::seconds(30)) == std::future_status::ready;
  stall.release();
  outcome.get();
  return is_done;
}

TEST(StallsAmidThreads, ReadsDoNotWaitForTheWriteOfAnIntentOrASwitch) {
  for (const bool at_switch : {false, true}) {
    FaultyDisk disk(filled_store());
    Stall stall;
    const auto arm = [&] {
      stall.arm(disk, [](const DiskCall& call) {
        return call.kind == DiskCall::append && call.file.ends_with(".log");
      });
    };
    const Store store = disk.open({},
                                  [&](region::Step step) {
                                    if (at_switch && step == region::Step::switching) arm();
                                  })
                            .value();
    store.settle().value();
    // This also brings all into the cache, as the disk serves one call at a time.
    const Progress progress = check_rows(store);
    if (!at_switch) arm();
    auto split =
        std::async(std::launch::async, [&] { store.table("items").value().split_at({7}).value(); });
    EXPECT_TRUE(goes_on_during(stall, [&] { EXPECT_EQ(check_rows(store), progress); }));
    split.get();
    disk.heal();
  }
}

/// Holds a backup at the first file that it links, and no other call.
class SlowLinks final : public rocksdb::EnvWrapper {
 public:
  SlowLinks() : EnvWrapper(rocksdb::Env::Default()) {}
  rocksdb::Status LinkFile(const std::string& from, const std::string& to) override {
    if (to.find("unfinished-backup") != std::string::npos) stall.hold_once();
    return EnvWrapper::LinkFile(from, to);
  }

  Stall stall;
};

TEST(StallsAmidThreads, WritersDoNotWaitForABulkLoadThatWaitsForABackup) {
  const TemporaryDirectory folder;
  SlowLinks disk;
  std::promise<void> sorted;
  const auto on_step = [&](Step step) {
    if (step == Step::load_sorted) sorted.set_value();
  };
  const Store store =
      region::open_with_hooks(folder.path() / "store", {.sync = false}, {&disk, on_step}).value();
  const Table table = store.create_table(people()).value();
  Loader loader = table.loader({"id"}).value();
  loader.add(std::vector<Value>{0}).value();

  auto backup =
      std::async(std::launch::async, [&] { store.backup(folder.path() / "copy").value(); });
  std::future<void> load;
  EXPECT_TRUE(goes_on_during(disk.stall, [&] {
    load = std::async(std::launch::async, [&] { loader.finish().value(); });
    sorted.get_future().wait();
    // These pass the gate and leave the table empty, for as long as the load needs to get there.
    for (int i = 0; i < 20'000; ++i) table.erase({1}).value();
  }));
  backup.get();
  load.get();
  EXPECT_EQ(ids_of(table.scan()), Ids{0});
}

}  // namespace
}  // namespace regiondb::test

// What goes on while one call waits for the disk.

#include <gtest/gtest.h>

#include <future>

#include "tests/faults/starting_points.h"

namespace regiondb::test {
namespace {

/// Holds the next call of some kind, from the moment that it is armed until it is released.
class Stall {
 public:
  void arm(FaultyDisk& disk, std::function<bool(const DiskCall&)> matches) {
    disk.before_each_call(
        [this, matches = std::move(matches), is_armed = true](const DiskCall& call) mutable {
          if (!is_armed || !matches(call)) return Fault::none;
          is_armed = false;
          arrived_.set_value();
          released_.get_future().wait();
          return Fault::none;
        });
  }
  void wait() { arrived_.get_future().wait(); }
  void release() { released_.set_value(); }

 private:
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

}  // namespace
}  // namespace regiondb::test

// Takes each kind of work through a fault, and through a crash, at each of its I/O calls, and
// through a crash at each of its named steps.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <optional>

#include "engine/failure.h"
#include "tests/faults/driver/churn.h"
#include "tests/faults/starting_points.h"

namespace regiondb::test {
namespace {

using region::Step;

/// A store on a faulty disk. A batch is written in the midst of each rewrite.
struct Trial {
  Trial(const DiskImage& files, const Progress& progress, bool sync) : disk(files), sync(sync) {
    ledger.start_from(progress);
  }

  void open() {
    if (store) return;
    options.sync = sync;
    store = disk.open(options,
                      [this](Step step) {
                        on_step(step);
                        if (step == Step::captured && meddling) {
                          std::ignore = ledger.write(*store, 1, sync);
                        }
                      })
                .value();
  }
  void write(int batches) {
    while (batches-- > 0) ledger.write(*store, 0, sync).value();
  }
  [[nodiscard]] Table items() const { return store->table("items").value(); }

  FaultyDisk disk;
  bool sync;
  StoreOptions options = small_budgets();
  std::atomic<bool> meddling;
  std::function<void(Step)> on_step = [](Step) {};
  Ledger ledger;
  std::optional<Store> store;
};

struct Work {
  std::string name;
  std::function<void(Trial&)> perform;
  /// Whether it has taken effect. Of batches, the ledger says that.
  std::function<bool(const Trial&)> is_done = [](const Trial&) { return true; };
  /// If set, the work opens this store itself.
  const DiskImage& (*opens)() = nullptr;
  StoreOptions (*budgets)() = small_budgets;

  [[nodiscard]] std::unique_ptr<Trial> prepare(bool sync) const {
    const DiskImage& files = opens != nullptr ? opens() : filled_store();
    auto trial = std::make_unique<Trial>(files, files.empty() ? Progress() : filled_progress, sync);
    trial->options = budgets();
    if (opens != nullptr) return trial;
    trial->open();
    trial->write(1);
    trial->store->settle().value();
    trial->meddling = true;
    return trial;
  }

  /// Recovers from a crash, and does the work if it is still to be done.
  void recover(const DiskImage& files, const Promise& promise, bool must_be_done) const {
    Trial trial(files, {}, true);
    trial.open();
    trial.ledger.start_from(check_recovery(*trial.store, trial.disk.path(), promise));
    if (is_done(trial)) return;
    EXPECT_FALSE(must_be_done);
    perform(trial);
    EXPECT_TRUE(is_done(trial));
    check_store(*trial.store, trial.ledger.promise(false));
  }
};

void PrintTo(const Work& work, std::ostream* out) { *out << work.name; }

const DiskImage& no_store() {
  static const DiskImage nothing;
  return nothing;
}

/// Killed with a log to replay, ingested entries to erase, and an index to finish.
const DiskImage& store_killed_in_a_build() {
  static const DiskImage image = [] {
    FaultyDisk disk(filled_store());
    DiskImage killed;
    int ingestions = 0;
    const Store store = disk.open(small_budgets(),
                                  [&](Step step) {
                                    if (step == Step::ingested && ++ingestions == 2)
                                      killed = disk.image(Crash::kill);
                                  })
                            .value();
    store.table("items").value().create_index(extra_indexes().back()).value();
    killed["tmp/1.spill"] = "left over";
    return killed;
  }();
  return image;
}

bool is_active(const Trial& trial, const IndexSpec& index) {
  const auto schema = trial.items().schema().value();
  const IndexInfo* const built = schema->find_index(index.name);
  return built != nullptr && built->state == IndexState::active;
}

Work build_of(const IndexSpec& index) {
  return {"build_" + index.name,
          [index](Trial& trial) { trial.items().create_index(index).value(); },
          [index](const Trial& trial) { return is_active(trial, index); }};
}

/// A fault in the resumed build disables its index, so a second try rebuilds that.
void open_and_finish_build(Trial& trial) {
  const std::string& name = extra_indexes().back().name;
  if (trial.store) trial.items().rebuild_index(name).value();
  trial.open();
  trial.store->wait_for_background_work().value();
  trial.store->sync().value();
  const IndexInfo index = *trial.items().schema().value()->find_index(name);
  if (index.state != IndexState::active) engine::fail(ErrorCode::io, "{}", index.failure);
}

std::vector<Work> rewrites_and_loads() {
  const auto has_regions = [](std::size_t count) {
    return [count](const Trial& trial) { return trial.items().regions().value().size() == count; };
  };
  std::vector<Work> all = {
      {"split", [](Trial& trial) { trial.items().split_at({item_count / 2}).value(); },
       has_regions(4)},
      {"merge", [](Trial& trial) { trial.items().merge_at({item_count / 3}).value(); },
       has_regions(2)},
      build_of(extra_indexes()[0]),
      build_of(extra_indexes()[1]),
      build_of(extra_indexes()[2]),
  };
  for (Work work : std::vector(all)) {
    work.name += "_by_files";
    work.budgets = file_budgets;
    all.push_back(std::move(work));
  }
  all.push_back({"bulk_load",
                 [](Trial& trial) { EXPECT_TRUE(load_rows(*trial.store).value().ingested); },
                 [](const Trial& trial) {
                   return !read_rows(trial.store->table("loaded").value()).empty();
                 }});
  return all;
}

std::vector<Work> all_work() {
  std::vector<Work> all = {
      {"write_flush_and_close",
       [](Trial& trial) {
         trial.write(2);
         trial.store->flush().value();
         trial.write(2);
         trial.store.reset();
       }},
      {"drop_index", [](Trial& trial) { trial.items().drop_index("by_city").value(); },
       [](const Trial& trial) {
         return trial.items().schema().value()->find_index("by_city") == nullptr;
       }},
      {"first_open",
       [](Trial& trial) {
         trial.open();
         create_tables(*trial.store);
       },
       [](const Trial& trial) { return trial.store->table("progress").ok(); }, no_store},
      {"open_after_a_crash", open_and_finish_build,
       [](const Trial& trial) { return is_active(trial, extra_indexes().back()); },
       store_killed_in_a_build},
  };
  std::ranges::move(rewrites_and_loads(), std::back_inserter(all));
  return all;
}

class EachCall : public testing::TestWithParam<Work> {
 protected:
  /// A short run takes a sample of the cases, evenly spread.
  static std::size_t stride_for(std::size_t cases) { return cases / setting("CALLS", 16) + 1; }

  /// The fault strikes the Nth of the calls that it can, for each N. A full disk then stays full.
  static void strike_each_call(Fault fault) {
    const auto can_strike = [&](const DiskCall& call) {
      return fault == Fault::io_error || call.needs_space();
    };
    std::size_t calls = 0;
    const std::unique_ptr<Trial> trial = GetParam().prepare(true);
    trial->disk.before_each_call([&](const DiskCall& call) {
      calls += can_strike(call) ? 1 : 0;
      return Fault::none;
    });
    GetParam().perform(*trial);
    trial->disk.heal();
    ASSERT_GT(calls, 0);

    const std::size_t stride = stride_for(calls);
    int struck = 0;
    for (std::size_t nth = setting("SEED", 0) % stride; nth < calls; nth += stride, ++struck) {
      std::string first = "no call";
      std::size_t passed = 0;
      const auto decide = [&](const DiskCall& call) {
        if (!can_strike(call) || passed++ < nth) return Fault::none;
        if (passed == nth + 1) first = call.to_string();
        return passed == nth + 1 || fault == Fault::no_space ? fault : Fault::none;
      };
      EXPECT_NO_THROW(survive(decide, nth % 2 == 0 ? Crash::kill : Crash::power_cut))
          << "call " << nth << ": " << first;
    }
    fmt::print("{} faults\n", struck);
  }

  static void survive(const std::function<Fault(const DiskCall&)>& decide, Crash then) {
    const Work& work = GetParam();
    const std::unique_ptr<Trial> trial = work.prepare(true);
    trial->disk.before_each_call(decide);
    Result<void> outcome = engine::guarded([&] { work.perform(*trial); });
    if (trial->store) std::ignore = trial->store->wait_for_background_work();
    trial->disk.heal();
    if (!outcome.ok()) {
      const std::string& message = outcome.error().message;
      if (message.find("injected fault") == std::string::npos) outcome.value();
    }

    if (trial->store) {
      // Reads go on. The work can be done again, unless the store says that it must be reopened.
      check_store(*trial->store, trial->ledger.promise(false));
      if (!outcome.ok() && !work.is_done(*trial)) {
        const Result<void> retried = engine::guarded([&] { work.perform(*trial); });
        if (!retried.ok()) expect_refusal(trial->store->sync());
      }
      if (const Result<void> flushed = trial->store->flush(); !flushed.ok())
        expect_refusal(flushed);
    }
    trial->store.reset();
    work.recover(trial->disk.image(then), trial->ledger.promise(true), outcome.ok());
  }

  static void expect_refusal(const Result<void>& outcome) {
    if (outcome.ok()) throw std::logic_error("a retry failed, though the store takes writes");
    const std::string& message = outcome.error().message;
    if (message.find("refuses writes") == std::string::npos ||
        message.find("injected fault") == std::string::npos) {
      outcome.value();
    }
  }

  /// Crashes before each call that changes the disk, and after the last.
  static void crash_at_each_call(bool sync, std::initializer_list<Crash> crashes) {
    struct Remains {
      DiskImage files;
      Promise promise;
      std::string moment;
      bool must_be_done;
    };
    std::vector<Remains> all;
    const std::unique_ptr<Trial> trial = GetParam().prepare(sync);
    const auto crash_now = [&, seed = setting("SEED", 0) << 32](const std::string& moment,
                                                                bool done) {
      for (const Crash crash : crashes) {
        Remains now{trial->disk.image(crash, seed + all.size()),
                    trial->ledger.promise(crash != Crash::kill),
                    fmt::format("crash of kind {} {}", static_cast<int>(crash), moment),
                    done && (sync || crash == Crash::kill)};
        // Of equal images the latest is kept, since it is promised the most.
        std::erase_if(all, [&](const Remains& old) {
          return old.files == now.files && old.promise.at_least <= now.promise.at_least;
        });
        all.push_back(std::move(now));
      }
    };
    trial->disk.before_each_call([&](const DiskCall& call) {
      if (call.changes_disk() && !call.file.starts_with("tmp/")) {
        crash_now("before " + call.to_string(), false);
      }
      return Fault::none;
    });
    GetParam().perform(*trial);
    trial->disk.heal();
    crash_now("at the end", true);

    const std::size_t stride = stride_for(all.size());
    int recovered = 0;
    for (std::size_t i = (all.size() - 1) % stride; i < all.size(); i += stride, ++recovered) {
      EXPECT_NO_THROW(GetParam().recover(all[i].files, all[i].promise, all[i].must_be_done))
          << all[i].moment;
    }
    fmt::print("{} crashes\n", recovered);
  }
};

TEST_P(EachCall, Fails) { strike_each_call(Fault::io_error); }
TEST_P(EachCall, FindsTheDiskFull) { strike_each_call(Fault::no_space); }
TEST_P(EachCall, IsKilled) { crash_at_each_call(false, {Crash::kill}); }
TEST_P(EachCall, LosesPower) { crash_at_each_call(true, {Crash::power_cut, Crash::torn}); }
TEST_P(EachCall, LosesPowerUnsynced) { crash_at_each_call(false, {Crash::power_cut, Crash::torn}); }

INSTANTIATE_TEST_SUITE_P(, EachCall, testing::ValuesIn(all_work()),
                         testing::PrintToStringParamName());

using EachStep = testing::TestWithParam<Work>;

/// Nothing is synced by its writer, so a power cut shows each sync that the work itself omits.
TEST_P(EachStep, IsKilledOrLosesPower) {
  const std::unique_ptr<Trial> trial = GetParam().prepare(false);
  // A build repeats its steps for each region, and the last of them is kept.
  std::map<std::string, std::pair<DiskImage, Promise>> remains;
  const auto crash_now = [&](Crash crash, const std::string& moment) {
    remains[fmt::format("crash of kind {} {}", static_cast<int>(crash), moment)] = {
        trial->disk.image(crash), trial->ledger.promise(crash != Crash::kill)};
  };
  trial->on_step = [&](Step step) {
    trial->disk.heal();
    for (const Crash crash : {Crash::kill, Crash::power_cut}) {
      crash_now(crash, fmt::format("at step {}", static_cast<int>(step)));
    }
    if (step != Step::switching) return;
    // No moment inside the switch may show a part of it.
    trial->disk.before_each_call([&, calls = 0](const DiskCall& call) mutable {
      if (call.changes_disk()) crash_now(Crash::kill, fmt::format("in the switch, {}", ++calls));
      return Fault::none;
    });
  };
  GetParam().perform(*trial);
  trial->on_step = [](Step) {};

  EXPECT_GE(remains.size(),
            2 * (GetParam().name == "bulk_load" ? 2 : region::rewrite_steps.size()));
  for (const auto& [moment, left] : remains) {
    EXPECT_NO_THROW(GetParam().recover(left.first, left.second, false)) << moment;
  }
}

INSTANTIATE_TEST_SUITE_P(, EachStep, testing::ValuesIn(rewrites_and_loads()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace regiondb::test

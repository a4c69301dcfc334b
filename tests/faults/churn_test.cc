// Kills, power cuts and faults amid writers, splits, merges and builds. A seed fixes what each
// thread does, and not their timing.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "tests/faults/driver/steadiness.h"
#include "tests/faults/driver/victim.h"
#include "tests/faults/starting_points.h"

namespace regiondb::test {
namespace {

using std::chrono::microseconds;

void wait_until(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(microseconds(1000));
}

Progress recover_from(const DiskImage& files, const Promise& promise) {
  FaultyDisk disk(files);
  return check_recovery(disk.open(small_budgets()).value(), disk.path(), promise);
}

/// The program fault_victim, killed with this object at the latest.
class Victim {
 public:
  explicit Victim(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), FAULT_VICTIM);
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    const int error = posix_spawn(&process_, FAULT_VICTIM, nullptr, nullptr, words.data(), environ);
    if (error != 0) throw std::system_error(error, std::generic_category(), FAULT_VICTIM);
  }
  Victim(const Victim&) = delete;
  Victim& operator=(const Victim&) = delete;
  ~Victim() { kill(); }

  bool has_ended() { return ended_ = ended_ || waitpid(process_, &status_, WNOHANG) == process_; }

  /// False if it had died of something else.
  bool kill() {
    if (!ended_) ended_ = ::kill(process_, SIGKILL) == 0 && waitpid(process_, &status_, 0) > 0;
    return WIFSIGNALED(status_) && WTERMSIG(status_) == SIGKILL;
  }

 private:
  pid_t process_ = 0;
  int status_ = 0;
  bool ended_ = false;
};

TEST(Kills, LoseNoAcknowledgedWrite) {
  const FaultyDisk home(filled_store());
  const TemporaryDirectory shared;
  const auto testimony = share_testimony(shared.path() / "testimony");
  testimony->ledger.start_from(filled_progress);
  std::mt19937_64 random(setting("SEED", 0));
  const std::uint64_t kills = setting("KILLS", 20);
  int before_opening = 0;
  int in_rewrites = 0;
  Progress progress{};

  for (std::uint64_t round = 0; round < kills; ++round) {
    testimony->opened = testimony->rewriting = false;
    Victim victim({home.path(), shared.path() / "testimony", std::to_string(random())});
    if (round % 5 != 0) wait_until([&] { return testimony->opened || victim.has_ended(); });
    std::this_thread::sleep_for(microseconds(random() % 60'000));
    ASSERT_TRUE(victim.kill()) << "round " << round;
    before_opening += testimony->opened ? 0 : 1;
    in_rewrites += testimony->rewriting ? 1 : 0;

    // A copy is judged, so that the next victim has the recovery to do.
    ASSERT_NO_THROW(progress =
                        recover_from(read_image(home.path()), testimony->ledger.promise(false)))
        << "round " << round;
    testimony->ledger.start_from(progress);
  }
  EXPECT_GT(progress, filled_progress);
  fmt::print("{} kills: {} in a rewrite, {} before the store was open; {} batches\n", kills,
             in_rewrites, before_opening, progress[0] + progress[1] + progress[2]);
}

TEST(PowerCutsAmidThreads, KeepWhatWasSyncedAndWholeBatchesInOrder) {
  constexpr std::size_t cuts_per_round = 10;
  std::mt19937_64 random(setting("SEED", 0));
  DiskImage files = filled_store();
  Progress progress = filled_progress;
  std::uint64_t cuts = 0;

  // Each round starts from the last cut of the round before.
  for (int round = 0; cuts < setting("POWER_CUTS", 60); ++round) {
    FaultyDisk disk(files);
    Ledger ledger;
    ledger.start_from(progress);
    StoreOptions options = round % 2 == 0 ? file_budgets() : small_budgets();
    options.sync = round % 3 == 0;
    const std::uint64_t seed = random();

    std::vector<std::pair<DiskImage, Promise>> remains;
    std::atomic<bool> enough;
    disk.before_each_call([&](const DiskCall& call) {
      if (enough || !call.changes_disk() || random() % 40 != 0) return Fault::none;
      const Crash crash = random() % 3 == 0 ? Crash::power_cut : Crash::torn;
      auto& [image, promise] = remains.emplace_back();
      promise = ledger.promise(true, [&, &image = image] { image = disk.image(crash, random()); });
      enough = remains.size() == cuts_per_round;
      return Fault::none;
    });
    {
      Churn churn(disk.open(options).value(), ledger, seed);
      wait_until([&] { return enough || churn.first_error(); });
      if (const auto error = churn.stop()) FAIL() << error->message;
    }
    disk.heal();
    for (const auto& [image, promise] : remains) {
      ASSERT_NO_THROW(progress = recover_from(image, promise)) << "cut " << cuts;
      ++cuts;
    }
    files = remains.back().first;
  }
  fmt::print("{} power cuts; {} batches\n", cuts, progress[0] + progress[1] + progress[2]);
}

TEST(FaultsAmidThreads, EndInAnErrorAndLoseNothing) {
  std::mt19937_64 random(setting("SEED", 0));
  const std::uint64_t faults = setting("FAULTS", 20);
  for (std::uint64_t round = 0; round < faults; ++round) {
    FaultyDisk disk(filled_store());
    Ledger ledger;
    ledger.start_from(filled_progress);
    std::string struck;
    {
      const Store store = disk.open(round % 4 < 2 ? file_budgets() : small_budgets()).value();
      std::atomic<bool> over;
      disk.before_each_call([&, calls_left = random() % 150](const DiskCall& call) mutable {
        if (over) return round % 2 == 0 && call.needs_space() ? Fault::no_space : Fault::none;
        if (!call.changes_disk() || calls_left-- > 0) return Fault::none;
        // A failing disk is slow, and the other threads pile up behind it.
        std::this_thread::sleep_for(microseconds(5000));
        struck = call.to_string();
        over = true;
        return round % 2 == 0 ? Fault::no_space : Fault::io_error;
      });
      Churn churn(store, ledger, random());
      wait_until([&] { return over || churn.first_error(); });
      std::this_thread::sleep_for(microseconds(10'000));
      const std::optional<Error> error = churn.stop();
      disk.heal();
      if (error) {
        EXPECT_EQ(error->code, ErrorCode::io) << struck << ": " << error->message;
      }
      ASSERT_NO_THROW(check_store(store, ledger.promise(false))) << struck;
    }
    ASSERT_NO_THROW(recover_from(disk.image(Crash::torn, round), ledger.promise(true))) << struck;
  }
  fmt::print("{} faults\n", faults);
}

/// Checks snapshots amid the churn until `goal` events have counted, and then the recovery.
void churn_until(std::uint64_t goal, std::string_view what, Pace pace,
                 const std::function<bool(const Event&)>& counts) {
  FaultyDisk disk(filled_store());
  Ledger ledger;
  ledger.start_from(filled_progress);
  std::atomic<std::uint64_t> done = 0;
  StoreOptions options = small_budgets();
  options.listener = [&](const Event& event) { done += counts(event) ? 1 : 0; };
  {
    const Store store = disk.open(options).value();
    Churn churn(store, ledger, setting("SEED", 0), pace);
    Steadiness steadiness(store, disk.path(), goal);
    int checks = 0;
    for (; done < goal && !churn.first_error(); ++checks) {
      Promise promise = ledger.promise(false);
      promise.at_most.fill(INT64_MAX);
      ASSERT_NO_THROW(check_store(store, promise));
      wait_until(
          [&, next = std::min(goal, done + 10)] { return done >= next || churn.first_error(); });
      steadiness.note(done);
    }
    if (const auto error = churn.stop()) FAIL() << error->message;
    const Progress progress = check_store(store, ledger.promise(false));
    fmt::print("{} {}; {} batches; {} checks\n{}", done.load(), what,
               progress[0] + progress[1] + progress[2], checks, steadiness.table());
    EXPECT_NO_THROW(steadiness.check());
  }
  recover_from(disk.image(Crash::power_cut), ledger.promise(true));
}

TEST(ReshapesAmidThreads, KeepEverySnapshotExactAndTheStoreSteady) {
  churn_until(setting("RESHAPES", 200), "splits and merges", {},
              [](const Event& event) { return event.kind != Event::Kind::build; });
}

TEST(BuildsAmidThreads, KeepEverySnapshotExactAndTheStoreSteady) {
  churn_until(setting("BUILDS", 20), "index builds",
              {.between_reshapes = microseconds(30'000), .between_builds = microseconds(1000)},
              [](const Event& event) { return event.kind == Event::Kind::build; });
}

}  // namespace
}  // namespace regiondb::test

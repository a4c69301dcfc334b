#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

#include "tests/retention/timed_test.h"

namespace regiondb::test {
namespace {

class RetentionKills : public TimedTest, public testing::WithParamInterface<int> {};

// A round has two steps to write, from the third round on four to sweep, and two to truncate.
TEST_P(RetentionKills, LoseNoLiveRowAndBringBackNoDeadOne) {
  std::string program = VICTIM;
  std::string directory = path();
  std::string steps = std::to_string(GetParam());
  const std::array<char*, 4> words = {program.data(), directory.data(), steps.data(), nullptr};
  pid_t victim = 0;
  ASSERT_EQ(posix_spawn(&victim, VICTIM, nullptr, nullptr, words.data(), environ), 0);
  int status = 0;
  waitpid(victim, &status, 0);
  ASSERT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

  // The system's clock has been set back meanwhile.
  options.clock = [] { return Timestamp(); };
  const std::int64_t round = std::stoll(run("SELECT MAX(round) FROM t WHERE kind = 'kept'").at(0));
  ASSERT_GE(round, 2);
  const auto check = [&] {
    EXPECT_EQ(run("SELECT COUNT(*) FROM t WHERE kind = 'kept'"), Lines{std::to_string(round)});
    const std::string rounds = " round, COUNT(*) FROM t WHERE id >= 0 AND kind = ? GROUP BY round";
    for (const std::string select : {"SELECT /*+ NO_INDEX */", "SELECT /*+ INDEX(t by_id) */"}) {
      const Lines live = run(select + rounds, {"expiring"});
      const std::string last = std::to_string(round) + " | 1100";
      // At step 9 or 17 the clock is in the next round, whose rows are yet to be written.
      EXPECT_EQ(live, (GetParam() % 8 == 1 ? Lines{last}
                                           : Lines{std::to_string(round - 1) + " | 1100", last}));
      const Lines left = run(select + rounds, {"truncated"});
      EXPECT_TRUE(left ==
                  (GetParam() % 8 <= 1 ? Lines{} : Lines{std::to_string(round) + " | 100"}));
    }
    EXPECT_TRUE(is_sound(store()));
  };
  check();
  run("ALTER TABLE t SET TTL=FOREVER");
  check();
}

INSTANTIATE_TEST_SUITE_P(Steps, RetentionKills, testing::Range(7, 18));

}  // namespace

}  // namespace regiondb::test

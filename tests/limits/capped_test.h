#pragma once

#include <sys/resource.h>

#include <ctime>

#include "regiondb/limits.h"
#include "tests/query/sql_test.h"

namespace regiondb::test {

/// Caps memory, stack and processor time, well above what a test needs, so that work that has
/// turned quadratic ends the test.
class CappedTest : public SqlTest {
 protected:
  void SetUp() override {
    constexpr rlim_t seconds = 45;
    cap(RLIMIT_DATA, rlim_t{2} << 30);
    cap(RLIMIT_STACK, rlim_t{1} << 20);
    cap(RLIMIT_CPU, std::clock() / CLOCKS_PER_SEC + seconds);
  }

  testing::AssertionResult is_refused(const std::string& sql, std::string_view naming) {
    return fails(attempt(sql), ErrorCode::limit_exceeded, naming);
  }

 private:
  static void cap(int resource, rlim_t most) {
    rlimit limit{};
    ASSERT_EQ(getrlimit(resource, &limit), 0);
    limit.rlim_cur = std::min(most, limit.rlim_max);
    ASSERT_EQ(setrlimit(resource, &limit), 0);
  }
};

/// `pattern` with each number below `count` in place of its `{0}`, joined by `separator`.
inline std::string numbered(std::size_t count, std::string_view separator,
                            std::string_view pattern) {
  return list_of(count, separator,
                 [&](std::size_t i) { return fmt::format(fmt::runtime(pattern), i); });
}

}  // namespace regiondb::test

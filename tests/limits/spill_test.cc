#include "tests/limits/capped_test.h"

namespace regiondb::test {
namespace {

using Spilling = CappedTest;

TEST_F(Spilling, JoinsSetsAndSubqueriesStayWithinSortBytes) {
  options.sort_bytes = std::size_t{4} << 20;
  indexed_people(100);
  // Its 10,000 rows take 100 MB.
  run("CREATE VIEW big AS SELECT a.id * 100 + b.id AS n, RPAD('' || a.id * 100 + b.id, 10000) AS s "
      "FROM people a, people b");
  const auto peak_megabytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
  };
  const auto before = peak_megabytes();
  for (const std::string rows : {
           "big a JOIN big b ON a.s = b.s",
           "big a FULL JOIN big b ON a.s = b.s",
           "(SELECT s FROM big INTERSECT SELECT s FROM big)",
           "big WHERE s IN (SELECT s FROM big)",
           "big a WHERE (SELECT MAX(n) FROM (SELECT * FROM big LIMIT 10000) b WHERE b.s = a.s) = n",
       }) {
    EXPECT_EQ(run("SELECT COUNT(*) FROM " + rows), Lines{"10000"}) << rows;
    EXPECT_LT(peak_megabytes() - before, 40) << rows;
  }
}

}  // namespace

}  // namespace regiondb::test

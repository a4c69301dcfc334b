#pragma once

// What a run measured. A run has at most a fixed number of steps, and latencies are counted in
// buckets, so the record does not grow with the number of operations.

#include <array>
#include <chrono>
#include <compare>
#include <cstdint>
#include <vector>

#include "cli/simulate/settings.h"
#include "regiondb/reports.h"

namespace regiondb::cli::simulate {

/// `part / whole`, or 0 if the whole is.
template <typename Part, typename Whole>
double ratio(Part part, Whole whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Durations, each kept to within 3%.
class Histogram {
 public:
  void add(std::chrono::nanoseconds duration);
  void operator+=(const Histogram& other);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// In seconds, the duration that this part of them does not exceed; 0 if there are none.
  [[nodiscard]] double percentile(double part) const;

 private:
  static constexpr std::size_t buckets_per_doubling = 16;
  std::array<std::uint64_t, 42 * buckets_per_doubling> buckets_{};
  std::uint64_t count_ = 0;
};

/// What the threads did in some stretch of the run.
struct Tally {
  PerAction actions{};
  Histogram writes{};
  Histogram lookups{};
  std::uint64_t regions_sought = 0;
  std::uint64_t regions_skipped = 0;

  void operator+=(const Tally& other);
  [[nodiscard]] double sought_per_lookup() const { return ratio(regions_sought, lookups.count()); }
  [[nodiscard]] double skipped_per_lookup() const {
    return ratio(regions_skipped, lookups.count());
  }
};

/// The splits and merges that ended in some stretch of the run, one for each boundary.
struct Rewrites {
  Histogram splits{};
  Histogram merges{};

  void operator+=(const Rewrites& other);
};

/// Where a region starts. The bucket is 0 without salt.
struct Boundary {
  std::int64_t bucket = 0;
  std::int64_t id = 0;
  auto operator<=>(const Boundary&) const = default;
};

struct RegionLoad {
  Boundary start{};
  /// Its part of the step's writes, from 0 to 1.
  double share = 0;
};

/// One of the stretches, equal in operations, into which a run is cut.
struct Step {
  /// From the start of the run to the end of the step.
  double end_seconds = 0;
  Tally tally{};
  Rewrites rewrites{};
  /// The regions that it began with, in key order.
  std::vector<RegionLoad> loads{};
  /// These two are as they were at its end.
  std::uint64_t rows = 0;
  std::size_t regions = 0;
};

/// Parts of the writes: each is a mean over the steps, weighted by their writes.
struct WriteShares {
  /// Of whichever region took most in each step.
  double hottest = 0;
  /// Of whichever region was last in key order.
  double last = 0;
  /// What each region would have taken, had all taken the same.
  double even = 0;
};

struct Record {
  Settings settings{};
  std::vector<Step> steps{};
  /// Those that the last step left, with no shares.
  std::vector<RegionLoad> end_regions{};
  /// Sums over the steps.
  Tally tally{};
  Rewrites rewrites{};
  /// The time in which operations ran, without the waits at the ends of phases.
  double busy_seconds = 0;
  /// A hash of all the operations.
  std::uint64_t digest = 0;
  Statistics statistics{};
  VerifyReport verified{};

  void add(Step step);
  [[nodiscard]] double seconds() const { return steps.back().end_seconds; }
  [[nodiscard]] std::uint64_t peak_rows() const;
  [[nodiscard]] std::size_t peak_regions() const;
  [[nodiscard]] WriteShares write_shares() const;
};

/// How `writes` fell among the regions `before`, judging by the counts that they had then and
/// `after`. `some_ids` are a fair sample of the rows written.
std::vector<RegionLoad> measure_loads(const std::vector<RegionInfo>& before,
                                      const std::vector<RegionInfo>& after, std::uint64_t writes,
                                      std::vector<std::int64_t> some_ids, bool salted);

}  // namespace regiondb::cli::simulate

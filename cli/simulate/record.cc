#include "cli/simulate/record.h"

#include <algorithm>
#include <cmath>

namespace regiondb::cli::simulate {
namespace {

Boundary boundary_at(const Key& start, bool salted) {
  const auto part = [&](std::size_t at) {
    return at < start.size() ? start[at].as<std::int64_t>() : 0;
  };
  return salted ? Boundary{part(0), part(1)} : Boundary{0, part(0)};
}

}  // namespace

void Histogram::add(std::chrono::nanoseconds duration) {
  const double doublings = std::log2(static_cast<double>(duration.count()) + 1);
  const auto bucket = static_cast<std::size_t>(doublings * buckets_per_doubling);
  ++buckets_[std::min(bucket, buckets_.size() - 1)];
  ++count_;
}

void Histogram::operator+=(const Histogram& other) {
  std::ranges::transform(buckets_, other.buckets_, buckets_.begin(), std::plus());
  count_ += other.count_;
}

double Histogram::percentile(double part) const {
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (seen > 0 && ratio(seen, count_) >= part) {
      return std::exp2((static_cast<double>(bucket) + 0.5) / buckets_per_doubling) / 1e9;
    }
  }
  return 0;
}

void Tally::operator+=(const Tally& other) {
  std::ranges::transform(actions, other.actions, actions.begin(), std::plus());
  writes += other.writes;
  lookups += other.lookups;
  regions_sought += other.regions_sought;
  regions_skipped += other.regions_skipped;
}

void Rewrites::operator+=(const Rewrites& other) {
  splits += other.splits;
  merges += other.merges;
}

void Record::add(Step step) {
  tally += step.tally;
  rewrites += step.rewrites;
  steps.push_back(std::move(step));
}

std::uint64_t Record::peak_rows() const {
  return std::ranges::max_element(steps, {}, &Step::rows)->rows;
}

std::size_t Record::peak_regions() const {
  std::size_t peak = 0;
  for (const Step& step : steps) peak = std::max(peak, step.regions.size());
  return peak;
}

WriteShares Record::write_shares() const {
  WriteShares shares;
  for (const Step& step : steps) {
    const double weight = ratio(step.tally.writes.count(), tally.writes.count());
    shares.hottest += weight * std::ranges::max(step.regions, {}, &RegionLoad::share).share;
    shares.last += weight * step.regions.back().share;
    shares.even += ratio(weight, step.regions.size());
  }
  return shares;
}

// A region that was split or merged since the last call took its count with it. Those writes are
// shared among the new regions, in proportion to what each has taken since.
std::vector<RegionLoad> LoadMeter::measure(const std::vector<RegionInfo>& regions,
                                           std::uint64_t writes) {
  auto& earlier = earlier_writes_by_region_;
  std::uint64_t left_for_new = writes;
  std::uint64_t weight_of_new = 0;
  for (const RegionInfo& region : regions) {
    if (earlier.contains(region.id)) {
      left_for_new -= std::min(left_for_new, region.writes - earlier[region.id]);
    } else {
      weight_of_new += region.writes + 1;
    }
  }
  std::vector<RegionLoad> loads;
  std::map<std::uint64_t, std::uint64_t> now;
  for (const RegionInfo& region : regions) {
    const double share =
        earlier.contains(region.id)
            ? ratio(region.writes - earlier[region.id], writes)
            : ratio(left_for_new, writes) * ratio(region.writes + 1, weight_of_new);
    loads.push_back({boundary_at(region.start, salted_), share});
    now[region.id] = region.writes;
  }
  earlier = std::move(now);
  return loads;
}

}  // namespace regiondb::cli::simulate

#include "cli/simulate/record.h"

#include <algorithm>
#include <cmath>
#include <map>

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
  return std::max(steps.front().loads.size(),
                  std::ranges::max_element(steps, {}, &Step::regions)->regions);
}

WriteShares Record::write_shares() const {
  WriteShares shares;
  for (const Step& step : steps) {
    const double weight = ratio(step.tally.writes.count(), tally.writes.count());
    shares.hottest += weight * std::ranges::max(step.loads, {}, &RegionLoad::share).share;
    shares.last += weight * step.loads.back().share;
    shares.even += ratio(weight, step.loads.size());
  }
  return shares;
}

// A region that has been split or merged took its count with it. Such regions share the writes that
// no other accounts for, by how many of the sampled ids lie in their ranges.
std::vector<RegionLoad> measure_loads(const std::vector<RegionInfo>& before,
                                      const std::vector<RegionInfo>& after, std::uint64_t writes,
                                      std::vector<std::int64_t> some_ids, bool salted) {
  std::ranges::sort(some_ids);
  std::map<std::uint64_t, std::uint64_t> writes_by_region;
  for (const RegionInfo& region : after) writes_by_region[region.id] = region.writes;

  std::vector<RegionLoad> loads;
  std::map<std::size_t, std::int64_t> samples_by_ended_region;
  std::int64_t samples = 0;
  std::uint64_t unaccounted = writes;
  for (const RegionInfo& region : before) {
    RegionLoad load{.start = boundary_at(region.start, salted)};
    if (writes_by_region.contains(region.id)) {
      const std::uint64_t taken = writes_by_region[region.id] - region.writes;
      load.share = ratio(taken, writes);
      unaccounted -= std::min(unaccounted, taken);
    } else {
      const Boundary end = boundary_at(region.end, salted);
      const bool ends_bucket = end.id == 0;
      const auto last = ends_bucket ? some_ids.end() : std::ranges::lower_bound(some_ids, end.id);
      const auto inside = last - std::ranges::lower_bound(some_ids, load.start.id);
      samples += samples_by_ended_region[loads.size()] = std::max<std::int64_t>(inside, 0);
    }
    loads.push_back(load);
  }
  for (const auto& [position, inside] : samples_by_ended_region) {
    loads[position].share = ratio(unaccounted, writes) * ratio(inside, samples);
  }
  return loads;
}

}  // namespace regiondb::cli::simulate

// Tables of many regions: grown by the size policy under four writers, cut in one go, and indexed.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <thread>

#include "bench/engines/regiondb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int growth_writers = 4;
constexpr std::size_t growth_batch_rows = 100;
constexpr std::uint64_t grown_regions = 1000;

/// Looks at a table's regions every few milliseconds.
class OvergrowthWatch {
 public:
  explicit OvergrowthWatch(const Regiondb& engine) : engine_(engine) {}

  /// The longest that one region stayed above four times the limit.
  double longest_seconds() {
    thread_.request_stop();
    thread_.join();
    return std::chrono::duration<double>(longest_).count();
  }

 private:
  void look() {
    const Clock::time_point now = Clock::now();
    for (const auto& [id, since] : overgrown_) longest_ = std::max(longest_, now - since);
    std::map<std::uint64_t, Clock::time_point> still;
    const std::uint64_t limit = engine_.design.max_region_bytes;
    for (const RegionInfo& region : engine_.table.regions().value()) {
      if (limit == 0 || region.row_bytes <= 4 * limit) continue;
      still[region.id] = overgrown_.try_emplace(region.id, now).first->second;
    }
    overgrown_ = std::move(still);
  }

  const Regiondb& engine_;
  std::map<std::uint64_t, Clock::time_point> overgrown_;
  Clock::duration longest_{};
  std::jthread thread_{[this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(20ms)) look();
  }};
};

double grow(const Setup& setup, std::uint64_t max_region_bytes, Counters& counters) {
  Regiondb engine(setup, {.max_region_bytes = max_region_bytes});
  OvergrowthWatch watch(engine);
  const double seconds = seconds_of([&] {
    counters["longest_ms"] =
        1000 * write_rows(engine, growth_batch_rows, growth_writers).quantile(1);
  });
  counters["stalled_ms"] =
      std::chrono::duration<double, std::milli>(engine.store.statistics().stalled).count();
  counters["settle_seconds"] = seconds_of([&] { engine.store.wait_for_background_work().value(); });
  counters["overgrown_seconds"] = watch.longest_seconds();
  counters["regions"] = static_cast<double>(engine.table.regions().value().size());
  expect_rows(engine);
  return seconds;
}

double cut_into(const Setup& setup, std::uint64_t regions) {
  Regiondb engine(setup);
  engine.load();
  engine.settle();
  const double seconds = seconds_of([&] { engine.table.split_into(regions).value(); });
  expect(engine.table.regions().value().size() == regions, "the number of regions");
  expect_rows(engine);
  return seconds;
}

double build_over(const Setup& setup, std::uint64_t regions) {
  Regiondb engine(setup, {.regions = regions});
  engine.load();
  engine.table.drop_index("by_c0").value();
  engine.settle();
  const double seconds =
      seconds_of([&] { engine.table.create_index({.name = "by_c0", .key = {"c0"}}).value(); });
  expect_rows(engine);
  return seconds;
}

}  // namespace

void add_growth(Setup setup) {
  const std::uint64_t most_rows = setup.workload.rows;
  for (const std::uint64_t kilobytes : {16, 128}) {
    const std::uint64_t limit = kilobytes << 10;
    // No region stays above the limit, so there will be at least that many.
    setup.workload.rows = std::min(most_rows, grown_regions * limit / setup.workload.row_bytes);
    const std::string name = fmt::format("growth/regions of {} KB/", kilobytes);
    add_job(name + "automatic splits", setup.workload,
            [=](Counters& counters) { return grow(setup, limit, counters); });
    add_job(name + "no splits", setup.workload,
            [=](Counters& counters) { return grow(setup, 0, counters); });
  }
  setup.workload.rows = std::min<std::uint64_t>(most_rows, 40'000);
  for (const std::uint64_t regions : {2, 410, 4096}) {
    if (regions > setup.workload.rows) continue;
    add_job(fmt::format("growth/split into/{} regions", regions), setup.workload,
            [=](Counters& /*counters*/) { return cut_into(setup, regions); });
    add_job(fmt::format("growth/index build/{} regions", regions), setup.workload,
            [=](Counters& /*counters*/) { return build_over(setup, regions); });
  }
}

}  // namespace regiondb::bench

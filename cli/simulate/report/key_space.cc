// Boundaries are spaced evenly, in key order, and not by their distance in the key space: skewed
// keys would crowd most regions into a hairline. The picture has a limited number of lanes, which
// bounds the page's size. Regions that share a lane show the load of the hottest.

#include "cli/simulate/report/key_space.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/simulate/model.h"
#include "cli/simulate/report/units.h"

namespace regiondb::cli::simulate {
namespace {

constexpr std::size_t max_lanes = 180;

/// The lane that starts at each boundary that the run ever had.
using Lanes = std::map<Boundary, std::size_t>;

Lanes assign_lanes(const Record& record) {
  Lanes lanes;
  for (const Step& step : record.steps) {
    for (const RegionLoad& region : step.loads) lanes[region.start] = 0;
  }
  for (const RegionLoad& region : record.end_regions) lanes[region.start] = 0;
  std::size_t rank = 0;
  for (auto& [boundary, lane] : lanes) {
    lane = rank++ * std::min(lanes.size(), max_lanes) / lanes.size();
  }
  return lanes;
}

Axis key_axis(const Lanes& lanes, bool salted) {
  const auto lane_count = static_cast<double>(lanes.rbegin()->second + 1);
  Axis axis{.max = lane_count,
            .title = salted ? "Salt bucket, then key" : "Place in the key range"};
  const double spacing = lane_count / (salted ? 20 : 8);
  for (const auto& [boundary, lane] : lanes) {
    const auto value = static_cast<double>(lane);
    if (!axis.ticks.empty() && value - axis.ticks.back().value < spacing) continue;
    if (salted && boundary.id == 0) axis.ticks.push_back({value, std::to_string(boundary.bucket)});
    if (!salted && lane_count - value >= spacing / 2) {
      axis.ticks.push_back({value, percent_text(ratio(boundary.id, RowMaker::key_space))});
    }
  }
  if (!salted) axis.ticks.push_back({lane_count, "100%"});
  return axis;
}

/// A position in `heat_shares` for each lane.
std::vector<std::size_t> heat_by_lane(const Step& step, const Lanes& lanes) {
  std::vector<std::size_t> heats(lanes.rbegin()->second + 1);
  for (auto region = step.loads.begin(); region != step.loads.end(); ++region) {
    const std::size_t start = lanes.at(region->start);
    const std::size_t end =
        region + 1 == step.loads.end() ? heats.size() : lanes.at(region[1].start);
    const std::size_t heat =
        std::ranges::upper_bound(heat_shares, region->share) - heat_shares.begin() - 1;
    for (std::size_t lane = start; lane < std::max(end, start + 1); ++lane) {
      heats[lane] = std::max(heats[lane], heat);
    }
  }
  return heats;
}

void draw_heat(Chart& chart, const Record& record, const Lanes& lanes) {
  std::array<std::string, heat_shares.size()> boxes;
  double start_seconds = 0;
  for (const Step& step : record.steps) {
    const std::vector<std::size_t> heats = heat_by_lane(step, lanes);
    for (std::size_t first = 0, end = 0; first < heats.size(); first = end) {
      while (end < heats.size() && heats[end] == heats[first]) ++end;
      boxes[heats[first]] += chart.box({start_seconds, static_cast<double>(first)},
                                       {step.end_seconds, static_cast<double>(end)});
    }
    start_seconds = step.end_seconds;
  }
  for (std::size_t heat = 0; heat < boxes.size(); ++heat) {
    chart.path(fmt::format("area heat{}", heat), boxes[heat]);
  }
}

void draw_boundaries(Chart& chart, const Record& record, const Lanes& lanes) {
  std::string lines;
  std::string splits;
  std::string merges;
  /// The boundaries now there: the lane of each, and the time when it came.
  std::map<std::size_t, double> open;
  const auto pixel = [&](double seconds, std::size_t lane) {
    return fmt::format("M{:.1f} {:.1f}", chart.x(seconds), chart.y(static_cast<double>(lane)));
  };
  const auto draw_line = [&](std::size_t lane, double end_seconds) {
    lines += fmt::format("{}H{:.1f}", pixel(open[lane], lane), chart.x(end_seconds));
  };
  double seconds = 0;
  const auto change_to = [&](const std::vector<RegionLoad>& regions) {
    std::set<std::size_t> present;
    for (const RegionLoad& region : regions) {
      const std::size_t lane = lanes.at(region.start);
      if (lane == 0) continue;
      present.insert(lane);
      const bool is_new = open.emplace(lane, seconds).second;
      if (is_new && region.start.id != 0) splits += pixel(seconds, lane) + "h0";
    }
    std::erase_if(open, [&](const auto& boundary) {
      if (present.contains(boundary.first)) return false;
      draw_line(boundary.first, seconds);
      merges += pixel(seconds, boundary.first) + "h0";
      return true;
    });
  };
  for (const Step& step : record.steps) {
    change_to(step.loads);
    seconds = step.end_seconds;
  }
  change_to(record.end_regions);
  for (const auto& boundary : open) draw_line(boundary.first, seconds);
  chart.path("boundary", lines);
  chart.path("dot split", splits);
  chart.path("dot merge", merges);
}

}  // namespace

Chart key_space_chart(const Record& record, Chart::Frame frame, const Axis& time) {
  const Lanes lanes = assign_lanes(record);
  Chart chart(frame, time, key_axis(lanes, record.settings.salt_buckets > 0));
  draw_heat(chart, record, lanes);
  draw_boundaries(chart, record, lanes);
  return chart;
}

}  // namespace regiondb::cli::simulate

#include "cli/simulate/report/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/simulate/report/chart.h"
#include "cli/simulate/report/figures.h"
#include "cli/simulate/report/html.h"
#include "cli/simulate/report/key_space.h"
#include "cli/simulate/report/summary.h"
#include "cli/simulate/report/units.h"

namespace regiondb::cli::simulate {
namespace {

constexpr Chart::Frame whole_frame{1040, 420};
constexpr Chart::Frame half_frame{500, 230};

Axis time_axis(const Record& record) {
  return Axis::linear(record.seconds(),
                      [](double seconds) { return fmt::format("{:g} s", seconds); });
}

/// A point in the middle of each step in which `kind` of operation was done.
std::vector<Point> series(const Record& record, Histogram Tally::* kind,
                          const std::function<double(const Tally&)>& measure) {
  std::vector<Point> points;
  double start_seconds = 0;
  for (const Step& step : record.steps) {
    const double middle = (std::exchange(start_seconds, step.end_seconds) + step.end_seconds) / 2;
    if ((step.tally.*kind).count() > 0) points.push_back({middle, measure(step.tally)});
  }
  return points;
}

std::string key_space_picture(const Record& record) {
  std::vector<std::pair<std::string, std::string>> entries{
      {"dot split", "split"},
      {"dot merge", "merge"},
      {"", "Each band is a region, shaded by its share of the writes:"}};
  for (std::size_t heat = 0; heat < heat_shares.size(); ++heat) {
    entries.emplace_back(fmt::format("heat{}", heat), heat == 0
                                                          ? "under " + percent_text(heat_shares[1])
                                                          : percent_text(heat_shares[heat]) + "+");
  }
  return key_space_chart(record, whole_frame, time_axis(record))
             .svg("key-space", "Regions over time, as bands shaded by their share of the writes") +
         legend(entries);
}

/// Two rows of marks along the chart's foot, at `foot`: one for each step with a split or a merge.
void mark_rewrites(Chart& chart, const Record& record, double foot) {
  std::string splits;
  std::string merges;
  double start_seconds = 0;
  for (const Step& step : record.steps) {
    const double x =
        chart.x((std::exchange(start_seconds, step.end_seconds) + step.end_seconds) / 2);
    const auto mark = [&](double rise) {
      return fmt::format("M{:.1f} {:.1f}v-7", x, chart.y(foot) - rise);
    };
    if (step.rewrites.splits.count() > 0) splits += mark(1);
    if (step.rewrites.merges.count() > 0) merges += mark(9);
  }
  chart.path("mark split", splits);
  chart.path("mark merge", merges);
}

std::string latency_pictures(const Record& record) {
  // Both have one scale, which leaves room below the lines for the marks.
  Histogram all = record.tally.writes;
  all += record.tally.lookups;
  Axis scale = Axis::durations(all.percentile(0.05) / 2, all.percentile(1));
  const auto picture = [&](std::string_view id, std::string_view title, Histogram Tally::* kind) {
    scale.title = title;
    Chart chart(half_frame, time_axis(record), scale);
    mark_rewrites(chart, record, scale.min);
    const auto draw = [&](std::string_view style, double part) {
      chart.line(style, series(record, kind, [&](const Tally& tally) {
                   return std::max(scale.min, (tally.*kind).percentile(part));
                 }));
    };
    draw("line faint", 1);
    draw("line accent", 0.99);
    draw("line main", 0.5);
    return chart.svg(id, fmt::format("{}: latency over time, with splits and merges", title));
  };
  std::string html = "<div class=\"pair\">\n" + picture("write-latency", "Writes", &Tally::writes);
  html += picture("lookup-latency", "Lookups", &Tally::lookups) + "</div>\n";
  return html + legend({{"line main", "median"},
                        {"line accent", "99th percentile"},
                        {"line faint", "slowest"},
                        {"mark split", "split"},
                        {"mark merge", "merge"}});
}

std::string bytes_picture(const Statistics& statistics) {
  const std::vector<Cause> causes = causes_of_bytes(statistics);
  const double most =
      static_cast<double>(std::ranges::max(causes, {}, &Cause::total).total()) + 1024;
  const double unit = std::pow(1024, std::floor(std::log2(most) / 10));
  const auto bars = static_cast<double>(causes.size());
  // The longest bar leaves room for its figure.
  Chart chart({half_frame.width, half_frame.height, 124}, Axis::linear(most * 1.2, size_text, unit),
              {.max = bars});
  double middle = bars - 0.5;
  for (const Cause& cause : causes) {
    double end = 0;
    const auto draw = [&](std::string_view style, std::uint64_t bytes) {
      const double start = std::exchange(end, end + static_cast<double>(bytes));
      if (bytes > 0) chart.path(style, chart.box({start, middle - 0.3}, {end, middle + 0.3}));
    };
    draw("area main", cause.rows);
    draw("area accent", cause.entries);
    draw("area faint", cause.other);
    chart.text("end", {chart.x(0) - 8, chart.y(middle) + 4}, cause.label);
    chart.text("title", {chart.x(end) + 6, chart.y(middle) + 4}, size_text(end));
    middle -= 1;
  }
  return chart.svg("bytes", "Bytes written to files, by cause") +
         legend({{"main", "rows"}, {"accent", "index entries"}, {"faint", "other"}});
}

std::string seeks_picture(const Record& record) {
  // At least 4, so that the ticks are whole numbers.
  Axis scale =
      Axis::linear(std::max(4.0, static_cast<double>(record.peak_regions()) * 1.1), rounded);
  scale.title = "Regions";
  Chart chart(half_frame, time_axis(record), scale);
  std::vector<Point> regions;
  regions.reserve(record.steps.size());
  for (const Step& step : record.steps) {
    regions.push_back({step.end_seconds, static_cast<double>(step.regions)});
  }
  chart.line("line main", regions);
  chart.line("line accent", series(record, &Tally::lookups, &Tally::sought_per_lookup));
  return chart.svg("seeks", "Regions in the table, and regions sought by a lookup, over time") +
         legend({{"line main", "in the table"}, {"line accent", "sought by a lookup, on average"}});
}

std::string tiles(const Record& record) {
  const auto tile = [](std::string_view name, const std::string& figure) {
    return fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", name, figure);
  };
  return tile("Hottest region's writes", percent_text(record.write_shares().hottest)) +
         tile("Most regions", with_commas(record.peak_regions())) +
         tile("Splits", with_commas(record.rewrites.splits.count())) +
         tile("Merges", with_commas(record.rewrites.merges.count())) +
         tile("Write amplification", rounded(record.statistics.write_amplification()) + "×") +
         tile("Sought by a lookup", rounded(record.tally.sought_per_lookup()));
}

}  // namespace

std::string page(const Record& record) {
  const Findings found = findings(record);
  const std::string sections =
      section("wide", "The key space over time", found.load,
              key_space_picture(record) + note(found.regions)) +
      section("wide", "Latency", found.latency, latency_pictures(record)) +
      section("half", "Bytes written, by cause", found.bytes, bytes_picture(record.statistics)) +
      section("half", "Regions sought by a lookup", found.lookups, seeks_picture(record));
  const std::string body = fmt::format(R"(<dl>
{}</dl>
<main>
{}</main>
<footer>
<p>{}</p>
<p>This command repeats the workload. The seed fixes the operations, but not the threads' timing.</p>
<code>{}</code>
</footer>
)",
                                       tiles(record), sections, html_escaped(found.checks),
                                       html_escaped(command_line(record.settings)));
  return document(found.headline, "<p>" + html_escaped(found.workload) + "</p>\n", body);
}

}  // namespace regiondb::cli::simulate

// Bars are boxes of HTML, and not SVG, so that the user's names wrap like any text.

#include "cli/simulate/trace/report/study_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "cli/simulate/report/chart.h"
#include "cli/simulate/report/figures.h"
#include "cli/simulate/report/html.h"
#include "cli/simulate/report/units.h"
#include "cli/simulate/trace/report/study_findings.h"

namespace regiondb::cli::simulate {
namespace {

constexpr std::array<std::string_view, 5> part_styles = {"main", "split", "faint", "accent",
                                                         "merge"};

struct Bar {
  std::string label;
  /// They lie end to end, in `part_styles`.
  std::vector<double> parts;
  std::string figure;
};

std::string bars_html(const std::vector<Bar>& bars) {
  double longest = 0;
  for (const Bar& bar : bars)
    longest = std::max(longest, std::reduce(bar.parts.begin(), bar.parts.end()));
  std::string html = "<div class=\"bars\">\n";
  for (const auto& [label, parts, figure] : bars) {
    html += fmt::format("<span>{}</span><span class=\"bar\">", html_escaped(label));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      html += fmt::format(R"(<i class="{}" style="width:{:.1f}%"></i>)", part_styles.at(i),
                          100 * ratio(parts[i], longest));
    }
    html += fmt::format("</span><b>{}</b>\n", html_escaped(figure));
  }
  return html + "</div>\n";
}

std::string run_bars(const StudyOutcome& outcome,
                     const std::function<Bar(const RunFigures&)>& bar_of) {
  std::vector<Bar> bars;
  for (const RunFigures& run : outcome.runs)
    bars.emplace_back(bar_of(run)).label = label_of(outcome, run);
  return bars_html(bars);
}

std::string measure_bars(const StudyOutcome& outcome, std::string_view title,
                         const std::function<double(const RunFigures&)>& measure,
                         const std::function<std::string(double)>& spell) {
  const auto bar_of = [&](const RunFigures& run) {
    return Bar{"", {measure(run)}, spell(measure(run))};
  };
  return fmt::format("<div><h4>{}</h4>\n{}</div>\n", title, run_bars(outcome, bar_of));
}

std::string causes_picture(const StudyOutcome& outcome) {
  std::vector<std::pair<std::string, std::string>> entries;
  for (const Cause& cause : causes_of_bytes({}))
    entries.emplace_back(part_styles.at(entries.size()), cause.label);
  const auto bar_of = [](const RunFigures& run) {
    Bar bar{"", {}, size_text(static_cast<double>(run.statistics.disk_bytes()))};
    for (const Cause& cause : causes_of_bytes(run.statistics))
      bar.parts.push_back(static_cast<double>(cause.total()));
    return bar;
  };
  return run_bars(outcome, bar_of) + legend(entries);
}

std::string regions_picture(const StudyOutcome& outcome) {
  const auto rewrites = [](const RunFigures& run) {
    return Bar{
        "",
        {static_cast<double>(run.split_bytes), static_cast<double>(run.merge_bytes)},
        fmt::format("{} and {}: {}", run.rewrites.splits.count(), run.rewrites.merges.count(),
                    size_text(static_cast<double>(run.split_bytes + run.merge_bytes)))};
  };
  return "<div class=\"panels\">\n" +
         measure_bars(
             outcome, "Hottest region's writes",
             [](const RunFigures& run) { return run.shares.hottest; }, percent_text) +
         measure_bars(
             outcome, "Regions at the end", [](const RunFigures& run) { return run.end_regions; },
             rounded) +
         "<div><h4>Splits and merges, by their bytes</h4>\n" + run_bars(outcome, rewrites) +
         "</div></div>\n";
}

std::string item_html(std::string_view title, std::string_view remark, std::string_view panels) {
  return fmt::format(
      "<article><h3>{}</h3>\n<p>{}</p>\n<div class=\"panels\">\n{}</div></article>\n",
      html_escaped(title), html_escaped(remark), panels);
}

std::string shapes_picture(const StudyOutcome& outcome) {
  constexpr std::size_t most_shown = 30;
  std::vector<std::size_t> shapes = costliest_shapes(outcome);
  shapes.resize(std::min(shapes.size(), most_shown));
  std::string html;
  for (const std::size_t shape : shapes) {
    const auto mean = [&](std::string_view title, std::uint64_t ScanCounters::* count) {
      const auto measure = [&](const RunFigures& run) {
        return ratio(run.shapes[shape].counters.*count, run.shapes[shape].count());
      };
      const bool is_idle = std::ranges::all_of(
          outcome.runs, [&](const RunFigures& run) { return measure(run) == 0; });
      return is_idle ? "" : measure_bars(outcome, title, measure, rounded);
    };
    const auto latency = [&](std::string_view title, double part) {
      return measure_bars(
          outcome, title,
          [&](const RunFigures& run) { return run.shapes[shape].durations.percentile(part); },
          duration_text);
    };
    std::uint64_t count = 0;
    for (const RunFigures& run : outcome.runs) count = std::max(count, run.shapes[shape].count());
    html += item_html(outcome.shapes[shape], amount(count, "statement"),
                      latency("Median", 0.5) + latency("99th percentile", 0.99) +
                          mean("Regions sought by each", &ScanCounters::regions_sought) +
                          mean("Entries read by each", &ScanCounters::entries_read) +
                          mean("Rows read by each", &ScanCounters::rows_read));
  }
  if (shapes.size() < outcome.shapes.size())
    html += note(fmt::format("These {} shapes took the most time; the JSON has all {}.",
                             shapes.size(), outcome.shapes.size()));
  return html;
}

std::string indexes_picture(const StudyOutcome& outcome) {
  std::map<IndexName, std::set<std::string>> users;
  for (const RunFigures& run : outcome.runs) {
    for (const IndexFigures& index : run.indexes) users[index.name];
    for (std::size_t shape = 0; shape < run.shapes.size(); ++shape) {
      for (const auto& [name, uses] : run.shapes[shape].index_uses)
        users[name].insert(outcome.shapes[shape]);
    }
  }
  std::string html;
  for (const auto& named : users) {
    const auto panel = [&](std::string_view title, auto figure,
                           const std::function<std::string(double)>& spell) {
      const auto measure = [&](const RunFigures& run) {
        const auto index = std::ranges::find(run.indexes, named.first, &IndexFigures::name);
        return index == run.indexes.end() ? 0 : figure(*index);
      };
      return measure_bars(outcome, title, measure, spell);
    };
    html += item_html(
        named.first.second + " on " + named.first.first,
        named.second.empty() ? "No statement read it."
                             : fmt::format("Read by: {}", fmt::join(named.second, "; ")),
        panel(
            "Entries written", [](const IndexFigures& x) { return x.cost.entries_written; },
            rounded) +
            panel(
                "Their bytes, and those of rewrites",
                [](const IndexFigures& x) { return x.cost.bytes_written; }, size_text) +
            panel(
                "Bytes stored", [](const IndexFigures& x) { return x.cost.stored_bytes; },
                size_text) +
            panel(
                "Statements that read it", [](const IndexFigures& x) { return x.uses; }, rounded));
  }
  return html;
}

}  // namespace

std::string page(const StudyOutcome& outcome) {
  const StudyFindings found = findings(outcome);
  std::string lead = "<ul>\n";
  for (const std::string& sentence : {found.failures, found.bytes, found.load, found.reads,
                                      found.latency, found.indexes, found.scans, found.checks}) {
    if (!sentence.empty()) lead += "<li>" + html_escaped(sentence) + "</li>\n";
  }
  const std::string sections =
      section("wide", "Bytes written, by cause",
              "From the trace's start until compaction had settled.", causes_picture(outcome)) +
      section("wide", "Regions", "Of all tables together.", regions_picture(outcome)) +
      section("wide", "Statements", "By shape, the costliest first.", shapes_picture(outcome)) +
      section("wide", "Indexes", "What each cost during the trace, and what used it.",
              indexes_picture(outcome));
  return document(found.headline, lead + "</ul>\n", "<main>\n" + sections + "</main>\n");
}

}  // namespace regiondb::cli::simulate

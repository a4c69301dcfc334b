#include "cli/simulate/trace/report/study_findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "cli/output/text.h"
#include "cli/simulate/report/summary.h"
#include "cli/simulate/report/units.h"

namespace regiondb::cli::simulate {
namespace {

using Measure = std::function<double(const RunFigures&)>;
using Spell = std::function<std::string(double)>;

/// Counts that are closer than this are called the same, and timings closer than the second.
constexpr double least_count_ratio = 1.1;
constexpr double least_timing_ratio = 1.3;

struct Spread {
  Spread(const StudyOutcome& outcome, const Measure& measure)
      : least(&*std::ranges::min_element(outcome.runs, {}, measure)),
        most(&*std::ranges::max_element(outcome.runs, {}, measure)),
        low(measure(*least)),
        high(measure(*most)) {}

  const RunFigures* least;
  const RunFigures* most;
  double low;
  double high;
};

/// Such as "between 2.2 MB (global) and 4.1 MB (local)", or "about 4.1 MB in every run".
std::string compared(const StudyOutcome& outcome, const Measure& measure, const Spell& spell,
                     double least_ratio = least_count_ratio) {
  const Spread spread(outcome, measure);
  if (outcome.runs.size() == 1) return spell(spread.high);
  if (spread.high == spread.low) return spell(spread.high) + " in every run";
  if (spread.high <= least_ratio * spread.low)
    return fmt::format("about {} in every run", spell(spread.high));
  return fmt::format("between {} ({}) and {} ({})", spell(spread.low),
                     label_of(outcome, *spread.least), spell(spread.high),
                     label_of(outcome, *spread.most));
}

std::string some_of(std::vector<std::string> items) {
  constexpr std::size_t most_named = 5;
  const std::size_t others = items.size() - std::min(items.size(), most_named);
  items.resize(items.size() - others);
  return fmt::format("{}{}", fmt::join(items, "; "),
                     others > 0 ? fmt::format("; and {} more", others) : "");
}

/// Names the runs of which `holds` is true, unless that is all of them. Empty if there are none.
std::optional<std::string> in_which_runs(const StudyOutcome& outcome,
                                         const std::function<bool(const RunFigures&)>& holds) {
  std::vector<std::string> labels;
  for (const RunFigures& run : outcome.runs) {
    if (holds(run)) labels.push_back(label_of(outcome, run));
  }
  if (labels.empty()) return std::nullopt;
  return labels.size() == outcome.runs.size() ? "" : fmt::format(" ({})", fmt::join(labels, ", "));
}

std::string bytes_sentence(const StudyOutcome& outcome) {
  return fmt::format(
      "Writes to files came to {}. Splits and merges wrote {}.",
      compared(
          outcome, [](const RunFigures& run) { return run.statistics.disk_bytes(); }, size_text),
      compared(
          outcome, [](const RunFigures& run) { return run.split_bytes + run.merge_bytes; },
          size_text));
}

std::string load_sentence(const StudyOutcome& outcome) {
  if (outcome.runs.front().statistics.rows_written == 0) return "The trace wrote no row.";
  return fmt::format(
      "The hottest region's share of the writes was {}. The regions numbered {}.",
      compared(
          outcome, [](const RunFigures& run) { return run.shares.hottest; }, percent_text),
      compared(outcome, [](const RunFigures& run) { return run.end_regions; }, rounded));
}

/// Tells of the shape whose reads differ most between the runs, in the work of all its statements.
std::string reads_sentence(const StudyOutcome& outcome) {
  std::string sentence = outcome.runs.size() > 1
                             ? "No shape of statement read much more in one run than in another."
                             : "";
  double widest = 0;
  for (std::size_t shape = 0; shape < outcome.shapes.size(); ++shape) {
    const auto mean = [shape](auto of_counters) {
      return Measure([=](const RunFigures& run) {
        return ratio(of_counters(run.shapes[shape].counters), run.shapes[shape].count());
      });
    };
    const Measure regions = mean([](const ScanCounters& read) { return read.regions_sought; });
    const Measure keys =
        mean([](const ScanCounters& read) { return read.entries_read + read.rows_read; });
    // The planner takes a seek to cost as much as eight rows.
    const Spread work(outcome, [&](const RunFigures& run) { return 8 * regions(run) + keys(run); });
    const double gap =
        (work.high - work.low) * static_cast<double>(work.most->shapes[shape].count());
    if (work.high <= least_count_ratio * work.low || gap <= widest) continue;
    widest = gap;
    sentence = fmt::format(
        "Reads differed most in {}: the regions that each sought numbered {}, and the entries and "
        "rows that it read {}.",
        outcome.shapes[shape], compared(outcome, regions, rounded),
        compared(outcome, keys, rounded));
  }
  return sentence;
}

std::string latency_sentence(const StudyOutcome& outcome) {
  const auto within = [&](double part) {
    return compared(
        outcome, [=](const RunFigures& run) { return run.durations.percentile(part); },
        duration_text, least_timing_ratio);
  };
  return fmt::format("The median statement took {}, and the 99th percentile was {}.", within(0.5),
                     within(0.99));
}

std::string indexes_sentence(const StudyOutcome& outcome) {
  std::map<IndexName, const IndexFigures*> idle;
  std::set<IndexName> used;
  for (const RunFigures& run : outcome.runs) {
    for (const IndexFigures& index : run.indexes) {
      index.uses > 0 ? void(used.insert(index.name)) : void(idle.emplace(index.name, &index));
    }
  }
  std::vector<std::string> items;
  for (const auto& [name, index] : idle) {
    if (used.contains(name)) continue;
    items.push_back(fmt::format("{} on {}, which wrote {}{}", name.second, name.first,
                                size_text(static_cast<double>(index->cost.bytes_written)),
                                index->unique ? " but keeps its values unique" : ""));
  }
  if (!items.empty()) return fmt::format("No statement read {}.", some_of(items));
  return used.empty() ? "" : "Each index was read by some statement.";
}

std::string scans_sentence(const StudyOutcome& outcome) {
  std::vector<std::string> items;
  for (const std::size_t shape : costliest_shapes(outcome)) {
    const auto where = in_which_runs(
        outcome, [&](const RunFigures& run) { return run.shapes[shape].whole_scans > 0; });
    if (where) items.push_back(outcome.shapes[shape] + *where);
  }
  return items.empty() ? "No statement scanned a whole table."
                       : fmt::format("These scanned a whole table: {}.", some_of(items));
}

std::string failures_sentence(const StudyOutcome& outcome) {
  const RunFigures& worst = *std::ranges::max_element(outcome.runs, {}, &RunFigures::failure_count);
  if (worst.failure_count == 0) return "";
  const auto as_many = [&](const RunFigures& run) {
    return run.failure_count == worst.failure_count;
  };
  std::vector<std::string> items;
  items.reserve(worst.failures.size());
  for (const auto& [line, message] : worst.failures)
    items.push_back(line == 0 ? message : fmt::format("line {}: {}", line, message));
  items.resize(std::min<std::size_t>(items.size(), 5));
  return fmt::format("{} failed{}{}: {}.", amount(worst.failure_count, "statement"),
                     in_which_runs(outcome, as_many).value_or(""),
                     items.size() < worst.failure_count ? ", first" : "", fmt::join(items, "; "));
}

std::string checks_sentence(const StudyOutcome& outcome) {
  const Agreement& answers = outcome.agreement;
  if (outcome.runs.size() == 1) return "Verify found no fault.";
  std::string text =
      fmt::format("All runs gave the same answer to {}.", amount(answers.same, "statement"));
  if (answers.different > 0) {
    text += fmt::format(
        " They gave DIFFERENT answers to {}, first at line {}; that is a fault in regiondb.",
        with_commas(answers.different), answers.first_different_line);
  }
  if (answers.excused > 0)
    text += fmt::format(" They differed in {} where SQL promises no one answer.",
                        with_commas(answers.excused));
  if (answers.parted_at_line > 0)
    text +=
        fmt::format(" From line {} on, their tables may rightly differ.", answers.parted_at_line);
  return text + " Verify found no fault.";
}

}  // namespace

std::string label_of(const StudyOutcome& outcome, const RunFigures& run) {
  if (outcome.varied == "salt-buckets")
    return run.value == "0" ? "no salt" : run.value + " buckets";
  if (outcome.varied == "without-index")
    return run.value == "-" ? "all indexes" : "without " + run.value;
  if (outcome.varied == "region-bytes")
    return run.value == "0" ? "no splits" : "regions of " + run.value;
  return outcome.varied.empty() ? "as set up" : run.value;
}

std::vector<std::size_t> costliest_shapes(const StudyOutcome& outcome) {
  std::vector<double> seconds(outcome.shapes.size());
  for (const RunFigures& run : outcome.runs) {
    for (std::size_t shape = 0; shape < seconds.size(); ++shape)
      seconds[shape] += run.shapes[shape].seconds;
  }
  std::vector<std::size_t> shapes(seconds.size());
  std::iota(shapes.begin(), shapes.end(), 0);
  std::ranges::stable_sort(shapes, std::greater(),
                           [&](std::size_t shape) { return seconds[shape]; });
  return shapes;
}

StudyFindings findings(const StudyOutcome& outcome) {
  const std::string layouts =
      outcome.varied.empty()
          ? ""
          : fmt::format(" on {}, by {}", amount(outcome.runs.size(), "layout"), outcome.varied);
  return {.headline = amount(outcome.statements, "statement") + layouts,
          .bytes = bytes_sentence(outcome),
          .load = load_sentence(outcome),
          .reads = reads_sentence(outcome),
          .latency = latency_sentence(outcome),
          .indexes = indexes_sentence(outcome),
          .scans = scans_sentence(outcome),
          .failures = failures_sentence(outcome),
          .checks = checks_sentence(outcome)};
}

std::string summary(const StudyOutcome& outcome) {
  constexpr std::size_t most_shapes_shown = 10;
  const StudyFindings found = findings(outcome);
  std::string text;
  const auto add = [&](std::string_view label, const std::string& sentence) {
    if (!sentence.empty()) text += labelled_lines(label, printable(sentence));
  };
  add("Trace", found.headline + '.');
  add("Failures", found.failures);
  add("Bytes", found.bytes);
  add("Load", found.load);
  add("Reads", found.reads);
  add("Speed", found.latency);
  add("Indexes", found.indexes);
  add("Scans", found.scans);
  add("Checks", found.checks);

  std::vector<std::size_t> shapes = costliest_shapes(outcome);
  shapes.resize(std::min(shapes.size(), most_shapes_shown));
  for (const std::size_t shape : shapes) {
    text += '\n' + printable(outcome.shapes[shape]) + '\n';
    for (const RunFigures& run : outcome.runs) {
      const ShapeFigures& figures = run.shapes[shape];
      const auto each = [&](std::uint64_t total) { return rounded(ratio(total, figures.count())); };
      text += fmt::format("  {}: {} x {}; regions {}, entries {}, rows {}\n",
                          printable(label_of(outcome, run)), with_commas(figures.count()),
                          duration_text(figures.durations.percentile(0.5)),
                          each(figures.counters.regions_sought),
                          each(figures.counters.entries_read), each(figures.counters.rows_read));
    }
  }
  for (const RunFigures& run : outcome.runs) {
    if (!run.indexes.empty())
      text += fmt::format("\nIndexes, {}\n", printable(label_of(outcome, run)));
    for (const auto& [name, kind, unique, cost, uses] : run.indexes) {
      text += printable(fmt::format("  {} on {}: wrote {} ({}), stores {}, read by {}", name.second,
                                    name.first, amount(cost.entries_written, "entry", "entries"),
                                    size_text(static_cast<double>(cost.bytes_written)),
                                    size_text(static_cast<double>(cost.stored_bytes)),
                                    amount(uses, "statement"))) +
              '\n';
    }
  }
  return text;
}

}  // namespace regiondb::cli::simulate

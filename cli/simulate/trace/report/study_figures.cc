#include "cli/simulate/trace/report/study_figures.h"

#include <fmt/format.h>

#include "cli/output/json.h"
#include "cli/simulate/report/figures.h"

namespace regiondb::cli::simulate {
namespace {

/// What `to_json` makes of each item, but for empty strings.
template <typename Items, typename ToJson>
std::string json_list(const Items& items, const ToJson& to_json) {
  std::string json;
  for (const auto& item : items) {
    const std::string one = to_json(item);
    json += (json.empty() || one.empty() ? "" : ",") + one;
  }
  return '[' + json + ']';
}

std::string run_json(const StudyOutcome& outcome, const RunFigures& run) {
  const auto text_of = [&](const ShapeFigures& shape) {
    return json_string(outcome.shapes[&shape - run.shapes.data()]);
  };
  const auto shape_json = [&](const ShapeFigures& shape) {
    const ScanCounters& read = shape.counters;
    return fmt::format(
        R"({{"shape":{},"count":{},"failures":{},"latency":{},"regions_sought":{},"regions_skipped":{},)"
        R"("entries_read":{},"rows_read":{},"whole_scans":{}}})",
        text_of(shape), shape.count(), shape.failures, percentiles_as_json(shape.durations),
        read.regions_sought, read.regions_skipped, read.entries_read, read.rows_read,
        shape.whole_scans);
  };
  const auto index_json = [&](const IndexFigures& index) {
    const auto user = [&](const ShapeFigures& shape) {
      return shape.index_uses.contains(index.name) ? text_of(shape) : "";
    };
    return fmt::format(
        R"({{"table":{},"name":{},"kind":"{}","unique":{},"entries_written":{},"bytes_written":{},)"
        R"("stored_bytes":{},"statements":{},"used_by":{}}})",
        json_string(index.name.first), json_string(index.name.second), name_of(index.kind),
        index.unique, index.cost.entries_written, index.cost.bytes_written, index.cost.stored_bytes,
        index.uses, json_list(run.shapes, user));
  };
  const auto failure_json = [](const Failure& failure) {
    return fmt::format(R"({{"line":{},"message":{}}})", failure.line, json_string(failure.message));
  };

  std::string json;
  const auto add = [&](std::string_view name, const std::string& value) {
    json += fmt::format(R"({}"{}":{})", json.empty() ? "{" : ",", name, value);
  };
  add("value", outcome.varied.empty() ? "null" : json_string(run.value));
  add("failed", std::to_string(run.failure_count));
  add("failures", json_list(run.failures, failure_json));
  add("latency", percentiles_as_json(run.durations));
  add("regions", fmt::format(R"({{"peak":{},"end":{}}})", run.peak_regions, run.end_regions));
  add("splits", percentiles_as_json(run.rewrites.splits));
  add("merges", percentiles_as_json(run.rewrites.merges));
  add("split_bytes", std::to_string(run.split_bytes));
  add("merge_bytes", std::to_string(run.merge_bytes));
  add("write_share",
      fmt::format(R"({{"hottest":{:.4f},"even":{:.4f}}})", run.shares.hottest, run.shares.even));
  add("bytes_written", bytes_as_json(run.statistics));
  add("write_amplification", fmt::format("{:.3f}", run.statistics.write_amplification()));
  add("shapes", json_list(run.shapes, shape_json));
  add("indexes", json_list(run.indexes, index_json));
  add("unused_indexes", json_list(run.indexes, [](const IndexFigures& index) {
        return index.uses == 0 ? json_string(index.name.second) : "";
      }));
  add("whole_scans", json_list(run.shapes, [&](const ShapeFigures& shape) {
        return shape.whole_scans > 0 ? text_of(shape) : "";
      }));
  add("verified",
      fmt::format(R"({{"rows":{},"entries":{}}})", run.verified.rows, run.verified.entries));
  return json + '}';
}

}  // namespace

std::string figures_as_json(const StudyOutcome& outcome) {
  const Agreement& answers = outcome.agreement;
  const auto line = [](std::uint32_t number) {
    return number == 0 ? "null" : std::to_string(number);
  };
  return fmt::format(
      R"({{"statements":{},"vary":{},"answers":{{"same":{},"excused":{},"different":{},)"
      R"("first_different_line":{},"parted_at_line":{}}},"runs":{}}})"
      "\n",
      outcome.statements, outcome.varied.empty() ? "null" : json_string(outcome.varied),
      answers.same, answers.excused, answers.different, line(answers.first_different_line),
      line(answers.parted_at_line),
      json_list(outcome.runs, [&](const RunFigures& run) { return run_json(outcome, run); }));
}

}  // namespace regiondb::cli::simulate

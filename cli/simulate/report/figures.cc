#include "cli/simulate/report/figures.h"

#include <fmt/format.h>

#include "cli/output/json.h"

namespace regiondb::cli::simulate {
namespace {

std::string steps_as_json(const std::vector<Step>& steps) {
  std::string json = "[";
  for (const Step& step : steps) {
    json += fmt::format(
        R"({{"seconds":{:.4f},"rows":{},"regions":{},"splits":{},"merges":{},"writes":{},)"
        R"("lookups":{}}},)",
        step.end_seconds, step.rows, step.regions, step.rewrites.splits.count(),
        step.rewrites.merges.count(), percentiles_as_json(step.tally.writes),
        percentiles_as_json(step.tally.lookups));
  }
  json.back() = ']';
  return json;
}

}  // namespace

std::vector<Cause> causes_of_bytes(const Statistics& statistics) {
  const auto cause = [&](std::string_view name, std::string_view label, auto field) {
    return Cause{name, label, statistics.rows.*field, statistics.entries.*field,
                 statistics.other.*field};
  };
  return {cause("log", "Log", &DiskBytes::log),
          cause("flush", "Flushes", &DiskBytes::flush),
          cause("compaction", "Compactions", &DiskBytes::compaction),
          cause("rewrite", "Splits and merges", &DiskBytes::ingestion),
          {.name = "spill", .label = "Temporary files", .other = statistics.spilled_bytes}};
}

std::string percentiles_as_json(const Histogram& durations) {
  const auto microseconds = [&](double part) { return durations.percentile(part) * 1e6; };
  return fmt::format(R"({{"count":{},"p50_us":{:.1f},"p99_us":{:.1f},"max_us":{:.1f}}})",
                     durations.count(), microseconds(0.5), microseconds(0.99), microseconds(1));
}

std::string bytes_as_json(const Statistics& statistics) {
  std::string json = "{";
  for (const Cause& cause : causes_of_bytes(statistics)) {
    json += fmt::format(R"("{}":{{"rows":{},"entries":{},"other":{}}},)", cause.name, cause.rows,
                        cause.entries, cause.other);
  }
  json.back() = '}';
  return json;
}

std::string figures_as_json(const Record& record) {
  const Tally& tally = record.tally;
  const WriteShares shares = record.write_shares();
  std::string json = "{";
  const auto add = [&](std::string_view name, const std::string& value) {
    json += fmt::format(R"("{}":{},)", name, value);
  };
  add("command", json_string(command_line(record.settings)));
  add("digest", fmt::format(R"("{:016x}")", record.digest));
  add("operations",
      fmt::format(R"({{"inserts":{},"updates":{},"deletes":{},"lookups":{}}})", tally.actions[0],
                  tally.actions[1], tally.actions[2], tally.actions[3]));
  add("seconds", fmt::format("{:.4f}", record.seconds()));
  add("operations_per_second",
      fmt::format("{:.0f}", ratio(record.settings.operations, record.busy_seconds)));
  add("rows",
      fmt::format(R"({{"peak":{},"end":{}}})", record.peak_rows(), record.steps.back().rows));
  add("regions",
      fmt::format(R"({{"peak":{},"end":{}}})", record.peak_regions(), record.steps.back().regions));
  add("splits", percentiles_as_json(record.rewrites.splits));
  add("merges", percentiles_as_json(record.rewrites.merges));
  add("writes", percentiles_as_json(tally.writes));
  add("lookups", percentiles_as_json(tally.lookups));
  add("write_share", fmt::format(R"({{"hottest":{:.4f},"last":{:.4f},"even":{:.4f}}})",
                                 shares.hottest, shares.last, shares.even));
  add("regions_per_lookup", fmt::format(R"({{"sought":{:.3f},"skipped":{:.3f}}})",
                                        tally.sought_per_lookup(), tally.skipped_per_lookup()));
  add("bytes_written", bytes_as_json(record.statistics));
  add("write_amplification", fmt::format("{:.3f}", record.statistics.write_amplification()));
  add("verified",
      fmt::format(R"({{"rows":{},"entries":{}}})", record.verified.rows, record.verified.entries));
  add("steps", steps_as_json(record.steps));
  json.back() = '}';
  return json + "\n";
}

}  // namespace regiondb::cli::simulate

#include "cli/simulate/report/summary.h"

#include <fmt/format.h>

#include <sstream>

#include "cli/output/text.h"
#include "cli/simulate/report/units.h"

namespace regiondb::cli::simulate {
namespace {

std::string workload_finding(const Settings& settings) {
  const std::string index = fmt::format("{} index", name_of(settings.index_kind));
  return fmt::format(
      "{} on {} keys from {}; {} rows, {}, {}, {}.", amount(settings.operations, "operation"),
      name_of(settings.keys), amount(settings.threads, "thread"),
      size_text(static_cast<double>(settings.row_bytes)),
      settings.indexes == 0 ? "no index" : amount(settings.indexes, index, index + "es"),
      settings.region_bytes == 0
          ? "no splitting"
          : "regions up to " + size_text(static_cast<double>(settings.region_bytes)),
      settings.salt_buckets == 0 ? "no salt" : amount(settings.salt_buckets, "salt bucket"));
}

struct Verdict {
  std::string_view headline;
  std::string_view advice;
};

/// A region is hot if it takes a quarter of the writes, and far more than its even share.
Verdict judge_load(const Record& record) {
  const WriteShares shares = record.write_shares();
  const bool salted = record.settings.salt_buckets > 0;
  if (record.tally.writes.count() == 0) return {"Nothing was written", ""};
  if (record.peak_regions() == 1) {
    return {"The table stayed in one region", "A smaller --region-bytes would split it."};
  }
  if (shares.hottest < 0.25 || shares.hottest < 2.5 * shares.even) {
    if (shares.even > 0.35) return {"Too few regions to tell", "Try a smaller --region-bytes."};
    return {"No region runs hot",
            salted ? "The salt spreads the writes." : "Salt would gain little here."};
  }
  if (salted) return {"One region runs hot", "More salt buckets would spread the writes further."};
  if (shares.last > shares.hottest / 2) {
    return {"The last region runs hot",
            "New keys land at the end, so splitting cannot help: try --salt 8."};
  }
  return {"One region runs hot", "Try --salt 8, or a smaller --region-bytes."};
}

std::string load_finding(const Record& record, std::string_view advice) {
  if (record.tally.writes.count() == 0) return "There were no writes.";
  const WriteShares shares = record.write_shares();
  return fmt::format(
      "The hottest region of the moment took {} of the writes, and the last region {}; an even "
      "share was {}. {}",
      percent_text(shares.hottest), percent_text(shares.last), percent_text(shares.even), advice);
}

std::string regions_finding(const Record& record) {
  const auto rewrites = [](const Histogram& durations, const std::string& name) {
    std::string count = amount(durations.count(), name);
    if (durations.count() == 0) return count;
    return fmt::format("{} (median {})", count, duration_text(durations.percentile(0.5)));
  };
  return fmt::format("{} and {}. The table peaked at {} and {}, and ended with {} in {}.",
                     rewrites(record.rewrites.splits, "split"),
                     rewrites(record.rewrites.merges, "merge"), amount(record.peak_rows(), "row"),
                     amount(record.peak_regions(), "region"), with_commas(record.steps.back().rows),
                     with_commas(record.steps.back().regions));
}

std::string latency_finding(const Record& record) {
  std::string text = fmt::format("{} operations a second.",
                                 with_commas(static_cast<std::uint64_t>(
                                     ratio(record.settings.operations, record.busy_seconds))));
  const auto add = [&](std::string_view name, const Histogram& durations) {
    if (durations.count() == 0) return;
    text += fmt::format(" {}: median {}, 99% within {}, slowest {}.", name,
                        duration_text(durations.percentile(0.5)),
                        duration_text(durations.percentile(0.99)),
                        duration_text(durations.percentile(1)));
  };
  add("Writes", record.tally.writes);
  add("Lookups", record.tally.lookups);
  return text;
}

std::string bytes_finding(const Statistics& statistics) {
  if (statistics.row_bytes_written == 0) return "No row was written.";
  const std::uint64_t total = statistics.disk_bytes();
  return fmt::format(
      "{} went to files, {} times the rows' own bytes. Splits and merges wrote {} of that.",
      size_text(static_cast<double>(total)), rounded(statistics.write_amplification()),
      percent_text(ratio(statistics.entries.ingestion, total)));
}

std::string lookups_finding(const Record& record) {
  const Tally& tally = record.tally;
  if (tally.lookups.count() == 0) return "There were no lookups.";
  if (record.settings.indexes == 0) return "A lookup by primary key goes straight to its region.";
  if (record.settings.index_kind == IndexKind::global) {
    return "A lookup in a global index seeks once, however many regions there are.";
  }
  return fmt::format("On average a lookup sought {} of {} regions; filters ruled out the rest.",
                     rounded(tally.sought_per_lookup()),
                     rounded(tally.sought_per_lookup() + tally.skipped_per_lookup()));
}

}  // namespace

std::string labelled_lines(std::string_view label, const std::string& text) {
  constexpr std::size_t indent = 9;
  std::string lines;
  std::string line = fmt::format("{:<{}}", label, indent);
  std::istringstream words(text);
  for (std::string word; words >> word; line += " " + word) {
    if (display_width(line) + display_width(word) < 80) continue;
    lines += line + "\n";
    line.assign(indent, ' ');
  }
  return lines + line + "\n";
}

Findings findings(const Record& record) {
  const Verdict verdict = judge_load(record);
  return {.workload = workload_finding(record.settings),
          .headline = std::string(verdict.headline),
          .load = load_finding(record, verdict.advice),
          .regions = regions_finding(record),
          .latency = latency_finding(record),
          .bytes = bytes_finding(record.statistics),
          .lookups = lookups_finding(record),
          .checks = fmt::format("{} matched the model, and verify found no fault in {} and {}.",
                                amount(record.tally.lookups.count(), "lookup"),
                                amount(record.verified.rows, "row"),
                                amount(record.verified.entries, "entry", "entries"))};
}

std::string summary(const Record& record) {
  const Findings found = findings(record);
  return labelled_lines("Workload", found.workload) + labelled_lines("Regions", found.regions) +
         labelled_lines("Load", found.headline + ". " + found.load) +
         labelled_lines("Speed", found.latency) + labelled_lines("Bytes", found.bytes) +
         labelled_lines("Lookups", found.lookups) + labelled_lines("Checks", found.checks) +
         labelled_lines("Seed",
                        fmt::format("{}. It fixes the operations, but not the threads' timing.",
                                    record.settings.seed));
}

}  // namespace regiondb::cli::simulate

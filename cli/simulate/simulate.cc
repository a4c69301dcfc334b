#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "cli/command.h"
#include "cli/failure.h"
#include "cli/file.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/simulate/report/figures.h"
#include "cli/simulate/report/page.h"
#include "cli/simulate/report/summary.h"
#include "cli/simulate/run.h"
#include "cli/simulate/scratch.h"
#include "cli/simulate/trace/report/study_figures.h"
#include "cli/simulate/trace/report/study_findings.h"
#include "cli/simulate/trace/report/study_page.h"
#include "cli/simulate/trace/study.h"

namespace regiondb::cli::simulate {
namespace {

/// Throws unless the file could be written. It is left as it was, so that a run that fails or is
/// interrupted costs no earlier report.
void check_writable(const std::string& path) {
  const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path));
  if (!std::ofstream(path, std::ios::app)) fail_system("write", path);
  if (!existed) std::filesystem::remove(path);
}

Exit run_own_workload(const Arguments& arguments) {
  const Study study = read_study(arguments);
  const bool as_json = arguments.choice("format", {"table", "json"}) == "json";
  const StoreOptions options = store_options(arguments, {.sync = false});
  const std::optional<std::string> report = arguments.text("report");
  if (report) check_writable(*report);
  std::vector<std::string> inputs = {study.setup, study.trace};
  for (const auto& [table, file] : study.loads) inputs.push_back(file);
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (report && std::filesystem::equivalent(input, *report, missing))
      fail_usage("--report would overwrite {}", input);
    if (input != "-" && !std::filesystem::exists(input, missing)) File::open(input);
  }

  StudyOutcome outcome;
  in_scratch([&](const std::filesystem::path& folder, const JobOptions& job) {
    outcome = run_study(study, folder, options, job);
  });
  print(as_json ? figures_as_json(outcome) : summary(outcome));
  if (report) File::create(*report).write(page(outcome));
  if (outcome.agreement.different == 0) return Exit::done;
  tell_error(fmt::format("the layouts gave different answers, first at line {}",
                         outcome.agreement.first_different_line));
  return Exit::failed;
}

Exit run_command(const Arguments& arguments) {
  if (asks_for_study(arguments)) return run_own_workload(arguments);
  const Settings settings = read_settings(arguments);
  const bool as_json = arguments.choice("format", {"table", "json"}) == "json";
  // The table is a scale model, so its write buffers are small too, or nothing would be flushed.
  const StoreOptions options =
      store_options(arguments, {.sync = false, .write_buffer_bytes = std::uint64_t{32} << 20});
  const std::optional<std::string> report = arguments.text("report");
  if (report) check_writable(*report);

  Record record;
  try {
    in_scratch([&](const std::filesystem::path& folder, const JobOptions& job) {
      record = run_simulation(settings, folder, options, job);
    });
  } catch (const Exception& failure) {
    tell_error(failure.what());
    tell("This repeats the workload. The seed fixes the operations, but not the threads' timing:");
    tell("  " + command_line(settings));
    return Exit::failed;
  }

  print(as_json ? figures_as_json(record) : summary(record));
  if (report) File::create(*report).write(page(record));
  return Exit::done;
}

std::vector<Option> command_options() {
  std::vector<Option> options = settings_options();
  std::ranges::copy(study_options(), std::back_inserter(options));
  options.push_back({"report", "FILE.html", "also write a page with pictures of the run"});
  options.push_back({"format", "FORMAT", "table (default) for a summary, or json for the figures"});
  return options;
}

const Registration simulate_command({
    .name = "simulate",
    .summary =
        "Measure a built-in workload or your own on temporary stores, as regions split and merge",
    .options = command_options(),
    .example =
        "regiondb simulate --report run.html\n"
        "regiondb simulate --keys time-ordered --salt 8 --region-bytes 2MB --format json\n"
        "regiondb simulate --setup schema.sql --trace day.sql --vary index-kind=local,global",
    .run = run_command,
});

}  // namespace
}  // namespace regiondb::cli::simulate

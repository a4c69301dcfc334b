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

namespace regiondb::cli::simulate {
namespace {

/// Throws unless the file could be written. It is left as it was, so that a run that fails or is
/// interrupted costs no earlier report.
void check_writable(const std::string& path) {
  const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path));
  if (!std::ofstream(path, std::ios::app)) fail_system("write", path);
  if (!existed) std::filesystem::remove(path);
}

Exit run_command(const Arguments& arguments) {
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
  options.push_back({"report", "FILE.html", "also write a page with pictures of the run"});
  options.push_back({"format", "FORMAT", "table (default) for a summary, or json for the figures"});
  return options;
}

const Registration simulate_command({
    .name = "simulate",
    .summary = "Split and merge a temporary table under load, and check every answer",
    .options = command_options(),
    .example = "regiondb simulate --report run.html\n"
               "regiondb simulate --keys time-ordered --salt 8 --region-bytes 2MB --format json",
    .run = run_command,
});

}  // namespace
}  // namespace regiondb::cli::simulate

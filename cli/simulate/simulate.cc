#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "cli/command.h"
#include "cli/failure.h"
#include "cli/file.h"
#include "cli/held_signals.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/output/progress_bar.h"
#include "cli/simulate/report/figures.h"
#include "cli/simulate/report/page.h"
#include "cli/simulate/report/summary.h"
#include "cli/simulate/run.h"

namespace regiondb::cli::simulate {
namespace {

/// A new directory under TMPDIR, removed with all that it holds.
class ScratchDirectory {
 public:
  ScratchDirectory() : path_(temporary_folder() / "regiondb-simulate-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) fail_system("create", path_);
  }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory() {
    std::error_code error;
    std::filesystem::remove_all(path_, error);
    if (error) tell_error(fmt::format("cannot remove {}: {}", path_, error.message()));
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Throws unless the file could be written. It is left as it was, so that a run that fails or is
/// interrupted costs no earlier report.
void check_writable(const std::string& path) {
  const bool existed = std::filesystem::exists(std::filesystem::symlink_status(path));
  if (!std::ofstream(path, std::ios::app)) fail_system("write", path);
  if (!existed) std::filesystem::remove(path);
}

/// Less those that are ignored, as under `nohup`.
std::vector<int> ending_signals() {
  std::vector<int> signals{SIGINT, SIGTERM, SIGHUP};
  std::erase_if(signals, [](int signal) {
    struct sigaction action{};
    return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
  });
  return signals;
}

/// A signal stops the run, so that its store is removed before the program ends.
Record run_in_scratch(const Settings& settings, const StoreOptions& options) {
  const HeldSignals signals(ending_signals());
  const ScratchDirectory directory;
  std::atomic<int> caught = 0;
  std::stop_source stop;
  const std::jthread watcher = signals.watch([&](int signal) {
    caught = signal;
    stop.request_stop();
  });
  ProgressBar bar("simulating");
  JobOptions job = bar.job();
  job.stop = stop.get_token();
  try {
    return run_simulation(settings, directory.path(), options, job);
  } catch (const Exception&) {
    if (caught != 0) throw Signalled{caught};
    throw;
  }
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
    record = run_in_scratch(settings, options);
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

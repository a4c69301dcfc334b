#include "cli/simulate/scratch.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "cli/failure.h"
#include "cli/file.h"
#include "cli/held_signals.h"
#include "cli/output/console.h"
#include "cli/output/progress_bar.h"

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

/// Less those that are ignored, as under `nohup`.
std::vector<int> ending_signals() {
  std::vector<int> signals{SIGINT, SIGTERM, SIGHUP};
  std::erase_if(signals, [](int signal) {
    struct sigaction action{};
    return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
  });
  return signals;
}

}  // namespace

void in_scratch(const std::function<void(const std::filesystem::path&, const JobOptions&)>& work) {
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
    work(directory.path(), job);
  } catch (const Exception&) {
    if (caught != 0) throw Signalled{caught};
    throw;
  }
}

}  // namespace regiondb::cli::simulate

#include "cli/simulate/interruption.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace regiondb::cli::simulate {
namespace {

std::atomic<int> caught_signal = 0;

/// Signals that are ignored, as under `nohup`, stay so.
void handle_ending_signals(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace

Interruption::Interruption()
    : watcher_([this](const std::stop_token& ending) {
        while (!ending.stop_requested()) {
          if (caught_signal != 0) source_.request_stop();
          std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
      }) {
  handle_ending_signals([](int signal) { caught_signal = signal; });
}

Interruption::~Interruption() {
  handle_ending_signals(SIG_DFL);
  if (caught_signal != 0) std::raise(caught_signal);
}

}  // namespace regiondb::cli::simulate

#pragma once

#include <pthread.h>

#include <csignal>
#include <functional>
#include <thread>

namespace regiondb::cli {

/// Calls a function for each Ctrl-C, on a thread of its own, where it may do what a signal handler
/// may not.
class Interrupts {
 public:
  /// Keeps Ctrl-C from ending the program. Call it before any thread is started.
  static void hold() {
    const sigset_t signals = interrupt_signal();
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  }

  explicit Interrupts(std::function<void()> react)
      : watcher_([react = std::move(react)](const std::stop_token& stop) {
          const sigset_t signals = interrupt_signal();
          for (int caught = 0; sigwait(&signals, &caught) == 0 && !stop.stop_requested();) react();
        }) {}

  ~Interrupts() {
    watcher_.request_stop();
    pthread_kill(watcher_.native_handle(), SIGINT);
  }

 private:
  static sigset_t interrupt_signal() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    return signals;
  }

  std::jthread watcher_;
};

}  // namespace regiondb::cli

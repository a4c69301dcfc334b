#include "cli/held_signals.h"

#include <pthread.h>

namespace regiondb::cli {

HeldSignals::HeldSignals(const std::vector<int>& signals) {
  sigemptyset(&held_);
  for (const int signal : signals) sigaddset(&held_, signal);
  pthread_sigmask(SIG_BLOCK, &held_, &held_before_);
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &held_before_, nullptr); }

std::jthread HeldSignals::watch(std::function<void(int)> react) const {
  return std::jthread([this, react = std::move(react)](const std::stop_token& ending) {
    // It means nothing else to this program.
    constexpr int wake_signal = SIGURG;
    sigset_t awaited = held_;
    sigaddset(&awaited, wake_signal);
    pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
    const std::stop_callback wake(ending,
                                  [self = pthread_self()] { pthread_kill(self, wake_signal); });
    for (int signal = 0; sigwait(&awaited, &signal) == 0 && !ending.stop_requested();) {
      if (signal != wake_signal) react(signal);
    }
  });
}

}  // namespace regiondb::cli

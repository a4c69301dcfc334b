#pragma once

#include <csignal>
#include <functional>
#include <thread>
#include <vector>

namespace regiondb::cli {

/// Keeps some signals, such as Ctrl-C's, from ending the program while it lives. Make it before
/// any other thread is started.
class HeldSignals {
 public:
  explicit HeldSignals(const std::vector<int>& signals);
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

  /// A thread that calls `react` with each signal that comes, and so may do what a signal handler
  /// may not. It ends when it is destroyed.
  [[nodiscard]] std::jthread watch(std::function<void(int)> react) const;

 private:
  sigset_t held_{};
  sigset_t held_before_{};
};

}  // namespace regiondb::cli

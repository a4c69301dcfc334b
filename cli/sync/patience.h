#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace regiondb::cli {

/// How long `sync` waits for a server, and whether a signal has told it to end.
class Patience {
 public:
  /// With no limit it never gives up.
  explicit Patience(std::optional<std::chrono::seconds> limit) : limit_(limit) {}

  /// Any thread may call it.
  void end_by(int signal);
  [[nodiscard]] bool is_ending() const { return signal_ != 0; }
  /// Both throw Signalled after `end_by`.
  void check() const;
  void pause(std::chrono::milliseconds time);

  /// The failures in a row of one thing.
  class Retries {
   public:
    explicit Retries(Patience& patience) : patience_(patience) {}
    /// Reports one and pauses, longer each time. Past the limit it fails instead.
    void after(std::string_view problem);

   private:
    Patience& patience_;
    std::optional<std::chrono::steady_clock::time_point> first_;
    std::chrono::milliseconds pause_{250};
  };

 private:
  std::optional<std::chrono::seconds> limit_;
  std::atomic<int> signal_ = 0;
  std::mutex mutex_;
  std::condition_variable ended_;
};

}  // namespace regiondb::cli

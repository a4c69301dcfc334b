#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <optional>
#include <thread>

#include "engine/mutex.h"
#include "region/base/job.h"

namespace regiondb::region {

/// A thread that, once woken, makes a pass over whatever is due. Any thread may use it.
class Worker {
 public:
  /// With a `period`, it also wakes by itself.
  explicit Worker(std::function<void(const Job&)> pass,
                  std::optional<std::chrono::milliseconds> period = {});

  /// Cheap enough for every write.
  void wake();
  /// Waits for a whole new pass, calling `meanwhile` now and then. Fails if any pass has failed
  /// since the last wait.
  void wait(const std::function<void()>& meanwhile);
  /// Cancels the pass under way, and all later ones.
  void request_stop() { thread_.request_stop(); }
  void join() { thread_.join(); }

 private:
  void run(const std::stop_token& stop);
  bool start_pass(const std::stop_token& stop);
  void finish_pass(const std::stop_token& stop, const Result<void>& outcome);

  std::function<void(const Job&)> pass_;
  std::optional<std::chrono::milliseconds> period_;
  std::atomic<bool> due_;
  engine::Mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t started_ GUARDED_BY(mutex_) = 0;
  std::uint64_t finished_ GUARDED_BY(mutex_) = 0;
  std::uint64_t awaited_ GUARDED_BY(mutex_) = 0;
  std::optional<Error> failure_ GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace regiondb::region

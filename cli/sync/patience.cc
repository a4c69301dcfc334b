#include "cli/sync/patience.h"

#include <algorithm>

#include "cli/failure.h"
#include "cli/output/console.h"

namespace regiondb::cli {

void Patience::end_by(int signal) {
  const std::scoped_lock lock(mutex_);
  signal_ = signal;
  ended_.notify_all();
}

void Patience::check() const {
  if (is_ending()) throw Signalled{signal_};
}

void Patience::pause(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, time, [this] { return is_ending(); });
  check();
}

void Patience::Retries::after(std::string_view problem) {
  constexpr std::chrono::milliseconds longest_pause{8000};
  patience_.check();
  const auto now = std::chrono::steady_clock::now();
  if (!first_) first_ = now;
  if (const auto limit = patience_.limit_; limit && now - *first_ >= *limit)
    fail(ErrorCode::io, "{}; gave up after {} s (--retry-limit)", problem, limit->count());
  tell(fmt::format("{}; trying again in {} s", problem,
                   std::chrono::duration<double>(pause_).count()));
  patience_.pause(pause_);
  pause_ = std::min(2 * pause_, longest_pause);
}

}  // namespace regiondb::cli

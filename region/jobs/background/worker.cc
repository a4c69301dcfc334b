#include "region/jobs/background/worker.h"

#include <chrono>
#include <utility>

namespace regiondb::region {

using namespace std::chrono_literals;

Worker::Worker(std::function<void(const Job&)> pass,
               std::optional<std::chrono::milliseconds> period)
    : pass_(std::move(pass)),
      period_(period),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Worker::wake() {
  if (due_) return;
  const engine::Lock lock(mutex_);
  due_ = true;
  changed_.notify_all();
}

void Worker::wait(const std::function<void()>& meanwhile) {
  std::uint64_t pass = 0;
  {
    const engine::Lock lock(mutex_);
    pass = awaited_ = started_ + 1;
    due_ = true;
    changed_.notify_all();
  }
  for (;; meanwhile()) {
    const engine::Lock lock(mutex_);
    if (!changed_.wait_for(mutex_, 50ms, [&]() REQUIRES(mutex_) { return finished_ >= pass; })) {
      continue;
    }
    if (auto failure = std::exchange(failure_, std::nullopt)) throw Exception(*failure);
    return;
  }
}

void Worker::run(const std::stop_token& stop) {
  const JobOptions options{stop};
  while (start_pass(stop)) finish_pass(stop, engine::guarded([&] { pass_(Job(options)); }));
}

bool Worker::start_pass(const std::stop_token& stop) {
  const engine::Lock lock(mutex_);
  const auto is_due = [&] { return due_.load(); };
  period_ ? changed_.wait_for(mutex_, stop, *period_, is_due) : changed_.wait(mutex_, stop, is_due);
  due_ = false;
  ++started_;
  return !stop.stop_requested();
}

void Worker::finish_pass(const std::stop_token& stop, const Result<void>& outcome) {
  const engine::Lock lock(mutex_);
  finished_ = started_;
  if (!outcome.ok()) failure_ = outcome.error();
  changed_.notify_all();
  // Every write wakes it, so it rests between passes, unless somebody is waiting.
  changed_.wait_for(mutex_, stop, outcome.ok() ? 20ms : 1000ms,
                    [&]() REQUIRES(mutex_) { return awaited_ > finished_; });
}

}  // namespace regiondb::region

#include "region/jobs/background/background.h"

#include <chrono>
#include <utility>

#include "region/jobs/background/range_filters.h"
#include "region/jobs/background/size_policy.h"
#include "region/jobs/rewrite/build.h"
#include "region/jobs/rewrite/filters.h"

namespace regiondb::region {
namespace {

/// Reclaiming a range flushes its family, which a small one is not worth. But range deletes slow
/// every seek while they are in a write buffer, so many small ones are.
constexpr std::uint64_t worth_reclaiming_bytes = std::uint64_t{1} << 20;
constexpr std::size_t most_small_ranges = 128;

double least_build_progress(const Tables& tables) {
  double least = 1;
  for (const auto& [id, table] : tables.by_id()) {
    for (const Index& index : table->indexes) {
      if (index.state != IndexState::building) continue;
      least = std::min(least, index.activity->build_progress.load());
    }
  }
  return least;
}

}  // namespace

Background::Background(const Workshop& shop)
    : shop_(shop),
      reclaimer_([this](const Job& job) {
        reclaim_erased(job);
        shop_.storage.tidy();
      }),
      filters_([&shop](const Job& job) {
        if (shop.peers != nullptr) return;
        refresh_filters(shop, job);
        refresh_range_filters(shop, job);
      }),
      size_policy_([&shop](const Job& job) {
        if (!shop.options.read_only) apply_size_policy(shop, job);
      }),
      builder_([&shop](const Job& job) {
        if (!shop.options.read_only) build_waiting_indexes(shop, job);
      }),
      sweeper_(
          [this](const Job& job) {
            if (!may_sweep_) return;
            if (shop_.peers != nullptr) patrol();
            sweeps_.pass(job);
          },
          std::chrono::seconds(1)) {
  shop.storage.when_reads_want_tidying([this] { reclaimer_.wake(); });
}

void Background::patrol() {
  if (shop_.options.read_only) return;
  // What fails now is still there to be found next time.
  std::ignore = engine::guarded([&] { shop_.peers->patrol(); });
  wake_all();
}

void Background::wake_all() {
  builder_.wake();
  wake_after_write();
}

void Background::reclaim(std::span<const KeyRange> ranges) noexcept {
  if (ranges.empty()) return;
  // The erasing cannot be undone, and compaction frees the space in the end anyway.
  std::ignore = engine::guarded([&] {
    const engine::Lock lock(mutex_);
    erased_.insert(erased_.end(), ranges.begin(), ranges.end());
  });
  reclaimer_.wake();
}

void Background::reclaim_erased(const Job& job) {
  std::vector<KeyRange> ranges;
  {
    const engine::Lock lock(mutex_);
    ranges.swap(erased_);
  }
  for (const KeyRange& range : ranges) {
    job.check();
    if (shop_.storage.estimate_bytes(range) >= worth_reclaiming_bytes) {
      shop_.storage.reclaim(range);
    } else {
      ++small_ranges_left_[range.family];
    }
  }
  for (auto& [family, small_ranges] : small_ranges_left_) {
    if (small_ranges < most_small_ranges) continue;
    small_ranges = 0;
    shop_.storage.flush(family);
  }
}

void Background::wait(const Job& job) {
  builder_.wait([&] { job.reach(least_build_progress(*shop_.catalog.known_tables())); });
  sweeper_.wait([&] { job.check(); });
  size_policy_.wait([&] { job.check(); });
  reclaimer_.wait([&] { job.check(); });
}

void Background::settle(const Job& job) {
  wait(job);
  filters_.wait([&] { job.check(); });
  while (!shop_.storage.settled()) {
    job.check();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void Background::stop() {
  shop_.storage.stop_reclaiming();
  const auto workers = {&sweeper_, &builder_, &size_policy_, &filters_, &reclaimer_};
  for (Worker* const worker : workers) worker->request_stop();
  if (shop_.steps.on_closing) shop_.steps.on_closing();
  for (Worker* const worker : workers) worker->join();
}

}  // namespace regiondb::region

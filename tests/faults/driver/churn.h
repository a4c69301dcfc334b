#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <random>
#include <stop_token>
#include <thread>
#include <vector>

#include "tests/faults/driver/workload.h"

namespace regiondb::test {

/// What the writers have been told. It can lie in memory that is shared with another process.
class Ledger {
 public:
  void start_from(const Progress& progress);
  /// Writes the writer's next batch. One thread at a time may write for a writer.
  Result<void> write(const Store& store, int writer, bool sync);

  /// For a moment between the start of this call and the end of `crash`.
  Promise promise(bool power_is_cut, const std::function<void()>& crash = [] {}) const;

 private:
  struct Writer {
    std::atomic<std::int64_t> acknowledged;
    std::atomic<std::int64_t> durable;
  };
  std::array<Writer, writer_count> writers_;
};

/// The longest rests.
struct Pace {
  std::chrono::microseconds between_reshapes{1000};
  std::chrono::microseconds between_builds{30'000};
};

/// Threads that write, split, merge, build and drop indexes, and flush, all at once, on a store
/// with the workload's tables. Each goes on until its first error.
class Churn {
 public:
  /// Batches are synced if the store's option says so, and otherwise now and then.
  Churn(Store store, Ledger& ledger, std::uint64_t seed, Pace pace = {});

  [[nodiscard]] std::optional<Error> first_error();
  std::optional<Error> stop();

 private:
  using Random = std::mt19937_64;
  void repeat(std::uint64_t seed, std::chrono::microseconds longest_rest,
              const std::function<void(Random&)>& step);
  void reshape(Random& random) const;
  void maintain(Random& random) const;

  Store store_;
  Table items_;
  std::mutex mutex_;
  std::optional<Error> error_;
  std::vector<std::jthread> threads_;
};

}  // namespace regiondb::test

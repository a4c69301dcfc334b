#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "regiondb/store.h"

namespace regiondb::test {

/// What a store and its process hold in each tenth of some long work.
class Steadiness {
 public:
  Steadiness(Store store, std::filesystem::path directory, std::uint64_t goal);

  /// Call it often, with how much of the goal is done.
  void note(std::uint64_t done);
  [[nodiscard]] std::string table() const;
  /// Throws std::logic_error if the second half held far more than the first. Times are only shown.
  void check() const;

 private:
  using Clock = std::chrono::steady_clock;
  /// The most that was seen of each.
  struct Tenth {
    std::uint64_t done = 0;
    double rate = 0;
    double stalled_ms = 0;
    std::uint64_t files = 0;
    std::uint64_t descriptors = 0;
    std::uint64_t heap_megabytes = 0;
  };

  Store store_;
  std::filesystem::path directory_;
  std::uint64_t goal_;
  std::vector<Tenth> tenths_;
  Tenth current_;
  Clock::time_point current_start_ = Clock::now();
};

}  // namespace regiondb::test

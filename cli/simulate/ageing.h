#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <span>

#include "cli/simulate/model.h"
#include "cli/simulate/random.h"
#include "regiondb/table.h"

namespace regiondb::cli::simulate {

/// What happens to rows between two steps: time passes, and ranges are erased.
class Ageing {
 public:
  explicit Ageing(const Settings& settings)
      : settings_(settings), random_(settings.seed, settings.threads) {}

  /// The store's clock. Any thread may call it.
  [[nodiscard]] Timestamp now() const {
    return Timestamp(static_cast<std::int64_t>(done_.load()) * RowMaker::operation_time);
  }
  /// Call it while no thread runs, once `done` operations are.
  void end_step(std::uint64_t done, const Table& table, std::span<Model* const> models);

 private:
  const Settings& settings_;
  Random random_;
  std::atomic<std::uint64_t> done_ = 0;
  /// The first operation of each step whose rows have yet to expire.
  std::deque<std::uint64_t> live_steps_ = {0};
  std::uint64_t truncations_ = 0;
};

}  // namespace regiondb::cli::simulate

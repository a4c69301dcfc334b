#pragma once

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

#include "region/catalog/live.h"

namespace regiondb::region {

/// The gates of several tables, taken in the order of their ids.
template <typename Lock>
class Gates {
 public:
  Gates() = default;
  /// Tables may repeat.
  explicit Gates(std::vector<TableLocks*> tables) {
    std::ranges::sort(tables, {}, &TableLocks::id);
    tables.erase(std::unique(tables.begin(), tables.end()), tables.end());
    for (const TableLocks* const table : tables)
      std::this_thread::sleep_for(table->throttle.load());
    locks_.reserve(tables.size());
    for (TableLocks* const table : tables) locks_.emplace_back(table->gate);
    tables_ = std::move(tables);
  }

  [[nodiscard]] const std::vector<TableLocks*>& tables() const { return tables_; }

 private:
  std::vector<TableLocks*> tables_;
  std::vector<Lock> locks_;
};

using EnteredGates = Gates<std::shared_lock<Gate>>;
using ClosedGates = Gates<std::unique_lock<Gate>>;

}  // namespace regiondb::region

#pragma once

#include <cstdint>
#include <unordered_map>

#include "engine/mutex.h"
#include "engine/storage/storage.h"
#include "engine/table_layout.h"

namespace regiondb::region {

/// Numbers the rows of tables that have an identity column. A table's stored bound runs ahead of
/// its numbers, and is in the log before any row that has one. So a crash skips some and repeats
/// none. Any thread may use it.
class Identities {
 public:
  explicit Identities(engine::Storage& storage) : storage_(storage) {}

  /// Makes `value` fit the table's identity column. NULL becomes the next number; all later ones
  /// will be above any other value.
  void settle(const engine::TableLayout& table, Value& value);
  /// Once the table has been dropped.
  void forget(std::uint64_t table_id);
  /// For a store that is closing, so that the next open skips no number.
  void save();

 private:
  struct Counter {
    std::int64_t last = 0;
    std::int64_t stored = 0;
  };

  Counter& counter_of(std::uint64_t table_id) REQUIRES(mutex_);
  void reserve(std::uint64_t table_id, Counter& counter, std::int64_t at_least) REQUIRES(mutex_);

  engine::Storage& storage_;
  engine::Mutex mutex_;
  std::unordered_map<std::uint64_t, Counter> counters_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::region

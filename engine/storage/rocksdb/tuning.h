#pragma once

#include <rocksdb/db.h>

#include <vector>

#include "regiondb/options.h"

namespace regiondb::engine {

struct Tuning {
  rocksdb::DBOptions database;
  /// In the order of Family.
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  std::uint64_t block_cache_bytes = 0;
  /// The most that ReadCaches may borrow from the write buffers.
  std::uint64_t read_cache_bytes = 0;
};

/// Our settings with the user's on top. Fails on those that could lose or corrupt data.
Tuning tuning_for(const StoreOptions& options);

/// Turns off, once for the calling thread, the counters that RocksDB keeps of every comparison.
void skip_perf_counters();

}  // namespace regiondb::engine

#pragma once

#include <rocksdb/cache.h>
#include <rocksdb/db.h>

#include <memory>
#include <vector>

#include "regiondb/options.h"

namespace regiondb::engine {

/// What `DirectRows` may take. Rows that would need more are all left to RocksDB.
struct DirectLimits {
  std::size_t files = 0;
  /// Out of the block cache.
  std::uint64_t table_bytes = 0;
  std::uint64_t filter_bytes = 0;
};

struct Tuning {
  rocksdb::DBOptions database;
  /// In the order of Family.
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  std::shared_ptr<rocksdb::Cache> block_cache;
  /// The most that ReadCaches may borrow from the write buffers.
  std::uint64_t read_cache_bytes = 0;
  DirectLimits direct;
};

/// Our settings with the user's on top. Fails on those that could lose or corrupt data.
Tuning tuning_for(const StoreOptions& options);

/// Turns off, once for the calling thread, the counters that RocksDB keeps of every comparison.
void skip_perf_counters();

}  // namespace regiondb::engine

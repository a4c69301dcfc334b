#pragma once

#include <rocksdb/db.h>

#include <vector>

#include "regiondb/options.h"

namespace regiondb::engine {

struct Tuning {
  rocksdb::DBOptions database;
  /// In the order of Family.
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
};

/// Our settings with the user's on top. Fails on those that could lose or corrupt data.
Tuning tuning_for(const StoreOptions& options);

/// Turns off, once for the calling thread, the counters that RocksDB keeps of every comparison.
void skip_perf_counters();

}  // namespace regiondb::engine

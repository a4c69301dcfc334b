#pragma once

#include <rocksdb/version.h>

/// Whether this is built with that release of RocksDB, or a later one.
#define REGIONDB_ROCKSDB_FROM(major, minor) \
  (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR >= (major) * 100 + (minor))

namespace regiondb::engine {

/// iterator.h describes the fault.
inline constexpr bool erasures_hide_errors = !REGIONDB_ROCKSDB_FROM(8, 7);

}  // namespace regiondb::engine

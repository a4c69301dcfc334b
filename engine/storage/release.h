#pragma once

#include <rocksdb/version.h>

/// Whether this is built with that release of RocksDB, or a later one.
#define REGIONDB_ROCKSDB_FROM(major, minor) \
  (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR >= (major) * 100 + (minor))

#pragma once

// RocksDB 7.8 orders the files of level 0 by their sequence numbers, and refuses a store where that
// is ambiguous. From 7.10 the order is recorded, so ingested files may be merged into one whose
// numbers lie among those of a write buffer that is flushed later.

#include <rocksdb/db.h>

namespace regiondb::engine {

/// Merges a family's level 0 into one file if RocksDB 7.8 could not order it. All families must
/// have been flushed, since this may stop background work for good.
rocksdb::Status untangle_level_zero(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family);

}  // namespace regiondb::engine

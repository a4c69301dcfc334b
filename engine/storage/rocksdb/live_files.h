#pragma once

#include <rocksdb/db.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace regiondb::engine {

/// A family's files, with those of every flush that has returned. RocksDB's call for one family can
/// lack the latest: https://github.com/facebook/rocksdb/pull/13654
inline rocksdb::ColumnFamilyMetaData live_files(rocksdb::DB& db,
                                                const rocksdb::ColumnFamilyHandle& family) {
  std::vector<rocksdb::ColumnFamilyMetaData> all;
  db.GetAllColumnFamilyMetaData(&all);
  return std::move(*std::ranges::find(all, family.GetName(), &rocksdb::ColumnFamilyMetaData::name));
}

}  // namespace regiondb::engine

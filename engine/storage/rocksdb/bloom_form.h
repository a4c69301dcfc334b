#pragma once

// A file's Bloom filter can be whole, and then stays in the cache, or in parts that come and go.
// Every write asks each run's filter for the old row, and a whole one answers three times as fast.
// So new files of rows get whole filters for as long as all rows' would fit in a quarter of the
// cache.

#include <rocksdb/db.h>
#include <rocksdb/table.h>

#include <cstdint>
#include <memory>

namespace regiondb::engine {

inline constexpr int bloom_bits_per_row = 14;

class BloomForm {
 public:
  BloomForm(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* rows);

  /// Call it as the rows grow or shrink, from one thread at a time.
  void choose(std::uint64_t cache_bytes);
  /// With filters in parts, for files of any number of rows that are made outside RocksDB.
  [[nodiscard]] const std::shared_ptr<rocksdb::TableFactory>& factory_for_runs() const {
    return for_runs_;
  }

 private:
  rocksdb::DB& db_;
  rocksdb::ColumnFamilyHandle* rows_;
  /// RocksDB's own.
  rocksdb::BlockBasedTableOptions& options_;
  std::shared_ptr<rocksdb::TableFactory> for_runs_;
  bool may_be_in_parts_;
};

}  // namespace regiondb::engine

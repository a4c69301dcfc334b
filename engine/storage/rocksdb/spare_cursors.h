#pragma once

#include <rocksdb/db.h>
#include <rocksdb/listener.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "engine/mutex.h"

namespace regiondb::engine {

/// RocksDB iterators whose scans have ended. One serves a later scan if nothing has been written
/// in between. They pin files and write buffers, so each flush and compaction drops them.
class SpareCursors final : public rocksdb::EventListener {
 public:
  /// What an iterator reads.
  struct Source {
    const rocksdb::ColumnFamilyHandle* family = nullptr;
    rocksdb::SequenceNumber sequence = 0;
    /// The `generation()` from before it was made.
    std::uint64_t generation = 0;
    bool operator==(const Source&) const = default;
  };

  [[nodiscard]] std::uint64_t generation() const { return generation_; }
  /// Null if there is none.
  std::unique_ptr<rocksdb::Iterator> take(const Source& source);
  /// The iterator must point to no snapshot or bound.
  void keep(const Source& source, std::unique_ptr<rocksdb::Iterator> cursor) noexcept;
  void drop_all();

  void OnFlushCompleted(rocksdb::DB* /*db*/, const rocksdb::FlushJobInfo& /*job*/) override {
    drop_all();
  }
  void OnCompactionCompleted(rocksdb::DB* /*db*/,
                             const rocksdb::CompactionJobInfo& /*job*/) override {
    drop_all();
  }

 private:
  struct Spare {
    Source source;
    std::unique_ptr<rocksdb::Iterator> cursor;
  };

  std::atomic<std::uint64_t> generation_;
  Mutex mutex_;
  std::array<Spare, 16> spares_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::engine

#pragma once

// A read asks each file of level 0 and each other level. RocksDB merges these runs only as writes
// push it to, so a family that is now mostly read would keep them for good.

#include <rocksdb/db.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <span>

#include "engine/storage/rocksdb/cache/edit.h"

namespace regiondb::engine {

/// Tells when reads have spent about as much on a family's runs as it would cost to merge them.
class Overlap {
 public:
  /// Any thread may call these two. `when_due` is called now and then, for `is_worth_merging` to
  /// be.
  void note_reads(Family family, std::uint64_t reads);
  void note_writes(std::span<const KeyEdit> edits);
  /// One thread at a time may call it.
  bool is_worth_merging(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* handle, Family family);

  std::function<void()> when_due;

 private:
  struct Tally {
    /// Both since the last look.
    std::atomic<std::uint64_t> reads;
    std::atomic<std::uint64_t> writes;
    /// Visits to runs that a merge would have spared.
    std::uint64_t wasted = 0;
  };

  std::array<Tally, family_names.size()> families_;
};

}  // namespace regiondb::engine

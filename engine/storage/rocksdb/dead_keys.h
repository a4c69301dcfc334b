#pragma once

// RocksDB compacts when a level outgrows its size, and deletes add little to that. So a family that
// is emptied, or whose few keys keep changing, would keep its dead keys for good.

#include <rocksdb/db.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <span>

#include "engine/storage/rocksdb/cache/edit.h"

namespace regiondb::engine {

/// Tells when a family's dead keys are worth a compaction of all of it.
class DeadKeys {
 public:
  /// Any thread may call it.
  void note(std::span<const KeyEdit> edits);
  /// Calls `compact` if they are. One thread at a time may call it.
  void if_crowded(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* handle, Family family,
                  const std::function<void()>& compact);

 private:
  struct Tally {
    std::atomic<std::uint64_t> erasures;
    /// The value of `erasures` at which to look again.
    std::uint64_t next_look = 0;
    /// The tombstones that the last compaction had to leave, as for a snapshot.
    std::uint64_t left_over = 0;
  };

  std::array<Tally, family_names.size()> families_;
};

}  // namespace regiondb::engine

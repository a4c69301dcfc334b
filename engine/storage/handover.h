#pragma once

// Each ingested file may land in level 0, however small it is, and RocksDB slows all writers by the
// number of files there. So a short run goes through the write buffers, a long one goes in a file
// at a time, and the job that brings them waits for room before writers would have to.

#include <cstdint>
#include <functional>

#include "engine/storage/sorted_run.h"

namespace regiondb::engine {

/// Adds runs to a storage, for keys that nothing refers to yet: it is neither atomic nor synced,
/// but they are durable with any later write. One thread at a time may use it.
class Handover {
 public:
  /// `check` is called while it waits, and may throw to give up. `write` stands in for the
  /// storage's.
  Handover(Storage& storage, std::function<void()> check,
           std::function<void(Storage::Batch&)> write = {});

  /// Returns the bytes that the run takes in files or in the log.
  std::uint64_t add(SortedRun run);
  /// Call it after the last run.
  void finish();

 private:
  std::uint64_t add_records(SortedRun& run);
  void write_batch();

  Storage& storage_;
  std::function<void()> check_;
  std::function<void(Storage::Batch&)> write_;
  Storage::Batch batch_;
  /// What may still be written before the next wait.
  std::int64_t room_bytes_ = 0;
};

}  // namespace regiondb::engine

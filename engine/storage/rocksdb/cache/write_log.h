#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "engine/mutex.h"
#include "engine/storage/rocksdb/cache/edit.h"

namespace regiondb::engine {

/// The keys of the writes that are under way or have lately ended. It tells a reader whether what
/// it has read of a range is still the latest. Any thread may use it.
class WriteLog {
  struct Write {
    /// For each key its family and itself.
    std::string keys;
    std::vector<KeyRange> ranges;
    Sequence began = 0;
    Sequence ended = 0;
  };

 public:
  using Ticket = std::list<Write>::iterator;

  Ticket begin_write(std::span<const KeyEdit> keys, std::span<const KeyRange> ranges, Sequence now);
  void end_write(Ticket ticket, Sequence now) noexcept;

  /// Cuts the end off `range`, or if `reverse` the start, so that nothing in it is being written or
  /// has been since `read_at`. False if nothing is left. The range must have an end.
  bool keep_unwritten(KeyRange& range, bool reverse, Sequence read_at) const {
    return keep_unwritten(range, reverse, read_at, nullptr);
  }
  /// Whether no other write has touched `range` since this one, which is under way, began.
  [[nodiscard]] bool is_alone_in(Ticket ticket, const KeyRange& range) const;

 private:
  bool keep_unwritten(KeyRange& range, bool reverse, Sequence read_at, const Write* except) const;

  mutable Mutex mutex_;
  std::list<Write> under_way_ GUARDED_BY(mutex_);
  /// Ascending by `ended`.
  std::list<Write> ended_ GUARDED_BY(mutex_);
  std::uint64_t bytes_ GUARDED_BY(mutex_) = 0;
  /// Writes up to this may be missing.
  Sequence forgotten_ GUARDED_BY(mutex_) = 0;
};

}  // namespace regiondb::engine

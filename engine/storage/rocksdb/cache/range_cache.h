#pragma once

// Ranges of one family whose latest keys are known.
//
// A write enters the WriteLog and then takes out what it touches, before it reaches RocksDB. A
// range comes in only if the log shows no write to it since it was read, or none but the one that
// brings it back. So what is here is the latest, and has been since the sequence stored with it.

#include <atomic>
#include <cstdint>
#include <shared_mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/storage/rocksdb/cache/range_list.h"
#include "engine/storage/rocksdb/cache/write_log.h"

namespace regiondb::engine {

/// Any thread may use it.
class RangeCache {
 public:
  using Known = RangeList::Known;

  RangeCache(Family family, const WriteLog& log) : family_(family), log_(log) {}

  /// The first that overlaps `range`, or if `reverse` the last; null if none does. It may be too
  /// new for the caller. The range must have an end.
  [[nodiscard]] Known find(const KeyRange& range, bool reverse) const;
  /// Joins it to its neighbours, if they are short.
  void add(KnownRange fresh, std::uint64_t most_bytes);
  /// Keeps as much as it can of the start of `range`, or if `reverse` of its end.
  void add_empty(KeyRange range, bool reverse, Sequence read_at, std::uint64_t most_bytes);

  /// All three leave out what is of other families. The first returns some of the runs that it
  /// takes out: such as have been read since they were last written, and so are worth bringing
  /// back.
  std::vector<Known> forget(std::span<const KeyEdit> edits);
  void forget(std::span<const KeyRange> ranges);
  /// For a write that has done `edits` and nothing else, and is still in the log as under way.
  void bring_back(std::span<const Known> runs, std::span<const KeyEdit> edits,
                  WriteLog::Ticket write, Sequence now);
  void shrink_to(std::uint64_t most_bytes);
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  // These need the lock.
  /// Null if there is none. An empty `end` is the end of the family.
  [[nodiscard]] const RangeList::Slot* first_overlapping(std::string_view begin,
                                                         std::string_view end) const;
  void forget(const KeyEdit& edit, std::vector<Known>& wanted_runs);
  void erase_overlapping(std::string_view begin, std::string_view end);
  void join(KnownRange& fresh, const RangeList::Slot* neighbour);
  void insert(KnownRange fresh, bool was_used = true);
  void erase(const KnownRange& range);
  void evict(std::uint64_t most_bytes);

  const Family family_;
  const WriteLog& log_;
  mutable std::shared_mutex mutex_;
  RangeList slots_;
  /// Eviction goes round, and spares once what has been used since it last came by.
  std::string next_to_evict_;
  std::atomic<std::uint64_t> bytes_;
  std::atomic<bool> is_used_;
};

}  // namespace regiondb::engine

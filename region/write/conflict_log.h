#pragma once

// The primary keys, and the old and new entry keys, of the commits that open transactions may have
// missed.
//
// A writer looks for watches after its write, and a transaction starts to watch before its
// snapshot. So each commit is in the snapshot, or in the log, or in both, and while no transaction
// is open a writer only looks.

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "engine/mutex.h"
#include "region/write/row_edits.h"

namespace regiondb::region {

/// Any thread may use it.
class ConflictLog {
 public:
  /// A transaction's interest in all commits from now on. Make it before the snapshot.
  class Watch {
   public:
    explicit Watch(ConflictLog& log);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    /// Shows `visit` each source and key that has been written since, as ReadSet names them. False
    /// if the log has had to forget some.
    bool replay(const std::function<void(std::uint64_t, std::string_view)>& visit) const;

   private:
    ConflictLog& log_;
    std::uint64_t first_ = 0;
  };

  explicit ConflictLog(std::uint64_t most_bytes) : most_bytes_(most_bytes) {}

  /// Call these two after the write, and before the gates are left.
  void add_rows(std::span<const RowEdit> rows) noexcept;
  /// For rows that came or went by no commit.
  void add_table(std::uint64_t table_id) noexcept;

 private:
  /// `describe` makes a commit's record, and is called only if somebody is watching.
  void add(const std::function<std::string()>& describe) noexcept;
  void trim() REQUIRES(mutex_);

  const std::uint64_t most_bytes_;
  /// The size of `starts_`.
  std::atomic<std::size_t> watches_;
  engine::Mutex mutex_;
  /// The first commit that each watch needs, but for those that the log has given up on.
  std::multiset<std::uint64_t> starts_ GUARDED_BY(mutex_);
  std::deque<std::string> commits_ GUARDED_BY(mutex_);
  /// The number of the first of `commits_`.
  std::uint64_t oldest_ GUARDED_BY(mutex_) = 0;
  std::uint64_t bytes_ GUARDED_BY(mutex_) = 0;
};

}  // namespace regiondb::region

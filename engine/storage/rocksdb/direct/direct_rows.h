#pragma once

// Gets of rows straight from RocksDB's files, in a fraction of the time that its own take.
//
// Writes note their keys in a filter, and then the rows are flushed. From then on, a row that is
// not in the filter is as the files have it, whatever has been flushed or compacted since. Any
// other read, and any that fails here, is left to RocksDB.

#include <rocksdb/db.h>
#include <rocksdb/listener.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/mutex.h"
#include "engine/storage/rocksdb/cache/edit.h"
#include "engine/storage/rocksdb/direct/file_set.h"
#include "engine/storage/rocksdb/direct/written_keys.h"
#include "engine/storage/rocksdb/tuning.h"

namespace regiondb::engine {

/// Any thread may use it.
class DirectRows final : public rocksdb::EventListener {
  /// The writes that began between two renewals.
  struct Period {
    explicit Period(std::uint64_t bytes) : keys(bytes) {}
    WrittenKeys keys;
    std::atomic<std::uint64_t> writes_under_way;
  };

 public:
  /// It must last from before a write reaches RocksDB until after.
  class Writing {
   public:
    Writing(DirectRows& rows, std::span<const KeyEdit> keys, std::span<const KeyRange> ranges);
    Writing(const Writing&) = delete;
    Writing& operator=(const Writing&) = delete;
    ~Writing();

   private:
    std::shared_ptr<Period> period_;
  };

  DirectRows(HashedFile::Means means, DirectLimits limits);

  /// Whether the row exists, if that can be told here. `at` must have been reached before the call.
  std::optional<bool> find(std::string_view key, Sequence at, std::string& value) const;
  /// Rows that were found outside the row cache, here or by RocksDB, pay for `renew`.
  void note_fetch() { fetches_.fetch_add(1, std::memory_order_relaxed); }

  /// Takes in the latest files, if that is due. One thread at a time may call it.
  void renew(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* rows,
             const std::function<void()>& flush);
  void OnTableFileDeleted(const rocksdb::TableFileDeletionInfo& file) override;

 private:
  /// The rows from `since` on, but for those written in `periods`.
  struct State {
    Sequence since;
    std::shared_ptr<const FileSet> files;
    std::vector<std::shared_ptr<const Period>> periods;
  };

  void begin_period(rocksdb::DB& db, const std::function<void()>& flush);
  /// Also forgets those that are gone.
  std::shared_ptr<FileSet> list_files(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* rows);
  [[nodiscard]] HashedFiles known() const;
  void forget(const std::string& name);
  void publish(std::shared_ptr<const State> state) REQUIRES(mutex_);

  const HashedFile::Means means_;
  const DirectLimits limits_;
  std::atomic<bool> has_state_;
  /// For `renew` alone. Set once the files have all that was written before the latest period.
  std::optional<Sequence> flushed_at_;

  alignas(64) std::atomic<std::uint64_t> fetches_;
  mutable Mutex mutex_;
  std::shared_ptr<const State> state_ GUARDED_BY(mutex_);
  std::shared_ptr<Period> period_ GUARDED_BY(mutex_) = std::make_shared<Period>(0);
  HashedFiles known_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::engine

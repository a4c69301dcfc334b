#pragma once

// What the files of this folder share. Nothing outside it includes this.

#include <rocksdb/db.h>
#include <rocksdb/listener.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/storage/rocksdb/bloom_form.h"
#include "engine/storage/rocksdb/cache/read_caches.h"
#include "engine/storage/rocksdb/careful_files.h"
#include "engine/storage/rocksdb/dead_keys.h"
#include "engine/storage/rocksdb/direct/direct_rows.h"
#include "engine/storage/rocksdb/directory.h"
#include "engine/storage/rocksdb/overlap.h"
#include "engine/storage/rocksdb/rocks_storage.h"
#include "engine/storage/rocksdb/spare_cursors.h"
#include "engine/storage/rocksdb/spare_snapshots.h"
#include "engine/storage/rocksdb/tickers.h"
#include "engine/storage/rocksdb/tuning.h"

namespace regiondb::engine {

/// Throws unless `status` is ok.
void check(const rocksdb::Status& status);

/// The end of `range`, for calls that need one.
rocksdb::Slice end_of(const KeyRange& range);

/// Null for the latest state.
inline const rocksdb::Snapshot* snapshot_of(Storage::Read read) {
  const auto* const moment = static_cast<const RocksMoment*>(read.snapshot);
  return moment != nullptr ? moment->taken.snapshot() : nullptr;
}

/// Counts the bytes that reach files.
class WriteMeter final : public rocksdb::EventListener {
 public:
  struct Causes {
    std::atomic<std::uint64_t> log, flush, compaction, ingestion;
  };

  Causes& of(Family family) { return families_.at(static_cast<std::size_t>(family)); }
  void OnTableFileCreated(const rocksdb::TableFileCreationInfo& file) override;

  std::atomic<std::uint64_t> spilled_bytes;

 private:
  std::array<Causes, family_names.size()> families_;
};

struct Database {
  Database(const std::filesystem::path& path, Access access, Tuning tuning, rocksdb::Env& env);
  ~Database();

  /// Closes RocksDB even if it throws.
  void close();
  void refuse_if_read_only() const;
  /// Whatever changes keys must do so within `write`, as `ReadCaches::while_writing` says.
  void while_writing(std::span<const KeyEdit> keys, std::span<const KeyRange> ranges,
                     const std::function<void()>& write) const;
  /// Call it as the rows grow or shrink, from one thread at a time.
  void size_up_rows();

  [[nodiscard]] rocksdb::ColumnFamilyHandle* handle(Family family) const {
    return handles[static_cast<std::size_t>(family)].get();
  }
  [[nodiscard]] Sequence sequence_of(Storage::Read read) const {
    return read.snapshot != nullptr ? snapshot_of(read)->GetSequenceNumber()
                                    : db->GetLatestSequenceNumber();
  }

  rocksdb::Env& env;
  Directory directory;
  std::shared_ptr<Health> health = std::make_shared<Health>();
  std::shared_ptr<CarefulFiles> files;
  std::unique_ptr<rocksdb::Env> careful_env;
  std::shared_ptr<WriteMeter> meter = std::make_shared<WriteMeter>();
  std::shared_ptr<SpareCursors> spare_cursors = std::make_shared<SpareCursors>();
  std::shared_ptr<Tickers> tickers = std::make_shared<Tickers>();
  std::atomic<bool> reclaiming_stopped;
  std::shared_ptr<DirectRows> direct_rows;
  std::unique_ptr<rocksdb::DB> db;
  std::vector<std::unique_ptr<rocksdb::ColumnFamilyHandle>> handles;
  std::vector<std::uint32_t> family_ids;
  SpareSnapshots spare_snapshots;
  std::unique_ptr<ReadCaches> caches;
  const std::uint64_t block_cache_bytes;
  std::atomic<bool> rows_outgrow_block_cache;
  std::optional<BloomForm> bloom_form;
  DeadKeys dead_keys;
  mutable Overlap overlap;
  /// Odd while snapshots are held off.
  std::atomic<std::uint64_t> snapshot_holds;

  /// A checkpoint lists the files first and the log later. With an ingestion in between, it would
  /// hold a rewrite's switch without its entries.
  std::recursive_mutex ingestion_mutex;
};

}  // namespace regiondb::engine

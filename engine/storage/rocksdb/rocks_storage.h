#pragma once

#include <filesystem>

#include "engine/storage/storage.h"
#include "regiondb/options.h"

namespace rocksdb {
class Env;
}

namespace regiondb::engine {

struct Database;
class RocksRun;

/// A directory that one process has open. Correctness rests on no comparator, merge operator or
/// compaction filter. Errors are `io` or `corruption`, and name the file.
class RocksStorage final : public Storage {
 public:
  /// With `read_only`, calls that would change it fail with `refused`, and `sync` does nothing.
  /// `env` lets a test put faults beneath RocksDB.
  RocksStorage(const std::filesystem::path& directory, const StoreOptions& options,
               rocksdb::Env* env = nullptr);
  ~RocksStorage() override;
  /// The directory is free even if it throws.
  void close() override;

  static std::string version();
  /// Whether, with this release of RocksDB, an iterator finds the keys of a range that is erased
  /// but not purged.
  static bool finds_erased_keys();

  using Storage::compact;
  using Storage::flush;
  using Storage::purge;

  [[nodiscard]] Snapshot snapshot() const override;
  [[nodiscard]] Snapshot snapshot_at_once() const override;
  bool get(Family family, std::string_view key, Read read, std::string& value) const override;
  void get_many(Family family, std::span<const std::string_view> keys, Read read,
                const Found& found) const override;

  /// Once one of these has failed, all later ones are refused: what the log holds is unknown.
  void write(Batch& batch, bool sync) override;
  void sync() override;
  /// Unless there is an older snapshot, the files need no sequence number, which RocksDB would soon
  /// rewrite them to be rid of.
  void ingest_for_good(std::span<SortedRun> runs) override { ingest(runs, true); }
  /// The same, but `snapshot` does not wait.
  void ingest(std::span<SortedRun> runs) { ingest(runs, false); }

  [[nodiscard]] bool can_ingest() const override { return true; }
  [[nodiscard]] std::unique_lock<std::recursive_mutex> hold_off_checkpoints() override;
  void wait_for_room(Family family, const std::function<void()>& check) const override;
  [[nodiscard]] std::uint64_t short_run_bytes() const override { return short_run_bytes_; }

  void reclaim(const KeyRange& range) override;
  /// If that cannot be done, it refuses writes, so that the ranges stay unused and reads go on.
  void purge(std::span<const KeyRange> ranges) override;
  void flush(Family family) override;
  void compact(const KeyRange& range) override;
  /// Compacts each family that is half deleted keys, or is read much and in many runs.
  void tidy() override;
  void when_reads_want_tidying(const std::function<void()>& due) override;
  void stop_reclaiming() override;
  [[nodiscard]] bool settled() const override;

  [[nodiscard]] std::uint64_t estimate_bytes(const KeyRange& range) const override;
  [[nodiscard]] std::uint64_t estimate_keys(const KeyRange& range) const override;
  void report(Statistics& statistics) const override;

  [[nodiscard]] std::unique_ptr<BatchBody> new_batch() const override;
  [[nodiscard]] std::unique_ptr<IteratorBody> new_iterator(Read read, KeyRange range,
                                                           bool reverse) const override;
  [[nodiscard]] std::unique_ptr<IteratorBody> new_iterator_across_erasures(
      Read read, KeyRange range, const std::function<void()>& check) const override;
  [[nodiscard]] std::unique_ptr<RunBody> new_run(Family family) override;
  std::unique_ptr<ScratchFile> new_scratch_file() override;

 private:
  void ingest(std::span<SortedRun> runs, bool holds_off_snapshots);
  void ingest(std::span<RocksRun* const> runs, bool holds_off_snapshots);

  friend class Checkpoint;
  friend RocksRun;
  std::unique_ptr<Database> database_;
  std::uint64_t short_run_bytes_;
};

}  // namespace regiondb::engine

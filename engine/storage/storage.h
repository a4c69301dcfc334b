#pragma once

// The seam over RocksDB. Keys sort as plain bytes, and correctness rests on no comparator, merge
// operator or compaction filter. Errors are `io` or `corruption`, and name the file.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "engine/sort/scratch.h"
#include "regiondb/options.h"
#include "regiondb/reports.h"

namespace rocksdb {
class Env;
class Snapshot;
class WriteBatch;
}  // namespace rocksdb

namespace regiondb::engine {

struct Database;
class SortedRun;

/// Job records store these numbers.
enum class Family : std::uint8_t { catalog, rows, local_index, global_index, changes };
inline constexpr std::array<std::string_view, 5> family_names = {"default", "rows", "local_index",
                                                                 "global_index", "changes"};
inline std::string_view name_of(Family family) {
  return family_names.at(static_cast<std::size_t>(family));
}

/// A fetch of one row reads, decompresses and caches its whole block.
inline constexpr std::size_t row_block_bytes = 2048;

/// From `begin` up to, and without, `end`. An empty `end` is the end of the family.
struct KeyRange {
  Family family = Family::catalog;
  std::string begin{};
  std::string end{};

  static KeyRange of_prefix(Family family, std::string_view prefix);
  [[nodiscard]] bool contains(std::string_view key) const {
    return key >= begin && (end.empty() || key < end);
  }
};

/// Any thread may use it. It must not outlive its storage, nor must anything below that is made
/// from one.
class Storage final : public Scratch {
 public:
  using Snapshot = std::shared_ptr<const rocksdb::Snapshot>;

  struct Read {
    /// Null for the latest state.
    const rocksdb::Snapshot* snapshot = nullptr;
    /// Without it, a read also goes past the caches of rows and entries.
    bool fill_cache = true;
  };

  /// Changes that are applied all or not at all.
  class Batch {
   public:
    explicit Batch(const Storage& storage);
    ~Batch();
    void put(Family family, std::string_view key, std::string_view value);
    void erase(Family family, std::string_view key);
    /// An `Iterator` may still find its keys, so purge the range before it is used again.
    void erase(const KeyRange& range);
    void clear();
    /// From now on its keys count as a rewrite's, and not as the log's.
    void count_as_ingestion() { is_ingestion_ = true; }
    [[nodiscard]] bool empty() const;
    [[nodiscard]] std::size_t bytes() const;

   private:
    friend Storage;
    const Database& database_;
    std::unique_ptr<rocksdb::WriteBatch> batch_;
    std::array<std::uint64_t, family_names.size()> family_bytes_{};
    bool is_ingestion_ = false;
  };

  /// With `read_only`, calls that would change it fail with `refused`, and `sync` does nothing.
  /// `env` lets a test put faults beneath RocksDB.
  Storage(const std::filesystem::path& directory, const StoreOptions& options,
          rocksdb::Env* env = nullptr);
  ~Storage() override;
  /// Does the destructor's work, and throws the first failure to write since the open. Either way
  /// the directory is free. Nothing made from it may be left, and only the destructor may follow.
  void close();

  [[nodiscard]] Snapshot snapshot() const;
  /// Null where `snapshot` would wait for `ingest_for_good`.
  [[nodiscard]] Snapshot snapshot_at_once() const;
  bool get(Family family, std::string_view key, Read read, std::string& value) const;
  /// Calls `found` with the position and the value of each key that exists. Keys may repeat.
  void get_many(Family family, std::span<const std::string_view> keys, Read read,
                const std::function<void(std::size_t, std::string_view)>& found) const;

  /// Once one of these has failed, all later ones are refused: what the log holds is unknown.
  void write(Batch& batch, bool sync);
  void sync();
  /// Adds the runs' keys in one durable, atomic step, after making the log durable too. The runs do
  /// not overlap each other.
  void ingest(std::span<SortedRun> runs);
  /// The same, but `snapshot` waits meanwhile. Then, unless there is an older snapshot, the files
  /// need no sequence number, which RocksDB would soon rewrite them to be rid of.
  void ingest_for_good(std::span<SortedRun> runs);
  /// Waits for any checkpoint under way, as `ingest` would, and keeps the next from starting. Take
  /// it before a lock that writers need and that is held across `ingest`.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> hold_off_checkpoints();
  /// For a job that is about to add much to a family. Waits until writers are far from being held
  /// back, or nothing is under way that would make room, or some seconds have passed. `check` may
  /// throw to give that up. Hold no lock that a writer needs.
  void wait_for_room(Family family, const std::function<void()>& check) const;
  /// Less than this is not worth a file.
  [[nodiscard]] std::uint64_t short_run_bytes() const { return short_run_bytes_; }

  /// Frees the disk space of a range that has been erased.
  void reclaim(const KeyRange& range);
  /// Leaves no trace of erased ranges, which ascend in one family. No snapshot may be older than
  /// the erasure. If that cannot be done, the store refuses writes, so that the ranges stay unused
  /// and reads go on.
  void purge(std::span<const KeyRange> ranges);
  void purge(const KeyRange& range) { purge({&range, 1}); }
  void flush();
  void flush(Family family);
  void compact();
  void compact(const KeyRange& range);
  /// Compacts each family that is half deleted keys, or is read much and in many runs. Cheap if
  /// there is none. One thread at a time may call it: after writes, and when reads call `due`.
  void tidy();
  /// Call it before any read.
  void when_reads_want_tidying(std::function<void()> due);
  /// Makes `reclaim` and both of these give up, now and from now on.
  void stop_reclaiming();
  /// Whether no flush or compaction is running or due.
  [[nodiscard]] bool settled() const;

  /// Both count write buffers, and data that is dead but not yet compacted away.
  [[nodiscard]] std::uint64_t estimate_bytes(const KeyRange& range) const;
  [[nodiscard]] std::uint64_t estimate_keys(const KeyRange& range) const;
  /// Fills in the figures on disk bytes, the cache and stalls.
  void report(Statistics& statistics) const;

  std::unique_ptr<ScratchFile> new_scratch_file() override;

  static std::string version();

 private:
  void ingest(std::span<SortedRun> runs, bool holds_off_snapshots);

  friend class Checkpoint;
  friend class Iterator;
  friend SortedRun;
  std::unique_ptr<Database> database_;
  std::uint64_t short_run_bytes_;
};

}  // namespace regiondb::engine

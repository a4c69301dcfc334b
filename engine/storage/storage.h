#pragma once

// The seam over a back end: families of keys that sort as plain bytes, with snapshots and atomic
// batches. tests/storage/contract.h states what each must do.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "engine/sort/scratch.h"
#include "regiondb/reports.h"

namespace regiondb::engine {

class IteratorBody;
class RunBody;
class SortedRun;

/// Job records store these numbers.
enum class Family : std::uint8_t { catalog, rows, local_index, global_index, changes };
inline constexpr std::array<std::string_view, 5> family_names = {"default", "rows", "local_index",
                                                                 "global_index", "changes"};
inline std::string_view name_of(Family family) {
  return family_names.at(static_cast<std::size_t>(family));
}

inline void for_each_family(const std::function<void(Family)>& visit) {
  for (std::size_t family = 0; family < family_names.size(); ++family)
    visit(static_cast<Family>(family));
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

/// A state of a storage, which can be read for as long as this lives.
class Moment {
 public:
  virtual ~Moment() = default;
};

/// A back end's side of a `Storage::Batch`.
class BatchBody {
 public:
  virtual ~BatchBody() = default;
  virtual void put(Family family, std::string_view key, std::string_view value) = 0;
  virtual void erase(Family family, std::string_view key) = 0;
  virtual void erase(const KeyRange& range) = 0;
  virtual void clear() = 0;
  [[nodiscard]] virtual bool empty() const = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;

  bool is_ingestion = false;
};

/// Any thread may use it. Nothing that is made from it may outlive it.
class Storage : public Scratch {
 public:
  using Snapshot = std::shared_ptr<const Moment>;
  using Found = std::function<void(std::size_t, std::string_view)>;

  struct Read {
    /// Null for the latest state.
    const Moment* snapshot = nullptr;
    /// Without it, a read also goes past the caches of rows and entries.
    bool fill_cache = true;
  };

  /// Changes that are applied all or not at all.
  class Batch {
   public:
    explicit Batch(const Storage& storage) : body_(storage.new_batch()) {}
    void put(Family family, std::string_view key, std::string_view value) {
      body_->put(family, key, value);
    }
    void erase(Family family, std::string_view key) { body_->erase(family, key); }
    /// A get or an `Iterator` may still find its keys, so purge the range before it is used again.
    void erase(const KeyRange& range) { body_->erase(range); }
    void clear() { body_->clear(); }
    /// From now on its keys count as a rewrite's, and not as the log's.
    void count_as_ingestion() { body_->is_ingestion = true; }
    [[nodiscard]] bool empty() const { return body_->empty(); }
    [[nodiscard]] std::size_t bytes() const { return body_->bytes(); }
    /// For the back end that made it.
    BatchBody& body() { return *body_; }

   private:
    std::unique_ptr<BatchBody> body_;
  };

  /// Does the destructor's work, and throws the first failure to write since the open. Nothing made
  /// from it may be left, and only the destructor may follow.
  virtual void close() = 0;

  [[nodiscard]] virtual Snapshot snapshot() const = 0;
  virtual bool get(Family family, std::string_view key, Read read, std::string& value) const = 0;
  /// Calls `found` with the position and the value of each key that exists. Keys may repeat.
  virtual void get_many(Family family, std::span<const std::string_view> keys, Read read,
                        const Found& found) const = 0;
  virtual void write(Batch& batch, bool sync) = 0;
  /// Replaces a record of the catalog by what `change` makes of it, unsynced. It is empty if it is
  /// missing. The caller keeps this process's other threads out; `change` may run again.
  virtual void update(std::string_view key, const std::function<void(std::string&)>& change) {
    std::string record;
    get(Family::catalog, key, {}, record);
    change(record);
    Batch batch(*this);
    batch.put(Family::catalog, key, record);
    write(batch, /*sync=*/false);
  }
  /// Leaves no trace of erased ranges, which ascend in one family. No snapshot may be older than
  /// the erasure.
  virtual void purge(std::span<const KeyRange> ranges) = 0;
  void purge(const KeyRange& range) { purge({&range, 1}); }

  /// Whether it lies on other machines, where other processes write it too.
  [[nodiscard]] virtual bool is_shared() const { return false; }
  /// A hint to one that is: these ranges of one family, which are apart, will soon be walked.
  virtual void prefetch(std::span<const KeyRange> /*ranges*/, Read /*read*/) const {}

  /// Both may count data that is dead but still takes space.
  [[nodiscard]] virtual std::uint64_t estimate_bytes(const KeyRange& range) const = 0;
  [[nodiscard]] virtual std::uint64_t estimate_keys(const KeyRange& range) const = 0;
  /// Fills in what it knows of disk bytes, the cache and stalls.
  virtual void report(Statistics& statistics) const = 0;

  // For `Batch`, `Iterator` and `SortedRun`.

  [[nodiscard]] virtual std::unique_ptr<BatchBody> new_batch() const = 0;
  [[nodiscard]] virtual std::unique_ptr<IteratorBody> new_iterator(Read read, KeyRange range,
                                                                   bool reverse) const = 0;
  [[nodiscard]] virtual std::unique_ptr<IteratorBody> new_iterator_across_erasures(
      Read read, KeyRange range, const std::function<void()>& check) const = 0;
  [[nodiscard]] virtual std::unique_ptr<RunBody> new_run(Family family) = 0;

  // The rest concern a log and files of its own. A back end that has none leaves them as they are.

  virtual void sync() {}
  [[nodiscard]] virtual bool can_ingest() const { return false; }
  /// Adds the runs' keys in one durable, atomic step, after making the log durable too. The runs do
  /// not overlap each other. `snapshot` waits meanwhile.
  virtual void ingest_for_good(std::span<SortedRun> /*runs*/) {}
  /// Null where `snapshot` would wait for `ingest_for_good`.
  [[nodiscard]] virtual Snapshot snapshot_at_once() const { return snapshot(); }
  /// Waits for any checkpoint under way, as an ingestion would, and keeps the next from starting.
  /// Take it before a lock that writers need and that is held across an ingestion.
  [[nodiscard]] virtual std::unique_lock<std::recursive_mutex> hold_off_checkpoints() { return {}; }
  /// For a job that is about to add much to a family. Waits until writers are far from being held
  /// back, or nothing is under way that would make room, or some seconds have passed. `check` may
  /// throw to give that up. Hold no lock that a writer needs.
  virtual void wait_for_room(Family /*family*/, const std::function<void()>& /*check*/) const {}
  /// Less than this is not worth a file.
  [[nodiscard]] virtual std::uint64_t short_run_bytes() const { return INT64_MAX; }

  /// Frees the disk space of a range that has been erased.
  virtual void reclaim(const KeyRange& /*range*/) {}
  virtual void flush(Family /*family*/) {}
  virtual void compact(const KeyRange& /*range*/) {}
  void flush() {
    for_each_family([&](Family family) { flush(family); });
  }
  void compact() {
    for_each_family([&](Family family) { compact({family}); });
  }
  /// Clears away dead keys where that is due. Cheap if it is not. One thread at a time may call it:
  /// after writes, and when reads call `due`.
  virtual void tidy() {}
  /// Call it before any read.
  virtual void when_reads_want_tidying(const std::function<void()>& /*due*/) {}
  /// Makes `reclaim`, `compact` and `tidy` give up, now and from now on.
  virtual void stop_reclaiming() {}
  /// Whether no flush or compaction is running or due.
  [[nodiscard]] virtual bool settled() const { return true; }
};

}  // namespace regiondb::engine

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/mutex.h"
#include "region/catalog/tables.h"

namespace regiondb::region {

/// A storage snapshot and the catalog that goes with it. A reader keeps both to the end, so that no
/// later split, merge or drop can make it skip or repeat a row.
struct View {
  std::shared_ptr<const Tables> tables{};
  Storage::Snapshot snapshot{};

  [[nodiscard]] Storage::Read read(bool fill_cache = true) const {
    return {snapshot.get(), fill_cache};
  }
};

/// Keeps the catalog in memory and its records in step. Any thread may use it.
class Catalog {
 public:
  /// If `read_only`, an index whose entries follow older rules is shown as inactive.
  Catalog(Storage& storage, bool read_only);

  [[nodiscard]] std::shared_ptr<const Tables> tables() const;
  [[nodiscard]] View view() const;
  /// The latest state. Fails with `not_found` once the table has been dropped.
  [[nodiscard]] std::shared_ptr<const TableState> state_of(const TableLocks& table) const;

  /// For a table, an index or a region. No id that has been stored is ever given again.
  std::uint64_t new_id() { return next_id_++; }

  /// For a store that is closing: the stored counter may be one ahead.
  void save_next_id();

  /// Records that a rewrite is about to fill these ranges, so that they are erased if it never
  /// ends. It is durable before anything in them is: the log keeps its order, and ingestion syncs
  /// it.
  void intend(std::uint64_t table_id, std::span<const KeyRange> ranges);
  void abandon(std::uint64_t table_id, std::span<const KeyRange> ranges);

  /// Writes `batch` with the records that differ, unsynced, and makes `after` the table's state.
  /// Either state may be null. The table's gate must be closed. Returns the ranges that it erased.
  std::vector<KeyRange> publish(const TableState* before, std::shared_ptr<TableState> after,
                                Storage::Batch& batch);

 private:
  /// A change that is being written, and the value of `next_id` that shows it in a snapshot.
  struct Pending {
    std::shared_ptr<const Tables> tables{};
    std::uint64_t stored_next_id = 0;
  };

  /// Writes the batch, and makes `next` the catalog.
  void write(Storage::Batch& batch, std::shared_ptr<const Tables> next) REQUIRES(write_mutex_);

  Storage& storage_;
  std::atomic<std::uint64_t> next_id_;
  mutable engine::Mutex write_mutex_;
  std::uint64_t stored_next_id_ GUARDED_BY(write_mutex_) = 0;
  /// Never held during a write, so that readers wait for none.
  mutable engine::Mutex mutex_;
  std::shared_ptr<const Tables> tables_ GUARDED_BY(mutex_);
  Pending pending_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::region

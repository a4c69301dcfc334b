#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/failure.h"
#include "engine/mutex.h"
#include "region/base/per_thread.h"
#include "region/catalog/identities.h"
#include "region/catalog/store_clock.h"
#include "region/catalog/tables.h"

namespace regiondb::region {

/// A storage snapshot and the catalog that goes with it. A reader keeps both to the end, so that no
/// later split, merge or drop can make it skip or repeat a row.
struct View {
  std::shared_ptr<const Tables> tables{};
  Storage::Snapshot snapshot{};
  /// Rows that had expired by then are hidden. It is set only if some table has a TTL.
  Timestamp time{};

  [[nodiscard]] Timestamp time_for(const TableState& table) const {
    return table.pause ? table.pause->limit(time) : time;
  }
  [[nodiscard]] Storage::Read read(bool fill_cache = true) const {
    return {snapshot.get(), fill_cache};
  }
};

/// Keeps the catalog in memory and its records in step. Any thread may use it.
class Catalog {
 public:
  /// If `read_only`, an index whose entries follow older rules is shown as inactive.
  Catalog(Storage& storage, bool read_only, StoreClock::Source time);

  [[nodiscard]] StoreClock& clock() const { return clock_; }
  [[nodiscard]] Identities& identities() const { return identities_; }

  [[nodiscard]] std::shared_ptr<const Tables> tables() const;
  [[nodiscard]] View view() const;
  /// For a read of one key, which needs no snapshot unless the catalog changes meanwhile. If it
  /// does, `read` is called again with one.
  template <typename Read>
  auto read_latest(const Read& read) const {
    const std::uint64_t version = version_;
    auto result = engine::guarded([&] { return read(timed({tables()})); });
    return is_still(version) ? std::move(result).value() : read(view());
  }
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
  std::vector<KeyRange> publish(const TableState* before, const std::shared_ptr<TableState>& after,
                                Storage::Batch& batch);

 private:
  /// A change that is being written, and the value of `next_id` that shows it in a snapshot.
  struct Pending {
    std::shared_ptr<const Tables> tables{};
    std::uint64_t stored_next_id = 0;
  };

  /// The catalog, behind a lock and a count of owners that few threads share.
  struct Copy {
    engine::Mutex mutex;
    std::shared_ptr<const Tables> tables GUARDED_BY(mutex);
  };
  using Copies = std::array<std::shared_ptr<const Tables>, PerThread<Copy>::count>;

  [[nodiscard]] bool is_still(std::uint64_t version) const {
    return version % 2 == 0 && version_ == version;
  }
  /// The time is taken last, so that no row in the snapshot is newer.
  [[nodiscard]] View timed(View view) const {
    if (view.tables->any_expires()) view.time = clock_.now();
    return view;
  }
  static Copies copies_of(const std::shared_ptr<const Tables>& tables);
  /// Leaves the old ones in `copies`.
  void hand_out(Copies& copies);
  /// Writes the batch, and makes `next` the catalog.
  void write(Storage::Batch& batch, std::shared_ptr<const Tables> next) REQUIRES(write_mutex_);

  Storage& storage_;
  mutable StoreClock clock_;
  mutable Identities identities_{storage_};
  std::atomic<std::uint64_t> next_id_;
  mutable engine::Mutex write_mutex_;
  std::uint64_t stored_next_id_ GUARDED_BY(write_mutex_) = 0;
  /// Never held during a write, so that readers wait for none.
  mutable engine::Mutex mutex_;
  std::shared_ptr<const Tables> tables_ GUARDED_BY(mutex_);
  Pending pending_ GUARDED_BY(mutex_);
  /// Odd during a change. Only then do readers take `mutex_`.
  std::atomic<std::uint64_t> version_;
  mutable PerThread<Copy> copies_;
};

}  // namespace regiondb::region

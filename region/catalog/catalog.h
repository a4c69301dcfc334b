#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/failure.h"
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
  virtual ~Catalog() = default;

  [[nodiscard]] StoreClock& clock() const { return clock_; }
  [[nodiscard]] Identities& identities() const { return identities_; }

  [[nodiscard]] virtual std::shared_ptr<const Tables> tables() const = 0;
  /// Perhaps without other processes' latest changes, which take a request to learn of.
  [[nodiscard]] virtual std::shared_ptr<const Tables> known_tables() const { return tables(); }
  [[nodiscard]] virtual View view() const = 0;
  /// For a read of one key, which needs no snapshot unless the catalog changes meanwhile. If it
  /// does, `read` is called again with one.
  template <typename Read>
  auto read_latest(const Read& read) const {
    const std::uint64_t version = version_;
    if (version % 2 != 0) return read(view());
    auto result = engine::guarded([&] { return read(timed({tables()})); });
    return version_ == version ? std::move(result).value() : read(view());
  }
  /// The latest state. Fails with `not_found` once the table has been dropped.
  [[nodiscard]] std::shared_ptr<const TableState> state_of(const TableLocks& table) const;
  /// The same for whoever has the table's turn, and so knows its regions by position.
  [[nodiscard]] std::shared_ptr<const TableState> state_in_turn(const TableLocks& table) const {
    std::shared_ptr<const TableState> state = state_of(table);
    table.turns.confirm();
    return state;
  }

  /// For a table, an index or a region. No id that has been stored is ever given again.
  virtual std::uint64_t new_id() = 0;
  /// For a store that is closing: the stored counter may be ahead.
  virtual void save_next_id() {}

  /// Pools what this process and the others know of the sizes of the table's regions.
  virtual void share_sizes(const TableState& /*table*/) {}

  /// Records that a rewrite is about to fill these ranges, so that they are erased if it never
  /// ends. It is durable before anything in them is.
  virtual void intend(const TableLocks& table, std::span<const KeyRange> ranges) = 0;
  virtual void abandon(std::uint64_t table_id, std::span<const KeyRange> ranges) = 0;

  /// Writes `batch` with the records that differ, unsynced, and makes `after` the table's state.
  /// Either state may be null. The table's gate must be closed. Returns the ranges that it erased.
  std::vector<KeyRange> publish(const TableState* before, const std::shared_ptr<TableState>& after,
                                Storage::Batch& batch);

 protected:
  Catalog(Storage& storage, StoreClock::Source time)
      : clock_(storage, std::move(time)), identities_(storage) {}

  /// The rest of `publish`, once the batch has the records.
  virtual void install(const TableState* before, const std::shared_ptr<TableState>& after,
                       Storage::Batch& batch) = 0;
  /// The time is taken last, so that no row in the snapshot is newer.
  [[nodiscard]] View timed(View view) const {
    if (view.tables->any_expires()) view.time = clock_.now();
    return view;
  }

  /// Odd while `tables` may not go with the latest rows.
  std::atomic<std::uint64_t> version_;

 private:
  mutable StoreClock clock_;
  mutable Identities identities_;
};

}  // namespace regiondb::region

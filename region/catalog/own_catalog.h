#pragma once

#include <array>

#include "engine/mutex.h"
#include "region/base/per_thread.h"
#include "region/catalog/catalog.h"

namespace regiondb::region {

/// The catalog of a store that no other process writes.
class OwnCatalog final : public Catalog {
 public:
  /// If `read_only`, an index whose entries follow older rules is shown as inactive.
  OwnCatalog(Storage& storage, bool read_only, StoreClock::Source time);

  [[nodiscard]] std::shared_ptr<const Tables> tables() const override;
  [[nodiscard]] View view() const override;
  std::uint64_t new_id() override { return next_id_++; }
  void save_next_id() override;
  /// The log keeps its order, and ingestion syncs it.
  void intend(const TableLocks& table, std::span<const KeyRange> ranges) override;
  void abandon(std::uint64_t table_id, std::span<const KeyRange> ranges) override;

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

  void install(const TableState* before, const std::shared_ptr<TableState>& after,
               Storage::Batch& batch) override;
  static Copies copies_of(const std::shared_ptr<const Tables>& tables);
  /// Leaves the old ones in `copies`.
  void hand_out(Copies& copies);
  /// Writes the batch, and makes `next` the catalog.
  void write(Storage::Batch& batch, std::shared_ptr<const Tables> next) REQUIRES(write_mutex_);

  Storage& storage_;
  std::atomic<std::uint64_t> next_id_;
  mutable engine::Mutex write_mutex_;
  std::uint64_t stored_next_id_ GUARDED_BY(write_mutex_) = 0;
  /// Never held during a write, so that readers wait for none. They take it only during a change.
  mutable engine::Mutex mutex_;
  std::shared_ptr<const Tables> tables_ GUARDED_BY(mutex_);
  Pending pending_ GUARDED_BY(mutex_);
  mutable PerThread<Copy> copies_;
};

}  // namespace regiondb::region

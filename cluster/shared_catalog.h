#pragma once

// Each process has a copy of the catalog. The head record counts the changes to it, so a snapshot's
// first read tells whether the copy goes with it, and the tables' Sharing records what to reload.

#include <functional>
#include <map>
#include <memory>

#include "cluster/keys.h"
#include "cluster/lease.h"
#include "cluster/sharing.h"
#include "region/catalog/catalog.h"

namespace regiondb::cluster {

class SharedCatalog final : public region::Catalog {
 public:
  /// One version.
  struct Known {
    std::uint64_t version = 0;
    std::shared_ptr<const region::Tables> tables = std::make_shared<region::Tables>();
    /// By table id.
    std::map<std::uint64_t, Sharing> sharing{};
  };

  /// Makes the store if it is missing and the options allow that.
  SharedCatalog(SharedStorage& storage, const StoreOptions& options,
                const std::stop_token& closing);

  [[nodiscard]] SharedStorage& storage() const { return storage_; }
  Leases& leases() { return leases_; }
  [[nodiscard]] const std::stop_token& closing() const { return closing_; }
  [[nodiscard]] std::shared_ptr<const Known> known() const;
  [[nodiscard]] std::shared_ptr<const Known> latest() const { return look().first; }

  [[nodiscard]] std::shared_ptr<const region::Tables> tables() const override {
    return latest()->tables;
  }
  [[nodiscard]] std::shared_ptr<const region::Tables> known_tables() const override {
    return known()->tables;
  }
  [[nodiscard]] region::View view() const override;
  std::uint64_t new_id() override;
  void share_sizes(const TableState& table) override;
  void intend(const TableLocks& table, std::span<const KeyRange> ranges) override;
  void abandon(std::uint64_t table_id, std::span<const KeyRange> ranges) override;

  /// Commits `batch` as the next version, which `edit` makes of the latest. It may change one
  /// table's Sharing or remove it, and may run again.
  void change(std::uint64_t table_id, Storage::Batch& batch,
              const std::function<void(const Attempt&, Known&)>& edit);

 private:
  void install(const TableState* before, const std::shared_ptr<TableState>& after,
               Storage::Batch& batch) override;
  /// The latest version, and a snapshot that goes with it.
  [[nodiscard]] std::pair<std::shared_ptr<const Known>, Storage::Snapshot> look() const;
  [[nodiscard]] std::uint64_t version_at(Storage::Read read) const;
  void catch_up(Storage::Read read) const REQUIRES(change_mutex_);
  void take_over(TableState& fresh, const TableState* old) const;
  void add_outer_locks(TableLocks& table) const;
  void set_known(Known next) const REQUIRES(change_mutex_);

  SharedStorage& storage_;
  std::stop_token closing_;
  Leases leases_;
  mutable engine::Mutex change_mutex_;
  mutable engine::Mutex mutex_;
  mutable std::shared_ptr<const Known> known_ GUARDED_BY(mutex_) = std::make_shared<Known>();

  /// Ids that are reserved. They last for one version, so that a table's later index has a higher
  /// one.
  struct Ids {
    std::uint64_t version = 0;
    std::uint64_t next = 0;
    std::uint64_t end = 0;
    std::uint64_t given = 0;
  };
  engine::Mutex ids_mutex_;
  Ids ids_ GUARDED_BY(ids_mutex_);
  engine::Mutex sizes_mutex_;
};

}  // namespace regiondb::cluster

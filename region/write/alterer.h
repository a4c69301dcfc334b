#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "region/catalog/catalog.h"
#include "region/feed/feed.h"

namespace regiondb::region {

/// The one way by which changes to tables' states are committed. Any thread may use it.
class Alterer {
 public:
  /// All must outlive it.
  Alterer(const StoreOptions& options, Storage& storage, Catalog& catalog, Feed& feed,
          const Upkeep& upkeep)
      : options_(options), storage_(storage), catalog_(catalog), feed_(feed), upkeep_(upkeep) {}

  std::shared_ptr<TableLocks> create_table(const TableSpec& spec,
                                           const std::vector<Key>& split_points,
                                           const Mandate& mandate = {});
  void drop_table(std::string_view name, const Mandate& mandate = {});

  /// With the gate closed, lets `edit` change a copy of the table's state and add to the batch that
  /// stores it, and publishes the copy. If anything throws, nothing has changed.
  void alter(TableLocks& table, const std::function<void(TableState&, Storage::Batch&)>& edit,
             const Mandate& mandate = {});
  /// The same for a change that the user asked for, which is then as durable as a write.
  void define(TableLocks& table, const std::function<void(TableState&)>& edit,
              const Mandate& mandate = {});
  /// `Catalog::publish`, with the feed's record of it and the background work that follows from it.
  void publish(const TableState* before, const std::shared_ptr<TableState>& after,
               Storage::Batch& batch, const Mandate& mandate = {});
  /// The same with a record that does not follow from the two states.
  void publish(const TableState* before, const std::shared_ptr<TableState>& after,
               Storage::Batch& batch, const Mandate& mandate, const FeedRecord& record);

  void make_durable() {
    if (options_.sync) storage_.sync();
  }

 private:
  const StoreOptions& options_;
  Storage& storage_;
  Catalog& catalog_;
  Feed& feed_;
  const Upkeep& upkeep_;
};

}  // namespace regiondb::region

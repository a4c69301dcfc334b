#pragma once

#include <memory>
#include <span>
#include <utility>

#include "region/api/core.h"
#include "regiondb/store.h"

namespace regiondb::region {

/// The one friend of the public handles: it makes them, and looks inside.
struct Handles {
  static Store store(std::shared_ptr<Core> core) { return Store(std::move(core)); }
  static const std::shared_ptr<Core>& core_of(const Store& store) { return store.core_; }

  static Table table(std::shared_ptr<Core> core, std::shared_ptr<TableLocks> locks) {
    return Table(std::make_shared<TableHandle>(TableHandle{std::move(core), std::move(locks)}));
  }
  static const std::shared_ptr<const TableHandle>& handle_of(const Table& table) {
    return table.handle_;
  }

  static std::shared_ptr<const View> new_view(const std::shared_ptr<Core>& core) {
    auto view = std::make_shared<View>(core->catalog.view());
    view->owner = core;
    return view;
  }
  static Snapshot snapshot(const std::shared_ptr<Core>& core) { return Snapshot(new_view(core)); }
  static const std::shared_ptr<const View>& view_of(const Snapshot& snapshot) {
    return snapshot.view_;
  }

  static Cursor cursor(std::unique_ptr<Reader> reader);
  static FeedCursor feed_cursor(std::unique_ptr<FeedReader> reader);
  static Loader loader(std::unique_ptr<Load> load);
  static const std::vector<BatchStep>& steps_of(const Batch& batch) { return batch.steps_; }
};

}  // namespace regiondb::region

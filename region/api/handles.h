#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "region/api/core.h"
#include "regiondb/store.h"

namespace regiondb::region {

/// What a Batch keeps of a step.
struct BatchStep {
  WriteKind kind = WriteKind::insert;
  std::shared_ptr<const TableHandle> table{};
  Fields fields{};
  Key key{};
  Modifier modifier{};
  std::optional<Expression> condition{};
};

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

  /// With `region`, a scan of the rows keeps to the region at that position.
  static Cursor cursor(const TableHandle& table, std::shared_ptr<const View> view, const Scan& scan,
                       std::optional<std::size_t> region = {});
  static FeedCursor feed_cursor(std::shared_ptr<Core> core,
                                const std::optional<FeedPosition>& after);
  static Loader loader(const TableHandle& table, const std::vector<std::string>& columns);
  static const std::vector<BatchStep>& steps_of(const Batch& batch) { return batch.steps_; }
};

/// The view that `snapshot` names, or a new one.
std::shared_ptr<const View> view_for(const TableHandle& table,
                                     const std::optional<Snapshot>& snapshot);

}  // namespace regiondb::region

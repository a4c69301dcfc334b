#pragma once

#include <memory>

#include "region/catalog/catalog.h"
#include "region/read/overlay.h"
#include "region/read/read_set.h"

namespace regiondb::region {

/// What makes a view a transaction's: reads see its writes, and are noted.
struct Workspace {
  explicit Workspace(const StoreOptions& options) : reads(options) {}

  Overlay writes;
  ReadSet reads;
  /// When it last wrote to a timed table.
  Timestamp last_write;
};

/// What a read looks at.
struct Vantage {
  View view{};
  /// Null outside a transaction that may write.
  std::shared_ptr<Workspace> workspace{};
  /// Of the workspace's writes. The default is the latest.
  Overlay::Moment moment{};

  /// Whether a row with this deadline is still there. A transaction then depends on that.
  [[nodiscard]] bool shows(const TableState& table, Timestamp deadline) const {
    if (deadline <= view.time_for(table)) return false;
    if (workspace) workspace->reads.add_deadline(table, deadline);
    return true;
  }
};

}  // namespace regiondb::region

#pragma once

#include <memory>

#include "region/catalog/catalog.h"
#include "region/read/overlay.h"
#include "region/read/read_set.h"

namespace regiondb::region {

/// What makes a view a transaction's: reads see its writes, and are noted.
struct Workspace {
  explicit Workspace(std::uint64_t read_set_bytes) : reads(read_set_bytes) {}

  Overlay writes;
  ReadSet reads;
};

/// What a read looks at.
struct Vantage {
  View view{};
  /// Null outside a transaction that may write.
  std::shared_ptr<Workspace> workspace{};
  /// Of the workspace's writes. The default is the latest.
  Overlay::Moment moment{};
};

}  // namespace regiondb::region

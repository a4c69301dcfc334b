#pragma once

#include <memory>
#include <vector>

#include "query/syntax/select.h"

namespace regiondb::query {

/// Makes one row of each group: its keys, and then its aggregates. Groups come in key order.
struct Grouping {
  std::vector<SortKey> keys{};
  Nodes aggregates{};
  /// On the rows that it makes; may be null.
  NodePtr having{};
  std::shared_ptr<const std::vector<Column>> columns{};
  bool is_distinct = false;
};

}  // namespace regiondb::query

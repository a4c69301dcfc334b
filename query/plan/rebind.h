#pragma once

// Moving bound expressions from one row to another.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "query/syntax/select.h"

namespace regiondb::query {

/// The node with each column replaced by one of the same type.
NodePtr with_columns(const NodePtr& node, const std::function<NodePtr(const NodePtr&)>& replace);
/// For a row that starts at `first` of the node's.
NodePtr shifted(const NodePtr& node, std::size_t first);
/// Those that the nodes read and `more`, ascending and each once, as `more` is.
std::vector<std::size_t> columns_in(Nodes nodes, std::span<const std::size_t> more = {});
Nodes expressions_of(std::span<const SortKey> keys);
std::size_t terms_in(const Node& node);

}  // namespace regiondb::query

#include "query/plan/rebind.h"

#include <algorithm>
#include <iterator>

namespace regiondb::query {

NodePtr with_columns(const NodePtr& node, const std::function<NodePtr(const NodePtr&)>& replace) {
  if (node->operation == Operation::column) return replace(node);
  if (node->operands.empty()) return node;
  const auto copy = std::make_shared<Node>(*node);
  for (NodePtr& operand : copy->operands) operand = with_columns(operand, replace);
  return copy;
}

NodePtr shifted(const NodePtr& node, std::size_t first) {
  if (first == 0) return node;
  return with_columns(node, [&](const NodePtr& column) {
    auto copy = std::make_shared<Node>(*column);
    copy->slot -= static_cast<std::uint32_t>(first);
    return copy;
  });
}

std::vector<std::size_t> columns_in(Nodes nodes, std::span<const std::size_t> more) {
  const std::vector<std::size_t> read =
      engine::columns_read({.operation = Operation::row, .operands = std::move(nodes)});
  std::vector<std::size_t> all;
  std::ranges::set_union(read, more, std::back_inserter(all));
  return all;
}

Nodes expressions_of(std::span<const SortKey> keys) {
  Nodes expressions;
  for (const SortKey& key : keys) expressions.push_back(key.expression);
  return expressions;
}

std::size_t terms_in(const Node& node) {
  std::size_t terms = 1;
  for (const NodePtr& operand : node.operands) terms += terms_in(*operand);
  return terms;
}

}  // namespace regiondb::query

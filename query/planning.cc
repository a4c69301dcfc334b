#include "query/planning.h"

#include <algorithm>

#include "engine/expression/sql_text.h"

namespace regiondb::query {

NodePtr Planning::variable_for(const Node& value) {
  return std::make_shared<const Node>(Node{.operation = Operation::parameter,
                                           .place = value.place,
                                           .name = engine::to_sql(value),
                                           .type = value.type,
                                           .slot = slots++});
}

bool Planning::varies(const Node& node) const {
  if (node.operation == Operation::parameter) return node.slot >= statement.parameter_count;
  return std::ranges::any_of(node.operands, [&](const NodePtr& x) { return varies(*x); });
}

}  // namespace regiondb::query

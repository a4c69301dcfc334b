#include "query/syntax/calls.h"

#include "engine/names.h"
#include "query/syntax/builder.h"

namespace regiondb::query {

NodePtr call_at(const Name& function, Nodes arguments, bool distinct) {
  NodePtr call = engine::make_call(function.text, std::move(arguments), function.place);
  engine::check_valid(*call);
  if (call->operands.empty()) {
    engine::fail_at(function.place, ErrorCode::syntax, "COUNT needs * or an argument");
  }
  if (!distinct) return call;
  if (!engine::is_aggregate(call->operation)) {
    engine::fail_at(function.place, ErrorCode::syntax, "{} does not take DISTINCT", function.text);
  }
  Node node = *call;
  node.distinct = true;
  return std::make_shared<const Node>(std::move(node));
}

NodePtr call_on_star(const Name& function) {
  if (!engine::same_name(function.text, "COUNT")) {
    engine::fail_at(function.place, ErrorCode::syntax, "{} does not take *", function.text);
  }
  return node_at({.place = function.place}, Operation::count, {});
}

}  // namespace regiondb::query

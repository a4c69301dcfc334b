#include "query/syntax/calls.h"

#include "engine/functions/function.h"
#include "engine/names.h"
#include "query/syntax/builder.h"

namespace regiondb::query {
namespace {

/// Of the function so named, if there is one.
std::optional<Operation> operation_named(const Name& function) {
  const engine::Function* const row = engine::find_function(function.text, 0);
  return row != nullptr ? std::optional(row->operation) : std::nullopt;
}

bool needs_within_group(const Name& function) {
  const auto operation = operation_named(function);
  return operation && engine::is_ordered_aggregate(*operation);
}

Node checked_call(const Name& function, Nodes arguments) {
  const NodePtr call = engine::make_call(function.text, std::move(arguments), function.place);
  engine::check_valid(*call);
  return *call;
}

}  // namespace

NodePtr call_at(const Name& function, Nodes arguments, bool distinct) {
  if (needs_within_group(function)) {
    engine::fail_at(function.place, ErrorCode::unsupported,
                    "{} needs WITHIN GROUP (ORDER BY ...); window functions are not supported",
                    function.text);
  }
  Node call = checked_call(function, std::move(arguments));
  if (call.operation == Operation::count && call.operands.empty()) {
    engine::fail_at(function.place, ErrorCode::syntax, "COUNT needs * or an argument");
  }
  if (distinct && !engine::is_aggregate(call.operation)) {
    engine::fail_at(function.place, ErrorCode::syntax, "{} does not take DISTINCT", function.text);
  }
  call.distinct = distinct || engine::same_name(function.text, "APPROX_COUNT_DISTINCT");
  return std::make_shared<const Node>(std::move(call));
}

NodePtr call_on_star(const Name& function) {
  if (operation_named(function) != Operation::count) {
    engine::fail_at(function.place, ErrorCode::syntax, "{} does not take *", function.text);
  }
  return node_at({.place = function.place}, Operation::count, {});
}

NodePtr call_within_group(const Name& function, Nodes arguments, const SortKey& key) {
  if (!needs_within_group(function)) {
    // An unknown function is the first thing wrong.
    checked_call(function, std::move(arguments));
    engine::fail_at(function.place, ErrorCode::syntax, "{} does not take WITHIN GROUP",
                    function.text);
  }
  const std::size_t wanted = engine::signature_of(*operation_named(function)).min_operands - 1;
  if (arguments.size() != wanted) {
    engine::fail_at(function.place, ErrorCode::invalid_argument, "{} takes {} argument{}",
                    function.text, wanted, wanted == 1 ? "" : "s");
  }
  Node call = checked_call(function, followed_by(std::move(arguments), key.expression));
  call.slot = (key.direction == Direction::descending ? engine::key_descending : 0) |
              (key.nulls_largest ? engine::key_nulls_largest : 0);
  return std::make_shared<const Node>(std::move(call));
}

NodePtr ilike_at(Place place, NodePtr text, NodePtr pattern, NodePtr escape) {
  Nodes operands{std::move(text), std::move(pattern)};
  if (escape) operands.push_back(std::move(escape));
  for (NodePtr& operand : operands)
    operand = node_at({.place = place}, Operation::lower, {operand});
  return node_at({.place = place}, Operation::like, std::move(operands));
}

}  // namespace regiondb::query

#include "engine/expression/bind.h"

#include <algorithm>

#include "engine/expression/evaluate.h"
#include "engine/expression/typing.h"
#include "engine/expression/value_set.h"
#include "engine/names.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

bool is_constant(const NodePtr& node) {
  return node->operation == Operation::constant ||
         (node->operation == Operation::row && std::ranges::all_of(node->operands, is_constant));
}

bool takes_row_values(Operation operation) {
  return is_comparison(operation) || operation == Operation::between ||
         operation == Operation::in_list;
}

std::vector<Type> types_of(const NodePtr& comparand) {
  std::vector<Type> types;
  for (const NodePtr& part : parts_of(comparand)) types.push_back(part->type);
  return types;
}

NodePtr in_set_node(const NodePtr& sought, std::vector<Key> rows) {
  return std::make_shared<const Node>(
      Node{.operation = Operation::in_set,
           .operands = {sought},
           .place = sought->place,
           .type = Type::boolean(),
           .set = std::make_shared<const ValueSet>(std::move(rows), types_of(sought))});
}

/// What cannot be computed is left to fail if a row ever needs it, as in a CASE it may not.
NodePtr folded(Node node) {
  if (node.operation != Operation::row && std::ranges::all_of(node.operands, is_constant)) {
    if (auto value = guarded([&] { return evaluate(node, {}); }); value.ok()) {
      node = {.place = node.place, .value = std::move(value).value(), .type = node.type};
    }
  }
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace

NodePtr Binder::bind(const NodePtr& node) {
  if (node->operation == Operation::row) {
    fail_at(node->place, ErrorCode::type_mismatch, "a row value can only be compared");
  }
  return bind_comparand(node);
}

NodePtr Binder::bind_condition(const NodePtr& node, std::string_view user) {
  NodePtr condition = bind(node);
  require_kind(*condition, {Type::Kind::boolean}, user, "a BOOLEAN");
  return condition;
}

NodePtr Binder::bind_comparand(const NodePtr& node) {
  check_valid(*node);
  const Operation operation = node->operation;
  if (operation == Operation::constant) {
    at(node->place, [&] { check_value(node->value); });
    return bound_constant(node->value, node->place);
  }
  if (operation == Operation::column || operation >= Operation::first_transient) {
    return resolve(node);
  }
  std::vector<NodePtr> operands = terms_of(*node);
  for (NodePtr& operand : operands) {
    operand = takes_row_values(operation) ? bind_comparand(operand) : bind(operand);
  }
  return typed({.operation = operation,
                .operands = std::move(operands),
                .place = node->place,
                .type = node->type});
}

NodePtr Binder::resolve(const NodePtr& node) {
  if (node->operation != Operation::column) {
    fail_at(node->place, ErrorCode::invalid_argument, "{} is not allowed here",
            signature_of(node->operation).spelling);
  }
  for (std::size_t position = 0; position < columns_.size(); ++position) {
    if (same_name(columns_[position].name, node->name)) {
      return bound_column(position, columns_[position], node->place);
    }
  }
  std::vector<std::string> known;
  for (const Column& column : columns_) known.push_back(column.name);
  fail_at(node->place, ErrorCode::not_found, "no column named {}{}", node->name,
          suggestion(node->name, known));
}

NodePtr bound_constant(Value value, Place place) {
  const Type type = type_of(value);
  return std::make_shared<const Node>(
      Node{.place = place, .value = std::move(value), .type = type});
}

NodePtr bound_column(std::size_t position, const Column& column, Place place) {
  return std::make_shared<const Node>(Node{.operation = Operation::column,
                                           .place = place,
                                           .name = column.name,
                                           .type = column.type,
                                           .slot = static_cast<std::uint32_t>(position)});
}

NodePtr typed(Node node) {
  at(node.place, [&] { infer_type(node); });
  if (node.operation != Operation::in_list || is_constant(node.operands[0]) ||
      !std::all_of(node.operands.begin() + 1, node.operands.end(), is_constant)) {
    return folded(std::move(node));
  }
  std::vector<Key> rows;
  for (const NodePtr& item : std::span(node.operands).subspan(1)) {
    Key& row = rows.emplace_back();
    for (const NodePtr& part : parts_of(item)) row.push_back(part->value);
  }
  return in_set_node(node.operands[0], std::move(rows));
}

NodePtr bound_in_set(const NodePtr& sought, std::vector<Key> rows, std::span<const Type> types) {
  Node model{.operation = Operation::row, .place = sought->place};
  for (const Type type : types) {
    model.operands.push_back(bound_column(0, {.type = type}, sought->place));
  }
  Node comparison{.operation = Operation::equal, .operands = {sought}, .place = sought->place};
  comparison.operands.push_back(types.size() == 1 ? model.operands[0]
                                                  : std::make_shared<const Node>(model));
  infer_type(comparison);
  return in_set_node(comparison.operands[0], std::move(rows));
}

void check_value(const Value& value) {
  const bool doubtful = value.is<std::string>()
                            ? !is_utf8(value.as<std::string>())
                            : value.is<Decimal>() || value.is<Date>() || value.is<Timestamp>();
  if (!doubtful) return;
  Value copy = value;
  const Type type = type_of(value);
  check_type(type);
  assign_as(copy, type);
}

}  // namespace regiondb::engine

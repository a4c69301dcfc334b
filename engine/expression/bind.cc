#include "engine/expression/bind.h"

#include <algorithm>
#include <map>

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

/// Turns many `column = constant` under an OR into one IN, and `<>` under an AND into one NOT IN,
/// so that a row costs a search and not a pass over them all.
void gather_sets(Node& chain) {
  constexpr std::size_t worthwhile = 16;
  if (chain.operands.size() < worthwhile) return;
  const bool is_or = chain.operation == Operation::disjunction;
  std::map<std::uint32_t, std::pair<NodePtr, std::vector<Key>>> sets;
  std::erase_if(chain.operands, [&](const NodePtr& term) {
    if (term->operation != (is_or ? Operation::equal : Operation::not_equal)) return false;
    const std::size_t side = term->operand(0).operation == Operation::column ? 0 : 1;
    const NodePtr& column = term->operands[side];
    const Node& constant = term->operand(1 - side);
    if (column->operation != Operation::column || constant.operation != Operation::constant) {
      return false;
    }
    auto& [sought, rows] = sets[column->slot];
    sought = column;
    rows.push_back({constant.value});
    return true;
  });
  // In front, where they still guard the terms that could fail.
  std::vector<NodePtr> tests;
  for (auto& [position, set] : sets) {
    const NodePtr in = in_set_node(set.first, std::move(set.second));
    tests.push_back(is_or ? in : typed({.operation = Operation::negation, .operands = {in}}));
  }
  chain.operands.insert(chain.operands.begin(), tests.begin(), tests.end());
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
    at(node->place, [&] { checked_type_of(node->value); });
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
  if (is_chain(node.operation)) {
    gather_sets(node);
    if (node.operands.size() == 1) return node.operands[0];
  }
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

Type checked_type_of(const Value& value) {
  if (value.is<std::string>() && !is_utf8(value.as<std::string>())) {
    fail(ErrorCode::out_of_range, "the text {} is not UTF-8", describe(value));
  }
  return type_of(value);
}

}  // namespace regiondb::engine

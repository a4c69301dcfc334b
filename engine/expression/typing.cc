#include "engine/expression/typing.h"

#include <algorithm>

#include "engine/expression/bind.h"
#include "engine/functions/function.h"
#include "engine/value/arithmetic.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"
#include "engine/value/day_arithmetic.h"
#include "engine/value/decimal.h"

namespace regiondb::engine {
namespace {

/// A text literal or parameter, which beside a date or timestamp is read as one. A parameter
/// with a name stands for a column.
bool is_given_text(const Node& node) {
  return node.type.kind == Type::Kind::varchar &&
         (node.operation == Operation::constant ||
          (node.operation == Operation::parameter && node.name.empty()));
}

/// Whether a CAST to the DECIMAL `type`, whose scale is no less than the node's, loses nothing.
bool always_fits(const Node& number, Type type) {
  constexpr int bigint_digits = 19;
  if (is_integer(number.type)) return bigint_digits + type.scale <= type.precision;
  // Any computed decimal, which may have a scale of its own, has the greatest precision.
  return number.type.precision - number.type.scale + type.scale <= type.precision;
}

void convert_operand(NodePtr& operand, Type type) {
  if (operand->type.kind == Type::Kind::null || widened(operand->type) == widened(type)) return;
  if (type.kind == Type::Kind::decimal && !always_fits(*operand, type)) {
    operand = typed({.operation = Operation::add,
                     .operands = {operand, bound_constant(Decimal{0, type.scale})},
                     .place = operand->place});
    return;
  }
  if (is_given_text(*operand) && operand->operation == Operation::constant) {
    operand = bound_constant(at(operand->place, [&] { return cast_as(operand->value, type); }),
                             operand->place);
    return;
  }
  operand = typed(
      {.operation = Operation::cast, .operands = {operand}, .place = operand->place, .type = type});
}

void set_parts(NodePtr& row, std::vector<NodePtr> parts) {
  if (parts == row->operands) return;
  row = std::make_shared<const Node>(
      Node{.operation = Operation::row, .operands = std::move(parts), .place = row->place});
}

void check_all_comparable(NodePtr& left, std::span<NodePtr* const> rights) {
  // Converting the left side calls for a second look.
  for (NodePtr checked; checked != left;) {
    checked = left;
    for (NodePtr* right : rights) check_comparable(left, *right);
  }
}

std::vector<NodePtr*> operands_from(Node& node, std::size_t first) {
  std::vector<NodePtr*> operands;
  for (NodePtr& operand : std::span(node.operands).subspan(first)) operands.push_back(&operand);
  return operands;
}

/// Converts the alternatives of a CASE or COALESCE to one type, and returns it.
Type unify(const std::vector<NodePtr*>& alternatives, std::string_view user) {
  const bool has_time =
      std::ranges::any_of(alternatives, [](NodePtr* node) { return is_time((*node)->type); });
  Type common;
  for (const NodePtr* alternative : alternatives) {
    if (has_time && is_given_text(**alternative)) continue;
    const Type type = widened((*alternative)->type);
    if (!comparable(common, type)) {
      fail_at((*alternative)->place, ErrorCode::type_mismatch, "{} cannot give both {} and {}",
              user, common.to_sql(), type.to_sql());
    }
    if (common.kind == Type::Kind::float64 || type.kind == Type::Kind::float64) {
      common = Type::float64();
    } else if (type.kind > common.kind || type.scale > common.scale) {
      common = type;
    }
  }
  for (NodePtr* alternative : alternatives) convert_operand(*alternative, common);
  return common;
}

Type type_of_case(Node& node) {
  std::vector<NodePtr>& operands = node.operands;
  const bool simple = node.operation == Operation::simple_case;
  std::vector<NodePtr*> tests;
  std::vector<NodePtr*> alternatives;
  for (std::size_t when = simple ? 1 : 0; when + 1 < operands.size(); when += 2) {
    tests.push_back(&operands[when]);
    if (!simple) require_kind(*operands[when], {Type::Kind::boolean}, "WHEN", "a BOOLEAN");
    alternatives.push_back(&operands[when + 1]);
  }
  if (simple) check_all_comparable(operands[0], tests);
  alternatives.push_back(&operands.back());
  return unify(alternatives, "CASE");
}

Type type_of_concat(Node& node) {
  const auto is_binary = [](const NodePtr& x) { return x->type.kind == Type::Kind::varbinary; };
  const bool binary = std::ranges::any_of(node.operands, is_binary);
  for (NodePtr& operand : node.operands) {
    if (binary) {
      require_kind(*operand, {Type::Kind::varbinary}, "|| with a VARBINARY", "another");
    } else {
      convert_operand(operand, Type::varchar());
    }
  }
  return binary ? Type::varbinary() : Type::varchar();
}

Type type_of_node(Node& node) {
  if (function_of(node) != nullptr) return type_of_call(node);
  using enum Operation;
  std::vector<NodePtr>& operands = node.operands;
  const std::string_view name = signature_of(node.operation).spelling;
  const auto require_all = [&](Type::Kind kind, std::string_view wanted) {
    for (const NodePtr& operand : operands) require_kind(*operand, {kind}, name, wanted);
  };
  const auto arithmetic = [&](Arithmetic operation) {
    if (const auto type = result_type_in_days(operation, operands[0]->type, operands[1]->type)) {
      return *type;
    }
    for (const NodePtr& operand : operands) require_number(*operand, name);
    return result_type(operation, operands[0]->type, operands[1]->type);
  };
  switch (node.operation) {
    case row:
      return {};
    case disjunction:
    case conjunction:
    case negation:
      require_all(Type::Kind::boolean, "a BOOLEAN");
      return Type::boolean();
    case is_null:
      return Type::boolean();
    case like:
      require_all(Type::Kind::varchar, "text");
      return Type::boolean();
    case add:
      return arithmetic(Arithmetic::add);
    case subtract:
      return arithmetic(Arithmetic::subtract);
    case multiply:
      return arithmetic(Arithmetic::multiply);
    case divide:
      return arithmetic(Arithmetic::divide);
    case remainder:
      return arithmetic(Arithmetic::remainder);
    case minus:
      require_number(*operands[0], name);
      return widened(operands[0]->type);
    case concat:
      return type_of_concat(node);
    case searched_case:
    case simple_case:
      return type_of_case(node);
    case cast:
      check_type(node.type);
      return node.type;
    default:
      // The comparisons, BETWEEN and IN.
      check_all_comparable(operands[0], operands_from(node, 1));
      return Type::boolean();
  }
}

}  // namespace

void infer_type(Node& node) { node.type = type_of_node(node); }

void read_text_as_time(NodePtr& operand) {
  if (is_given_text(*operand)) convert_operand(operand, Type::timestamp());
}

void check_comparable(NodePtr& left, NodePtr& right) {
  const bool left_is_row = left->operation == Operation::row;
  if (left_is_row != (right->operation == Operation::row) ||
      (left_is_row && left->operands.size() != right->operands.size())) {
    fail_at(right->place, ErrorCode::type_mismatch, "cannot compare {} value{} with {}",
            parts_of(left).size(), left_is_row ? "s" : "", parts_of(right).size());
  }
  if (left_is_row) {
    std::vector<NodePtr> left_parts = left->operands;
    std::vector<NodePtr> right_parts = right->operands;
    for (std::size_t i = 0; i < left_parts.size(); ++i) {
      check_comparable(left_parts[i], right_parts[i]);
    }
    set_parts(left, std::move(left_parts));
    set_parts(right, std::move(right_parts));
    return;
  }
  if (is_time(left->type)) read_text_as_time(right);
  if (is_time(right->type)) read_text_as_time(left);
  if (!comparable(left->type, right->type)) {
    fail_at(right->place, ErrorCode::type_mismatch, "cannot compare {} with {}",
            left->type.to_sql(), right->type.to_sql());
  }
}

Type type_of_alternatives(Node& node) { return unify(operands_from(node, 0), spelling_of(node)); }

void require_kind(const Node& node, std::initializer_list<Type::Kind> kinds, std::string_view user,
                  std::string_view wanted) {
  if (node.type.kind != Type::Kind::null && std::ranges::count(kinds, node.type.kind) == 0) {
    fail_at(node.place, ErrorCode::type_mismatch, "{} needs {}, not {}", user, wanted,
            node.type.to_sql());
  }
}

void require_number(const Node& node, std::string_view user) {
  using enum Type::Kind;
  require_kind(node, {integer, bigint, float64, decimal}, user, "a number");
}

bool rounds_decimal(const Node& node) {
  const bool divides = node.operation == Operation::divide;
  if (!divides && node.operation != Operation::multiply) return false;
  const Type left = node.operand(0).type;
  const Type right = node.operand(1).type;
  return is_number(left) && is_number(right) &&
         may_round(divides ? Arithmetic::divide : Arithmetic::multiply, left, right);
}

bool may_outgrow_scale(const Node& node) {
  if (node.type.kind != Type::Kind::decimal || node.operation == Operation::cast) return false;
  if (node.value.is<Decimal>()) return node.value.as<Decimal>().scale > node.type.scale;
  if (node.operation == Operation::round) {
    const Value places = node.operands.size() > 1 ? node.operand(1).value : Value(0);
    if (places.is<std::int64_t>() && places.as<std::int64_t>() <= node.type.scale) return false;
  }
  return rounds_decimal(node) ||
         std::ranges::any_of(node.operands, [](const NodePtr& x) { return may_outgrow_scale(*x); });
}

Type widened(Type type) {
  if (type.kind == Type::Kind::integer) return Type::bigint();
  if (type.kind == Type::Kind::decimal) return Type::decimal(max_decimal_digits, type.scale);
  return {type.kind};
}

}  // namespace regiondb::engine

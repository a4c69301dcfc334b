#include "engine/expression/formula.h"

#include <algorithm>

#include "engine/codec/bytes.h"
#include "engine/expression/bind.h"
#include "engine/expression/evaluate.h"
#include "engine/functions/function.h"
#include "engine/value/convert.h"
#include "regiondb/limits.h"

namespace regiondb::engine {
namespace {

// A stored node is its operation's number; a constant's value, a column's or a called function's
// name, or a CAST's type; the number of its operands; and those.

void put_node(std::string& out, const Node& node) {
  check_valid(node);
  if (node.operation >= Operation::first_transient) {
    fail(ErrorCode::invalid_argument, "{} cannot be stored", signature_of(node.operation).spelling);
  }
  put_number(out, static_cast<std::uint64_t>(node.operation));
  if (node.operation == Operation::constant) put_value(out, node.value);
  if (node.operation == Operation::column) put_string(out, node.name);
  if (node.operation == Operation::cast) put_type(out, node.type);
  if (node.operation == Operation::call) put_string(out, node.function->name);
  const std::vector<NodePtr> terms = terms_of(node);
  put_number(out, terms.size());
  for (const NodePtr& term : terms) put_node(out, *term);
}

NodePtr take_node(std::string_view& in, std::size_t depth) {
  const std::uint64_t number = take_number(in);
  if (depth > limits::nesting || number >= static_cast<std::uint64_t>(Operation::first_transient)) {
    fail(ErrorCode::corruption, "a stored expression is damaged");
  }
  Node node{.operation = static_cast<Operation>(number)};
  if (node.operation == Operation::constant) node.value = take_value(in);
  if (node.operation == Operation::column) node.name = take_string(in);
  if (node.operation == Operation::cast) node.type = take_type(in);
  const bool is_call = node.operation == Operation::call;
  const std::string function(is_call ? take_string(in) : "");
  for (std::uint64_t left = take_number(in); left > 0; --left) {
    node.operands.push_back(take_node(in, depth + 1));
  }
  NodePtr made =
      is_call ? make_call(function, std::move(node.operands)) : make_node(std::move(node));
  if (made->operation == Operation::invalid) {
    fail(ErrorCode::corruption, "a stored expression is damaged: {}", made->name);
  }
  return made;
}

bool rests_on_icu(const Node& node) {
  const Function* const function = function_of(node);
  return (function != nullptr && function->basis == Basis::icu_data) ||
         std::ranges::any_of(terms_of(node), [](const NodePtr& x) { return rests_on_icu(*x); });
}

}  // namespace

Formula::Formula(const Expression& expression, std::span<const Column> columns)
    : maps_case_(rests_on_icu(*expression.node())) {
  check_deterministic(*expression.node(), "a definition or a precondition");
  Binder binder(columns);
  root_ = binder.bind(expression.node());
  rounds_decimals_ = binder.has_rounded_decimals();
  needs_format_2_ = binder.needs_format_2();
}

Type Formula::type() const { return root_->type; }

std::vector<std::size_t> Formula::columns_used() const { return columns_read(*root_); }

std::optional<std::size_t> Formula::bare_column() const {
  if (root_->operation != Operation::column) return std::nullopt;
  return root_->slot;
}

Value Formula::evaluate(std::span<const Value> row) const {
  Value value = engine::evaluate(*root_, {.row = row});
  if (value.is<Decimal>()) assign_as(value, type());
  return value;
}

void put_expression(std::string& out, const Expression& expression) {
  put_node(out, *expression.node());
}

Expression take_expression(std::string_view& in) { return Expression(take_node(in, 1)); }

}  // namespace regiondb::engine

#include "regiondb/expression.h"

#include "engine/expression/node.h"
#include "engine/expression/sql_text.h"

namespace regiondb {
namespace {

using engine::Operation;

std::vector<engine::NodePtr> nodes_of(const std::vector<Expression>& expressions) {
  std::vector<engine::NodePtr> nodes;
  nodes.reserve(expressions.size());
  for (const Expression& expression : expressions) nodes.push_back(expression.node());
  return nodes;
}

Expression applied(Operation operation, std::vector<engine::NodePtr> operands) {
  return Expression(engine::make_node({.operation = operation, .operands = std::move(operands)}));
}

}  // namespace

Expression::Expression(Value constant) : node_(engine::make_node({.value = std::move(constant)})) {}

std::string Expression::to_sql() const { return engine::to_sql(*node_); }

Expression Expression::operator!() const { return applied(Operation::negation, {node_}); }

Expression Expression::with(std::string_view sql_operator, const Expression& right) const {
  return applied(engine::find_operator(sql_operator).value(), {node_, right.node_});
}

Expression column(std::string name) {
  return Expression(engine::make_node({.operation = Operation::column, .name = std::move(name)}));
}

Expression call(std::string_view function, const std::vector<Expression>& arguments) {
  return Expression(engine::make_call(function, nodes_of(arguments)));
}

Expression concat(const Expression& left, const Expression& right) {
  return applied(Operation::concat, {left.node(), right.node()});
}

Expression is_null(const Expression& operand) {
  return applied(Operation::is_null, {operand.node()});
}

Expression is_in(const Expression& operand, const std::vector<Expression>& list) {
  std::vector<engine::NodePtr> operands = nodes_of(list);
  operands.insert(operands.begin(), operand.node());
  return applied(Operation::in_list, std::move(operands));
}

Expression like(const Expression& text, const Expression& pattern) {
  return applied(Operation::like, {text.node(), pattern.node()});
}

Expression cast(const Expression& operand, Type type) {
  return Expression(engine::make_node(
      {.operation = Operation::cast, .operands = {operand.node()}, .type = type}));
}

Expression when(const Expression& condition, const Expression& then, const Expression& otherwise) {
  return applied(Operation::searched_case, {condition.node(), then.node(), otherwise.node()});
}

}  // namespace regiondb

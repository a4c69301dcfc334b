#include "query/bind/parameter_types.h"

#include <algorithm>
#include <array>

#include "engine/functions/function.h"
#include "engine/value/convert.h"
#include "query/syntax/statement.h"

namespace regiondb::query {
namespace {

constexpr Type any_number = Type::decimal(38, 10);

/// Row values are matched part by part.
void guess_alike(const Nodes& nodes, std::span<Type> types) {
  std::vector<Type> known;
  for (const NodePtr& node : nodes) {
    const Nodes parts = parts_of(node);
    known.resize(std::max(known.size(), parts.size()));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (known[i] == Type()) known[i] = parts[i]->type;
    }
  }
  for (const NodePtr& node : nodes) {
    const Nodes parts = parts_of(node);
    for (std::size_t i = 0; i < parts.size(); ++i) guess_type(*parts[i], known[i], types);
  }
}

void guess_in_case(const Node& node, std::span<Type> types) {
  const bool is_simple = node.operation == Operation::simple_case;
  Nodes tests(node.operands.begin(), node.operands.begin() + (is_simple ? 1 : 0));
  for (std::size_t i = tests.size(); i + 1 < node.operands.size(); i += 2) {
    tests.push_back(node.operands[i]);
    if (!is_simple) guess_type(node.operand(i), Type::boolean(), types);
    guess_type(node.operand(i + 1), node.type, types);
  }
  guess_type(*node.operands.back(), node.type, types);
  guess_alike(tests, types);
}

void guess_arguments(const Node& call, const engine::Function& function, std::span<Type> types) {
  constexpr std::array preferred = {Type::varchar(),   any_number,        Type::bigint(),
                                    Type::timestamp(), Type::varbinary(), Type::boolean()};
  for (std::size_t i = 0; i < std::min(call.operands.size(), function.parameters.size()); ++i) {
    for (const Type type : preferred) {
      if (function.parameters[i].takes(type)) guess_type(call.operand(i), type, types);
    }
  }
}

}  // namespace

void guess_type(const Node& node, Type wanted, std::span<Type> types) {
  if (node.operation != Operation::parameter || node.slot >= types.size()) return;
  wanted.length = 0;
  if (types[node.slot] == Type()) types[node.slot] = wanted;
}

void guess_operand_types(const Node& node, std::span<Type> types) {
  const Operation operation = node.operation;
  const auto guess_all = [&](Type wanted) {
    for (const NodePtr& operand : node.operands) guess_type(*operand, wanted, types);
  };
  if (is_comparison(operation) || operation == Operation::between ||
      operation == Operation::in_list) {
    guess_alike(node.operands, types);
  } else if (is_chain(operation) || operation == Operation::negation) {
    guess_all(Type::boolean());
  } else if (operation >= Operation::add && operation <= Operation::minus) {
    const auto number = std::ranges::find_if(node.operands, engine::is_number, &Node::type);
    guess_all(number != node.operands.end() ? (*number)->type : any_number);
  } else if (operation == Operation::cast || operation == Operation::coalesce) {
    guess_all(node.type);
  } else if (operation == Operation::searched_case || operation == Operation::simple_case) {
    guess_in_case(node, types);
  } else if (const engine::Function* function = engine::function_of(node)) {
    guess_arguments(node, *function, types);
  }
}

}  // namespace regiondb::query

#include "engine/functions/function.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "engine/expression/typing.h"
#include "engine/names.h"
#include "engine/value/calendar.h"
#include "engine/value/decimal.h"
#include "engine/value/text.h"
#include "regiondb/limits.h"

namespace regiondb::engine {
namespace {

const Parameter& parameter_at(const Function& function, std::size_t position) {
  return function.parameters[std::min(position, function.parameters.size() - 1)];
}

/// How many of the node's operands fit the function, before the first that does not.
std::size_t operands_taken(const Function& function, const Node& node) {
  std::size_t count = 0;
  while (count < node.operands.size() &&
         parameter_at(function, count).takes(node.operand(count).type)) {
    ++count;
  }
  return count;
}

}  // namespace

std::string_view Call::text(std::size_t i, std::string_view otherwise) const {
  return has(i) ? contents_of((*this)[i]) : otherwise;
}

double Call::real(std::size_t i) const { return to_double((*this)[i]); }

Timestamp Call::time(std::size_t i) const { return to_timestamp((*this)[i]); }

std::size_t Function::min_operands() const {
  return parameters.size() -
         std::ranges::count(parameters, Parameter::Presence::optional, &Parameter::presence);
}

std::size_t Function::max_operands() const {
  return repeats() ? std::numeric_limits<std::size_t>::max() : parameters.size();
}

Type gives_same(Node& node) { return node.operand(0).type; }

Type gives_widened(Node& node) { return widened(node.operand(0).type); }

std::span<const Function> all_functions() {
  // Never destroyed: a store in a static variable may compute entries while the program exits.
  static const Functions* const table = [] {
    auto* const rows = new Functions;
    for (const auto family :
         {general_functions, text_functions, pattern_functions, number_functions, time_functions,
          format_functions, binary_functions, aggregate_functions}) {
      std::ranges::move(family(), std::back_inserter(*rows));
    }
    return rows;
  }();
  return *table;
}

const Function* find_function(std::string_view name, std::size_t arguments) {
  const Function* first = nullptr;
  for (const Function& function : all_functions()) {
    if (!same_name(function.name, name)) continue;
    if (function.takes_count(arguments)) return &function;
    if (first == nullptr) first = &function;
  }
  return first;
}

const Function* function_of(const Node& node) {
  static const auto by_operation = [] {
    std::array<const Function*, static_cast<std::size_t>(Operation::invalid) + 1> rows{};
    for (const Function& function : all_functions()) {
      const Function*& row = rows.at(static_cast<std::size_t>(function.operation));
      if (row == nullptr && signature_of(function.operation).spelling == function.name) {
        row = &function;
      }
    }
    return rows;
  }();
  if (node.operation == Operation::call) return node.function;
  return by_operation[static_cast<std::size_t>(node.operation)];
}

void choose_overload(Node& node) {
  const Function* best = function_of(node);
  if (best == nullptr || operands_taken(*best, node) == node.operands.size()) return;
  for (const Function& other : all_functions()) {
    if (other.name == best->name && other.takes_count(node.operands.size()) &&
        operands_taken(other, node) > operands_taken(*best, node)) {
      best = &other;
    }
  }
  node.operation = best->operation;
  node.function = best->operation == Operation::call ? best : nullptr;
}

Type type_of_call(Node& node) {
  choose_overload(node);
  const Function& function = *function_of(node);
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const Parameter& parameter = parameter_at(function, i);
    NodePtr& operand = node.operands[i];
    if (parameter.kinds == a_time.kinds) read_text_as_time(operand);
    if (!parameter.takes(operand->type)) {
      fail_at(operand->place, ErrorCode::type_mismatch, "{} needs {}, not {}", function.name,
              parameter.wanted, operand->type.to_sql());
    }
    if (parameter.check != nullptr && operand->operation == Operation::constant &&
        !operand->value.is_null()) {
      at(operand->place, [&] { parameter.check(operand->value); });
    }
  }
  node.is_volatile = function.basis == Basis::chance;
  return function.result(node);
}

Value evaluate_call(const Function& function, const Node& node, const Inputs& inputs) {
  std::array<Value, Call::max_arguments> scratch;
  Call call{node, inputs};
  for (std::size_t i = 0; i < node.operands.size() && !function.repeats(); ++i) {
    call.arguments.at(i) = &evaluate(node.operand(i), inputs, scratch.at(i));
    if (call[i].is_null() && !function.takes_null) return {};
  }
  return at(node.place, [&] {
    if (!function.is_deterministic() && inputs.host == nullptr) {
      fail(ErrorCode::invalid_argument, "{} is not allowed here", function.name);
    }
    Value value = function.body(call);
    if (auto* const number = std::get_if<Decimal>(&value.variant())) {
      *number = toward_scale(*number, node.type.scale);
    } else if (value.is<std::string>() || value.is<Bytes>()) {
      check_computed_size(contents_of(value).size());
    }
    return value;
  });
}

void check_computed_size(Int128 bytes) {
  if (bytes > Int128{limits::row_bytes}) {
    fail(ErrorCode::limit_exceeded, "a computed value has more than {} bytes", limits::row_bytes);
  }
}

}  // namespace regiondb::engine

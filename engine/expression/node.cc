#include "engine/expression/node.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>

#include "engine/expression/value_set.h"
#include "engine/functions/function.h"
#include "engine/names.h"
#include "regiondb/limits.h"

namespace regiondb::engine {
namespace {

constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

/// Of the operations that are not functions.
constexpr auto operator_signatures = std::to_array<std::pair<Operation, Signature>>({
    {Operation::constant, {"a constant", Precedence::atom, 0, 0}},
    {Operation::column, {"a column", Precedence::atom, 0, 0}},
    {Operation::row, {"a row value", Precedence::atom, 2, any_number}},
    {Operation::disjunction, {"OR", Precedence::disjunction, 2, any_number}},
    {Operation::conjunction, {"AND", Precedence::conjunction, 2, any_number}},
    {Operation::negation, {"NOT", Precedence::negation, 1, 1}},
    {Operation::equal, {"=", Precedence::comparison, 2, 2}},
    {Operation::not_equal, {"<>", Precedence::comparison, 2, 2}},
    {Operation::less, {"<", Precedence::comparison, 2, 2}},
    {Operation::less_or_equal, {"<=", Precedence::comparison, 2, 2}},
    {Operation::greater, {">", Precedence::comparison, 2, 2}},
    {Operation::greater_or_equal, {">=", Precedence::comparison, 2, 2}},
    {Operation::is_null, {"IS NULL", Precedence::comparison, 1, 1}},
    {Operation::between, {"BETWEEN", Precedence::comparison, 3, 3}},
    {Operation::in_list, {"IN", Precedence::comparison, 1, any_number}},
    {Operation::like, {"LIKE", Precedence::comparison, 2, 3}},
    {Operation::add, {"+", Precedence::sum, 2, 2}},
    {Operation::subtract, {"-", Precedence::sum, 2, 2}},
    {Operation::multiply, {"*", Precedence::product, 2, 2}},
    {Operation::divide, {"/", Precedence::product, 2, 2}},
    {Operation::remainder, {"%", Precedence::product, 2, 2}},
    {Operation::minus, {"-", Precedence::sign, 1, 1}},
    {Operation::concat, {"||", Precedence::concat, 2, 2}},
    {Operation::searched_case, {"CASE", Precedence::atom, 3, any_number}},
    {Operation::simple_case, {"CASE", Precedence::atom, 4, any_number}},
    {Operation::cast, {"CAST", Precedence::atom, 1, 1}},
    {Operation::call, {"a function", Precedence::function, 0, any_number}},
    {Operation::parameter, {"a parameter", Precedence::atom, 0, 0}},
    {Operation::subquery, {"a subquery", Precedence::atom, 0, 0}},
    {Operation::exists, {"a subquery", Precedence::atom, 0, 0}},
    {Operation::in_subquery, {"a subquery", Precedence::comparison, 1, 1}},
    {Operation::sequence_value, {"a sequence's value", Precedence::atom, 0, 0}},
    {Operation::callback, {"a subquery", Precedence::atom, 0, any_number}},
    {Operation::in_set, {"IN", Precedence::comparison, 1, 1}},
    {Operation::invalid, {"an invalid expression", Precedence::atom, 0, 0}},
});

/// What we lack, and would otherwise report as an unknown function.
constexpr auto window_functions = std::to_array<std::string_view>(
    {"ROW_NUMBER", "RANK", "DENSE_RANK", "CUME_DIST", "NTILE", "LAG", "LEAD"});
constexpr auto array_functions = std::to_array<std::string_view>(
    {"ARRAY_APPEND", "ARRAY_CAT", "ARRAY_ELEM", "ARRAY_FILL", "ARRAY_LENGTH", "ARRAY_PREPEND",
     "ARRAY_TO_STRING", "FIRST_VALUES", "LAST_VALUES", "REGEXP_SPLIT"});

/// A link of an AND or OR chain. `a && b && c ...` is as deep as it is long, so the outermost link
/// takes the others apart in a loop.
struct ChainLink : Node {
  explicit ChainLink(Node node) : Node(std::move(node)) {}
  ChainLink(const ChainLink&) = delete;
  ChainLink& operator=(const ChainLink&) = delete;
  ~ChainLink() {
    static thread_local std::vector<NodePtr>* doomed = nullptr;
    if (doomed != nullptr) {
      std::ranges::move(operands, std::back_inserter(*doomed));
      return;
    }
    doomed = &operands;
    while (!operands.empty()) {
      const NodePtr last = std::move(operands.back());
      operands.pop_back();
    }
    doomed = nullptr;
  }
};

NodePtr invalid_node(Place place, ErrorCode code, std::string reason) {
  return std::make_shared<const Node>(Node{.operation = Operation::invalid,
                                           .place = place,
                                           .name = std::move(reason),
                                           .slot = static_cast<std::uint32_t>(code)});
}

NodePtr miscounted(Place place, std::string_view name, std::size_t count) {
  return invalid_node(
      place, ErrorCode::invalid_argument,
      fmt::format("{} does not take {} argument{}", name, count, count == 1 ? "" : "s"));
}

NodePtr unknown_function(Place place, std::string_view name) {
  const auto is_name = [&](std::string_view other) { return same_name(other, name); };
  const bool is_window = std::ranges::any_of(window_functions, is_name);
  if (is_window || std::ranges::any_of(array_functions, is_name)) {
    return invalid_node(place, ErrorCode::unsupported,
                        fmt::format("{} are not supported, and so neither is {}",
                                    is_window ? "window functions" : "arrays", name));
  }
  const auto names = function_names();
  const std::vector<std::string> known(names.begin(), names.end());
  return invalid_node(place, ErrorCode::not_found,
                      fmt::format("no function named {}{}", name, suggestion(name, known)));
}

bool has_fitting_operands(const Node& node) {
  const Signature& signature = signature_of(node.operation);
  const std::size_t count = node.operands.size();
  if (node.operation == Operation::searched_case && count % 2 == 0) return false;
  if (node.operation == Operation::simple_case && count % 2 == 1) return false;
  return count >= signature.min_operands && count <= signature.max_operands;
}

void append_columns_read(const Node& node, std::vector<std::size_t>& positions) {
  if (node.operation == Operation::column) positions.push_back(node.slot);
  for (const NodePtr& operand : node.operands) append_columns_read(*operand, positions);
}

}  // namespace

const Signature& signature_of(Operation operation) {
  static const auto signatures = [] {
    std::array<Signature, static_cast<std::size_t>(Operation::invalid) + 1> all{};
    for (const auto& [own, signature] : operator_signatures) {
      all.at(static_cast<std::size_t>(own)) = signature;
    }
    for (const Function& function : all_functions()) {
      Signature& signature = all.at(static_cast<std::size_t>(function.operation));
      if (!signature.spelling.empty()) continue;
      signature = {function.name, Precedence::function, function.min_operands(),
                   function.max_operands()};
    }
    return all;
  }();
  return signatures.at(static_cast<std::size_t>(operation));
}

std::optional<Operation> find_operator(std::string_view spelling) {
  for (const auto& [operation, signature] : operator_signatures) {
    if (same_name(signature.spelling, spelling)) return operation;
  }
  return std::nullopt;
}

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names;
  for (const Function& function : all_functions()) names.push_back(function.name);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

NodePtr make_node(Node node) {
  if (!has_fitting_operands(node)) {
    return miscounted(node.place, spelling_of(node), node.operands.size());
  }
  const bool chain = is_chain(node.operation);
  std::uint64_t size = 1;
  for (const NodePtr& operand : node.operands) {
    if (operand->operation == Operation::invalid) return operand;
    const bool same_level = chain && operand->operation == node.operation;
    node.depth = std::max(node.depth, operand->depth + (same_level ? 0 : 1));
    size += operand->size;
  }
  if (node.depth > limits::nesting) {
    return invalid_node(
        node.place, ErrorCode::limit_exceeded,
        fmt::format("an expression is nested more than {} levels deep", limits::nesting));
  }
  if (size > limits::terms) {
    return invalid_node(node.place, ErrorCode::limit_exceeded,
                        fmt::format("an expression has more than {} terms", limits::terms));
  }
  node.size = static_cast<std::uint32_t>(size);
  if (chain) return std::make_shared<const ChainLink>(std::move(node));
  return std::make_shared<const Node>(std::move(node));
}

NodePtr make_call(std::string_view function, std::vector<NodePtr> arguments, Place place) {
  const Function* const row = find_function(function, arguments.size());
  if (row == nullptr) return unknown_function(place, function);
  if (!row->takes_count(arguments.size())) return miscounted(place, row->name, arguments.size());
  return make_node({.operation = row->operation,
                    .operands = std::move(arguments),
                    .place = place,
                    .function = row->operation == Operation::call ? row : nullptr});
}

std::string_view spelling_of(const Node& node) {
  return node.function != nullptr ? node.function->name : signature_of(node.operation).spelling;
}

void check_valid(const Node& node) {
  if (node.operation == Operation::invalid) {
    fail_at(node.place, static_cast<ErrorCode>(node.slot), "{}", node.name);
  }
}

std::vector<NodePtr> terms_of(const Node& node) {
  if (!is_chain(node.operation)) return node.operands;
  std::vector<NodePtr> terms;
  std::vector<NodePtr> pending(node.operands.rbegin(), node.operands.rend());
  while (!pending.empty()) {
    NodePtr next = std::move(pending.back());
    pending.pop_back();
    if (next->operation == node.operation) {
      pending.insert(pending.end(), next->operands.rbegin(), next->operands.rend());
    } else {
      terms.push_back(std::move(next));
    }
  }
  return terms;
}

void check_deterministic(const Node& node, std::string_view user) {
  if (node.function != nullptr && !node.function->is_deterministic()) {
    fail_at(node.place, ErrorCode::invalid_argument,
            "{} is not deterministic, so it cannot be in {}", node.function->name, user);
  }
  for (const NodePtr& term : terms_of(node)) check_deterministic(*term, user);
}

std::vector<NodePtr> parts_of(const NodePtr& node) {
  return node->operation == Operation::row ? node->operands : std::vector{node};
}

bool same_tree(const Node& a, const Node& b) {
  if (&a == &b) return true;
  if (a.operation != b.operation || a.slot != b.slot || a.distinct != b.distinct) return false;
  if (a.callback != b.callback || a.function != b.function) return false;
  // A volatile node is the same only as a copy of itself.
  if (a.is_volatile && (a.place.line != b.place.line || a.place.column != b.place.column))
    return false;
  if (a.operation == Operation::constant) return a.value == b.value && a.type.scale == b.type.scale;
  if (a.operation == Operation::cast && a.type != b.type) return false;
  if (a.set != b.set && !std::ranges::equal(a.set->rows(), b.set->rows())) return false;
  return std::ranges::equal(a.operands, b.operands,
                            [](const NodePtr& x, const NodePtr& y) { return same_tree(*x, *y); });
}

bool contains(const Node& node, Operation operation) {
  return node.operation == operation || std::ranges::any_of(node.operands, [&](const NodePtr& x) {
           return contains(*x, operation);
         });
}

bool contains_volatile(const Node& node) {
  return node.is_volatile ||
         std::ranges::any_of(node.operands, [](const NodePtr& x) { return contains_volatile(*x); });
}

std::vector<std::size_t> columns_read(const Node& node) {
  std::vector<std::size_t> positions;
  append_columns_read(node, positions);
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  return positions;
}

}  // namespace regiondb::engine

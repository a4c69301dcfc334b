#include "engine/expression/node.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>

#include "engine/expression/value_set.h"
#include "engine/names.h"
#include "regiondb/limits.h"

namespace regiondb::engine {
namespace {

constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

/// In the order of Operation.
constexpr auto signatures = std::to_array<Signature>({
    {"a constant", Precedence::atom, 0, 0},
    {"a column", Precedence::atom, 0, 0},
    {"a row value", Precedence::atom, 2, any_number},
    {"OR", Precedence::disjunction, 2, any_number},
    {"AND", Precedence::conjunction, 2, any_number},
    {"NOT", Precedence::negation, 1, 1},
    {"=", Precedence::comparison, 2, 2},
    {"<>", Precedence::comparison, 2, 2},
    {"<", Precedence::comparison, 2, 2},
    {"<=", Precedence::comparison, 2, 2},
    {">", Precedence::comparison, 2, 2},
    {">=", Precedence::comparison, 2, 2},
    {"IS NULL", Precedence::comparison, 1, 1},
    {"BETWEEN", Precedence::comparison, 3, 3},
    {"IN", Precedence::comparison, 1, any_number},
    {"LIKE", Precedence::comparison, 2, 3},
    {"+", Precedence::sum, 2, 2},
    {"-", Precedence::sum, 2, 2},
    {"*", Precedence::product, 2, 2},
    {"/", Precedence::product, 2, 2},
    {"%", Precedence::product, 2, 2},
    {"-", Precedence::sign, 1, 1},
    {"||", Precedence::concat, 2, 2},
    {"CASE", Precedence::atom, 3, any_number},
    {"CASE", Precedence::atom, 4, any_number},
    {"CAST", Precedence::atom, 1, 1},
    {"UPPER", Precedence::function, 1, 1},
    {"LOWER", Precedence::function, 1, 1},
    {"SUBSTR", Precedence::function, 2, 3},
    {"LENGTH", Precedence::function, 1, 1},
    {"TRIM", Precedence::function, 1, 1},
    {"COALESCE", Precedence::function, 1, any_number},
    {"ABS", Precedence::function, 1, 1},
    {"ROUND", Precedence::function, 1, 2},
    {"HASH", Precedence::function, 1, 1},
    {"COUNT", Precedence::function, 0, 1},
    {"SUM", Precedence::function, 1, 1},
    {"MIN", Precedence::function, 1, 1},
    {"MAX", Precedence::function, 1, 1},
    {"AVG", Precedence::function, 1, 1},
    {"MATCH", Precedence::function, 2, 2},
    {"ROW_TIME", Precedence::function, 0, 0},
    {"a parameter", Precedence::atom, 0, 0},
    {"a subquery", Precedence::atom, 0, 0},
    {"a subquery", Precedence::atom, 0, 0},
    {"a subquery", Precedence::comparison, 1, 1},
    {"a sequence's value", Precedence::atom, 0, 0},
    {"a subquery", Precedence::atom, 0, any_number},
    {"IN", Precedence::comparison, 1, 1},
    {"an invalid expression", Precedence::atom, 0, 0},
});
static_assert(signatures.size() == static_cast<std::size_t>(Operation::invalid) + 1);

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
  return signatures.at(static_cast<std::size_t>(operation));
}

std::optional<Operation> find_operation(std::string_view spelling, bool infix) {
  for (std::size_t number = 0; number < signatures.size(); ++number) {
    const Signature& signature = signatures[number];
    if ((signature.precedence == Precedence::function) != infix &&
        same_name(signature.spelling, spelling)) {
      return static_cast<Operation>(number);
    }
  }
  return std::nullopt;
}

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names;
  for (const Signature& signature : signatures) {
    if (signature.precedence == Precedence::function) names.push_back(signature.spelling);
  }
  return names;
}

NodePtr make_node(Node node) {
  if (!has_fitting_operands(node)) {
    return invalid_node(
        node.place, ErrorCode::invalid_argument,
        fmt::format("{} does not take {} argument{}", signature_of(node.operation).spelling,
                    node.operands.size(), node.operands.size() == 1 ? "" : "s"));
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
  if (const auto operation = find_operation(function, false)) {
    return make_node({.operation = *operation, .operands = std::move(arguments), .place = place});
  }
  const auto names = function_names();
  const std::vector<std::string> known(names.begin(), names.end());
  return invalid_node(place, ErrorCode::not_found,
                      fmt::format("no function named {}{}", function, suggestion(function, known)));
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

std::vector<NodePtr> parts_of(const NodePtr& node) {
  return node->operation == Operation::row ? node->operands : std::vector{node};
}

bool same_tree(const Node& a, const Node& b) {
  if (&a == &b) return true;
  if (a.operation != b.operation || a.slot != b.slot || a.distinct != b.distinct) return false;
  if (a.callback != b.callback) return false;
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

#include "engine/expression/bind.h"

#include <algorithm>
#include <map>

#include "engine/expression/evaluate.h"
#include "engine/expression/sql_text.h"
#include "engine/expression/typing.h"
#include "engine/expression/value_set.h"
#include "engine/functions/function.h"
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
  const bool is_fixed = node.function == nullptr || node.function->is_deterministic();
  if (is_fixed && node.operation != Operation::row &&
      std::ranges::all_of(node.operands, is_constant)) {
    if (auto value = guarded([&] { return evaluate(node, {}); }); value.ok()) {
      node = {.place = node.place, .value = std::move(value).value(), .type = node.type};
    }
  }
  return std::make_shared<const Node>(std::move(node));
}

/// Of a node whose operands are bound.
bool is_new_in_format_2(const Node& node) {
  if (node.operation != Operation::add && node.operation != Operation::subtract) {
    return node.operation == Operation::call;
  }
  return is_time(node.operand(0).type) || is_time(node.operand(1).type);
}

/// What a term seeks among constants.
struct Search {
  NodePtr sought;
  std::vector<Key> rows;
};

/// Of `x test constant`, or of `a = 1 AND b = 2`, which is `(a, b) = (1, 2)`.
std::optional<Search> search_in(const NodePtr& term, Operation test) {
  const bool has_several = term->operation == Operation::conjunction && test == Operation::equal;
  std::vector<NodePtr> parts;
  Key constants;
  for (const NodePtr& one : has_several ? std::span(term->operands) : std::span(&term, 1)) {
    if (one->operation != test) return std::nullopt;
    const std::size_t side = is_constant(one->operands[0]) ? 1 : 0;
    if (!is_constant(one->operands[1 - side])) return std::nullopt;
    for (const NodePtr& part : parts_of(one->operands[side])) parts.push_back(part);
    for (const NodePtr& part : parts_of(one->operands[1 - side])) constants.push_back(part->value);
  }
  if (contains_volatile(*term)) return std::nullopt;
  if (parts.size() == 1) return Search{parts[0], {std::move(constants)}};
  // A row value computes all its parts, where an AND would let one guard the next.
  const auto is_column = [](const NodePtr& part) { return part->operation == Operation::column; };
  if (!std::ranges::all_of(parts, is_column)) return std::nullopt;
  Node row{.operation = Operation::row, .operands = std::move(parts), .place = term->place};
  return Search{std::make_shared<const Node>(std::move(row)), {std::move(constants)}};
}

/// Turns many `x = constant` under an OR into one IN, and `<>` under an AND into one NOT IN, so
/// that a row costs a search and not a pass over them all. It stands where the first of them did,
/// and so guards, and is guarded by, the same terms.
void gather_sets(Node& chain) {
  constexpr std::size_t worthwhile = 16;
  if (chain.operands.size() < worthwhile) return;
  const bool is_or = chain.operation == Operation::disjunction;
  std::vector<NodePtr> terms;
  std::map<std::string, std::pair<std::size_t, Search>> searches;
  for (NodePtr& term : chain.operands) {
    if (auto search = search_in(term, is_or ? Operation::equal : Operation::not_equal)) {
      const auto [found, is_first] =
          searches.try_emplace(to_sql(*search->sought), terms.size(), *search);
      if (Search& first = found->second.second;
          !is_first && same_tree(*first.sought, *search->sought)) {
        first.rows.push_back(std::move(search->rows[0]));
        continue;
      }
    }
    terms.push_back(std::move(term));
  }
  for (auto& [text, found] : searches) {
    auto& [position, search] = found;
    if (search.rows.size() == 1) continue;
    const NodePtr in = in_set_node(search.sought, std::move(search.rows));
    terms[position] = is_or ? in : typed({.operation = Operation::negation, .operands = {in}});
  }
  chain.operands = std::move(terms);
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
    const Type type = at(node->place, [&] { return checked_type_of(node->value); });
    return node->type == type ? node : bound_constant(node->value, node->place);
  }
  if (operation == Operation::column || operation >= Operation::first_transient) {
    return resolve(node);
  }
  std::vector<NodePtr> operands = terms_of(*node);
  for (NodePtr& operand : operands) {
    operand = takes_row_values(operation) ? bind_comparand(operand) : bind(operand);
  }
  Node bound{.operation = operation,
             .operands = std::move(operands),
             .place = node->place,
             .type = node->type,
             .function = node->function};
  choose_overload(bound);
  needs_format_2_ |= is_new_in_format_2(bound);
  has_rounded_decimals_ |= rounds_decimal(bound);
  return typed(std::move(bound));
}

NodePtr Binder::resolve(const NodePtr& node) {
  if (node->operation != Operation::column) {
    fail_at(node->place, ErrorCode::invalid_argument, "{} is not allowed here",
            signature_of(node->operation).spelling);
  }
  if (const auto position = find_column(node->name)) {
    return bound_column(*position, columns_[*position], node->place);
  }
  std::vector<std::string> known;
  for (const Column& column : columns_) known.push_back(column.name);
  fail_at(node->place, ErrorCode::not_found, "no column named {}{}", node->name,
          suggestion(node->name, known));
}

std::optional<std::size_t> Binder::find_column(std::string_view name) {
  // Most statements name too few columns to repay a map of them all.
  constexpr std::size_t few_searches = 32;
  if (++searches_ <= few_searches) {
    for (std::size_t position = 0; position < columns_.size(); ++position) {
      if (same_name(columns_[position].name, name)) return position;
    }
    return std::nullopt;
  }
  if (positions_.empty()) {
    for (std::size_t position = 0; position < columns_.size(); ++position) {
      positions_.emplace(folded_name(columns_[position].name), position);
    }
  }
  const auto found = positions_.find(folded_name(name));
  return found != positions_.end() ? std::optional(found->second) : std::nullopt;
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

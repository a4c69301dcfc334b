#include "engine/expression/evaluate.h"

#include <array>
#include <compare>

#include "engine/expression/like.h"
#include "engine/expression/operators.h"
#include "engine/expression/value_set.h"
#include "engine/functions/function.h"
#include "engine/value/compare.h"
#include "engine/value/decimal.h"
#include "engine/value/searched_row.h"
#include "engine/value/words.h"

namespace regiondb::engine {
namespace {

using Truth = std::optional<bool>;

bool satisfies(Operation comparison, std::weak_ordering order) {
  switch (comparison) {
    case Operation::equal:
      return order == 0;
    case Operation::not_equal:
      return order != 0;
    case Operation::less:
      return order < 0;
    case Operation::less_or_equal:
      return order <= 0;
    case Operation::greater:
      return order > 0;
    default:
      return order >= 0;
  }
}

/// The left side of a comparison, a value or a row value, which is computed only once.
class Comparand {
 public:
  Comparand(const Node& node, const Inputs& inputs) : inputs_(inputs) {
    if (node.operation != Operation::row) {
      single_ = &evaluate(node, inputs, single_scratch_);
      return;
    }
    row_scratch_.resize(node.operands.size());
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      row_.push_back(&evaluate(node.operand(i), inputs, row_scratch_[i]));
    }
  }
  Comparand(const Comparand&) = delete;
  Comparand& operator=(const Comparand&) = delete;
  ~Comparand() = default;

  [[nodiscard]] std::span<const Value* const> values() const {
    return single_ != nullptr ? std::span(&single_, 1) : std::span(row_);
  }

  [[nodiscard]] Truth compared(Operation comparison, const Node& right) const {
    const auto left = values();
    bool unknown = false;
    Value scratch;
    for (std::size_t i = 0; i < left.size(); ++i) {
      const Value& other =
          evaluate(single_ != nullptr ? right : right.operand(i), inputs_, scratch);
      if (left[i]->is_null() || other.is_null()) {
        // A later part can still show two rows to be unequal, but cannot order them.
        if (comparison != Operation::equal && comparison != Operation::not_equal) return {};
        unknown = true;
      } else if (const auto order = compare(*left[i], other); order != 0) {
        return satisfies(comparison, order);
      }
    }
    return unknown ? Truth() : satisfies(comparison, std::weak_ordering::equivalent);
  }

 private:
  const Inputs& inputs_;
  const Value* single_ = nullptr;
  Value single_scratch_;
  std::vector<const Value*> row_;
  std::vector<Value> row_scratch_;
};

/// AND if `decisive` is false, and OR if it is true, of `truth(first)` up to `truth(end - 1)`.
template <typename Test>
Truth fold_truths(bool decisive, std::size_t first, std::size_t end, const Test& truth) {
  Truth outcome = !decisive;
  for (std::size_t i = first; i < end; ++i) {
    const Truth term = truth(i);
    if (term == decisive) return decisive;
    if (!term) outcome.reset();
  }
  return outcome;
}

Truth truth_of_comparison(const Node& node, const Inputs& inputs) {
  const Comparand left(node.operand(0), inputs);
  switch (node.operation) {
    case Operation::in_set:
      return node.set->contains(left.values());
    case Operation::in_list:
      return fold_truths(true, 1, node.operands.size(), [&](std::size_t i) {
        return left.compared(Operation::equal, node.operand(i));
      });
    case Operation::between:
      return fold_truths(false, 1, 3, [&](std::size_t i) {
        return left.compared(i == 1 ? Operation::greater_or_equal : Operation::less_or_equal,
                             node.operand(i));
      });
    default:
      return left.compared(node.operation, node.operand(1));
  }
}

Truth truth_of_match(const Node& node, const Inputs& inputs) {
  Value scratch;
  const Value& query = evaluate(node.operand(0), inputs, scratch);
  if (query.is_null()) return {};
  const std::vector<SearchTerm> terms = search_terms(query.as<std::string>());
  std::vector<std::string> words;
  for (const NodePtr& column : std::span(node.operands).subspan(1)) {
    const Value& text = evaluate(*column, inputs, scratch);
    if (!text.is_null()) append_words(text.as<std::string>(), words);
  }
  return has_all_terms(words, terms);
}

/// Of SEARCH or SEARCH_SCORE.
Value outcome_of_search(const Node& node, const Inputs& inputs) {
  Value scratch;
  const Value& terms = evaluate(node.operand(0), inputs, scratch);
  if (terms.is_null()) return {};
  const auto query = at(node.place, [&] { return SearchQuery::parse(terms.as<std::string>()); });
  std::vector<Value> texts;
  for (const NodePtr& column : std::span(node.operands).subspan(1)) {
    texts.push_back(evaluate(*column, inputs));
  }
  const std::optional<double> score = SearchedRow(texts).score(*query);
  return node.operation == Operation::search ? Value(score.has_value()) : Value(score.value_or(0));
}

const Node& chosen_branch(const Node& node, const Inputs& inputs) {
  std::optional<Comparand> subject;
  if (node.operation == Operation::simple_case) subject.emplace(node.operand(0), inputs);
  for (std::size_t when = subject ? 1 : 0; when + 1 < node.operands.size(); when += 2) {
    const Truth chosen = subject ? subject->compared(Operation::equal, node.operand(when))
                                 : truth_of(node.operand(when), inputs);
    if (chosen == true) return node.operand(when + 1);
  }
  return *node.operands.back();
}

Value unless_null(const Node& node, const Inputs& inputs) {
  std::array<Value, 3> scratch;
  std::array<const Value*, 3> operands{};
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    operands.at(i) = &evaluate(node.operand(i), inputs, scratch.at(i));
    if (operands.at(i)->is_null()) return {};
  }
  return at(node.place, [&]() -> Value {
    if (node.operation != Operation::like) {
      Value value = apply(node, *operands[0], operands[1]);
      if (auto* const number = std::get_if<Decimal>(&value.variant())) {
        *number = toward_scale(*number, node.type.scale);
      }
      return value;
    }
    const auto& pattern = operands[1]->as<std::string>();
    return (operands[2] != nullptr ? LikePattern(pattern, operands[2]->as<std::string>())
                                   : LikePattern(pattern))
        .matches(operands[0]->as<std::string>());
  });
}

bool is_test(Operation operation) {
  return (operation >= Operation::disjunction && operation <= Operation::in_list) ||
         operation == Operation::in_set || operation == Operation::match;
}

}  // namespace

const Value& evaluate(const Node& node, const Inputs& inputs, Value& scratch) {
  switch (node.operation) {
    case Operation::constant:
      return node.value;
    case Operation::column:
      return inputs.row[node.slot];
    case Operation::parameter:
      return inputs.parameters[node.slot];
    case Operation::callback:
      return scratch = at(node.place, [&] { return node.callback->call(node, inputs); });
    case Operation::searched_case:
    case Operation::simple_case:
      return evaluate(chosen_branch(node, inputs), inputs, scratch);
    case Operation::search:
    case Operation::search_score:
      return scratch = outcome_of_search(node, inputs);
    case Operation::coalesce:
      for (const NodePtr& operand : node.operands) {
        if (const Value& value = evaluate(*operand, inputs, scratch); !value.is_null())
          return value;
      }
      return scratch = Value();
    default:
      if (!is_test(node.operation)) {
        const Function* const function = function_of(node);
        return scratch = function != nullptr && function->body != nullptr
                             ? evaluate_call(*function, node, inputs)
                             : unless_null(node, inputs);
      }
      const Truth truth = truth_of(node, inputs);
      return scratch = truth ? Value(*truth) : Value();
  }
}

Value evaluate(const Node& node, const Inputs& inputs) {
  Value scratch;
  const Value& value = evaluate(node, inputs, scratch);
  if (&value != &scratch) return value;
  return scratch;
}

std::optional<bool> truth_of(const Node& condition, const Inputs& inputs) {
  Value scratch;
  switch (condition.operation) {
    case Operation::disjunction:
    case Operation::conjunction:
      return fold_truths(condition.operation == Operation::disjunction, 0,
                         condition.operands.size(),
                         [&](std::size_t i) { return truth_of(condition.operand(i), inputs); });
    case Operation::negation: {
      const Truth truth = truth_of(condition.operand(0), inputs);
      return truth ? Truth(!*truth) : truth;
    }
    case Operation::is_null:
      return evaluate(condition.operand(0), inputs, scratch).is_null();
    case Operation::match:
      return truth_of_match(condition, inputs);
    default:
      if (is_test(condition.operation)) return truth_of_comparison(condition, inputs);
      const Value& value = evaluate(condition, inputs, scratch);
      return value.is_null() ? Truth() : value.as<bool>();
  }
}

}  // namespace regiondb::engine

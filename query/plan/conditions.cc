#include "query/plan/conditions.h"

#include <algorithm>

#include "engine/expression/like.h"
#include "engine/expression/typing.h"
#include "engine/expression/value_set.h"
#include "engine/value/compare.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

/// The outcomes of a condition that are asked about.
struct WantedTruth {
  bool truth = true;
  bool or_unknown = false;

  [[nodiscard]] WantedTruth negated() const { return {!truth, or_unknown}; }
};

/// `b mirrored(op) a` means `a op b`.
Operation mirrored(Operation comparison) {
  switch (comparison) {
    case Operation::less:
      return Operation::greater;
    case Operation::less_or_equal:
      return Operation::greater_or_equal;
    case Operation::greater:
      return Operation::less;
    case Operation::greater_or_equal:
      return Operation::less_or_equal;
    default:
      return comparison;
  }
}

/// The comparison that is true where this one is `truth`.
Operation true_where(Operation comparison, bool truth) {
  if (truth) return comparison;
  switch (comparison) {
    case Operation::equal:
      return Operation::not_equal;
    case Operation::not_equal:
      return Operation::equal;
    case Operation::less:
      return Operation::greater_or_equal;
    case Operation::less_or_equal:
      return Operation::greater;
    case Operation::greater:
      return Operation::less_or_equal;
    default:
      return Operation::less;
  }
}

class BoxFinder {
 public:
  /// `proving` also notes what is of no use in a key range: that what is compared is not NULL.
  BoxFinder(std::span<const NodePtr> parts, const engine::Inputs& inputs, bool proving)
      : parts_(parts), inputs_(inputs), proving_(proving) {}

  Boxes find(const Node& node, WantedTruth wanted) const {
    Boxes inside = find_inside(node, wanted);
    if (!is_part(node)) return inside;
    return combine(true, std::move(inside), exact(node, wanted, [](bool truth) {
                     return Intervals{Interval::point(truth)};
                   }));
  }

 private:
  Boxes find_inside(const Node& node, WantedTruth wanted) const {
    const Nodes& operands = node.operands;
    std::vector<Boxes> terms;
    switch (node.operation) {
      case Operation::negation:
        return find(*operands[0], wanted.negated());
      case Operation::conjunction:
      case Operation::disjunction:
        for (const NodePtr& operand : operands) terms.push_back(find(*operand, wanted));
        return combine((node.operation == Operation::conjunction) == wanted.truth,
                       std::move(terms));
      case Operation::between:
        return combine(wanted.truth,
                       compared(Operation::greater_or_equal, *operands[0], *operands[1], wanted),
                       compared(Operation::less_or_equal, *operands[0], *operands[2], wanted));
      case Operation::in_list:
        for (const NodePtr& item : std::span(operands).subspan(1)) {
          terms.push_back(compared(Operation::equal, *operands[0], *item, wanted));
        }
        return combine(!wanted.truth, std::move(terms));
      case Operation::in_set:
        return in_set(*operands[0], node.set->rows(), wanted);
      case Operation::like:
        return like(node, wanted);
      default:
        return find_in_test(node, wanted);
    }
  }

  Boxes find_in_test(const Node& node, WantedTruth wanted) const {
    if (const auto value = fixed_value(node)) {
      const bool is_wanted = value->is_null() ? wanted.or_unknown : *value == Value(wanted.truth);
      return is_wanted ? any_row() : Boxes();
    }
    if (engine::is_comparison(node.operation)) {
      return compared(node.operation, node.operand(0), node.operand(1), wanted);
    }
    if (node.operation != Operation::is_null) return any_row();
    return restricted(node.operand(0),
                      wanted.truth ? Intervals{Interval::point(nullptr)} : all_but_null());
  }

  static Boxes combine(bool all, std::vector<Boxes> terms) {
    return all ? all_of(std::move(terms)) : any_of(std::move(terms));
  }

  static Boxes combine(bool all, Boxes first, Boxes second) {
    std::vector<Boxes> terms(2);
    terms[0] = std::move(first);
    terms[1] = std::move(second);
    return combine(all, std::move(terms));
  }

  /// What cannot be computed tells nothing, and is left to fail on a row.
  [[nodiscard]] std::optional<Value> fixed_value(const Node& node) const {
    if (!is_fixed(node)) return std::nullopt;
    auto value = engine::guarded([&] { return engine::evaluate(node, inputs_); });
    if (!value.ok()) return std::nullopt;
    return std::move(value).value();
  }

  [[nodiscard]] bool is_part(const Node& node) const {
    return std::ranges::any_of(parts_, [&](const NodePtr& part) { return same_tree(*part, node); });
  }

  /// The values that a part can have. A computed decimal may lie between those of its type. It may
  /// also lie beyond them, but not in a row that an index has taken it from.
  [[nodiscard]] Type domain_of(const Node& part) const {
    const bool is_computed =
        part.type.kind == Type::Kind::decimal && part.operation != Operation::column;
    return is_computed && (proving_ || engine::may_outgrow_scale(part)) ? engine::any_decimal
                                                                        : part.type;
  }

  [[nodiscard]] Boxes restricted(const Node& subject, const Intervals& values) const {
    if (values.empty()) return {};
    Boxes boxes = any_row();
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      if (same_tree(*parts_[part], subject)) boxes[0][part] = values;
    }
    return boxes;
  }

  /// `values(truth)` gives just those values of `subject` for which a test of it is `truth`.
  template <typename Values>
  Boxes exact(const Node& subject, WantedTruth wanted, const Values& values) const {
    if (!is_part(subject)) return any_row();
    return restricted(subject,
                      wanted.or_unknown ? complement(values(!wanted.truth)) : values(wanted.truth));
  }

  [[nodiscard]] Boxes not_null(const Node& subject, WantedTruth wanted) const {
    return proving_ && !wanted.or_unknown ? restricted(subject, all_but_null()) : any_row();
  }

  Boxes compared(Operation comparison, const Node& left, const Node& right,
                 WantedTruth wanted) const {
    if (left.operation == Operation::row) {
      if (wanted.or_unknown || left.operands.size() > limits::key_parts) return any_row();
      return rows_compared(true_where(comparison, wanted.truth), left, right);
    }
    const bool left_is_subject = !is_fixed(left);
    const Node& subject = left_is_subject ? left : right;
    const auto value = fixed_value(left_is_subject ? right : left);
    if (!value) return combine(true, not_null(left, wanted), not_null(right, wanted));
    return exact(subject, wanted, [&](bool truth) {
      return values_where(true_where(left_is_subject ? comparison : mirrored(comparison), truth),
                          *value, domain_of(subject));
    });
  }

  /// `(a, b) >= (x, y)` is `a > x OR (a = x AND b >= y)`.
  Boxes rows_compared(Operation comparison, const Node& left, const Node& right) const {
    const auto part = [&](Operation how, std::size_t i) {
      return compared(how, left.operand(i), right.operand(i), {});
    };
    Operation strict = comparison;
    if (comparison == Operation::less_or_equal) strict = Operation::less;
    if (comparison == Operation::greater_or_equal) strict = Operation::greater;
    std::size_t i = left.operands.size() - 1;
    Boxes boxes = part(comparison, i);
    while (i-- > 0) {
      if (comparison != Operation::not_equal) {
        boxes = combine(true, part(Operation::equal, i), std::move(boxes));
      }
      if (comparison != Operation::equal) boxes = combine(false, part(strict, i), std::move(boxes));
    }
    return boxes;
  }

  Boxes in_set(const Node& sought, std::span<const Key> rows, WantedTruth wanted) const {
    if (rows.empty()) return wanted.truth ? Boxes() : any_row();
    if (sought.operation == Operation::row) {
      return wanted.truth && !wanted.or_unknown ? row_in_set(sought, rows) : any_row();
    }
    return exact(sought, wanted, [&](bool truth) {
      Intervals listed;
      for (const Key& row : rows) {
        if (!truth && row[0].is_null()) return Intervals();
        for (Interval& equal : values_where(Operation::equal, row[0], domain_of(sought))) {
          listed.push_back(std::move(equal));
        }
      }
      listed = united(std::move(listed));
      return truth ? listed : intersection(complement(listed), all_but_null());
    });
  }

  Boxes row_in_set(const Node& sought, std::span<const Key> rows) const {
    std::vector<Boxes> alternatives;
    for (const Key& row : rows) {
      std::vector<Boxes> equalities;
      for (std::size_t i = 0; i < row.size(); ++i) {
        const Node& subject = sought.operand(i);
        if (!is_part(subject)) continue;
        equalities.push_back(
            restricted(subject, values_where(Operation::equal, row[i], domain_of(subject))));
      }
      if (equalities.empty()) return any_row();
      alternatives.push_back(all_of(std::move(equalities)));
    }
    return any_of(std::move(alternatives));
  }

  Boxes like(const Node& node, WantedTruth wanted) const {
    const Node& subject = node.operand(0);
    const auto pattern = fixed_value(node.operand(1));
    const auto escape = node.operands.size() > 2 ? fixed_value(node.operand(2)) : Value("\\");
    if (!wanted.truth || wanted.or_unknown || !pattern || !escape) return not_null(subject, wanted);
    if (pattern->is_null() || escape->is_null()) return {};
    const std::string& text = pattern->as<std::string>();
    const std::string prefix = engine::at(
        node.place, [&] { return engine::LikePattern(text, escape->as<std::string>()).prefix(); });
    if (prefix == text) return restricted(subject, {Interval::point(prefix)});
    return prefix.empty() ? not_null(subject, wanted)
                          : restricted(subject, text_starting_with(prefix));
  }

  std::span<const NodePtr> parts_;
  const engine::Inputs& inputs_;
  bool proving_;
};

/// What the condition tests: each thing that it compares with constants, and each other test whole.
void collect_subjects(const NodePtr& condition, Nodes& subjects) {
  const Nodes& operands = condition->operands;
  if (engine::is_chain(condition->operation) || condition->operation == Operation::negation) {
    for (const NodePtr& operand : operands) collect_subjects(operand, subjects);
    return;
  }
  const auto varies = [](const NodePtr& operand) { return !is_fixed(*operand); };
  const auto varying = std::ranges::find_if(operands, varies);
  const bool compares =
      (condition->operation >= Operation::equal && condition->operation <= Operation::in_list) ||
      condition->operation == Operation::in_set;
  const bool is_simple = compares && std::ranges::count_if(operands, varies) == 1 &&
                         (*varying)->type.kind != Type::Kind::null;
  const NodePtr& subject = is_simple ? *varying : condition;
  const auto is_subject = [&](const NodePtr& other) { return same_tree(*other, *subject); };
  if (subjects.size() < limits::key_parts && std::ranges::none_of(subjects, is_subject)) {
    subjects.push_back(subject);
  }
}

}  // namespace

Nodes conjuncts_of(const NodePtr& condition) {
  return condition->operation == Operation::conjunction ? condition->operands : Nodes{condition};
}

NodePtr conjunction_of(Nodes terms) {
  if (terms.size() <= 1) return terms.empty() ? nullptr : terms[0];
  return std::make_shared<const Node>(Node{
      .operation = Operation::conjunction, .operands = std::move(terms), .type = Type::boolean()});
}

Boxes boxes_where(const Node& condition, std::span<const NodePtr> parts,
                  const engine::Inputs& inputs) {
  return BoxFinder(parts, inputs, false).find(condition, {});
}

/// By finding no room for a row for which the premise is true and the conclusion is not.
bool implies(const Node& premise, const NodePtr& conclusion, const engine::Inputs& inputs) {
  Nodes subjects;
  collect_subjects(conclusion, subjects);
  const BoxFinder finder(subjects, inputs, true);
  return all_of({finder.find(premise, {}), finder.find(*conclusion, {false, true})}).empty();
}

}  // namespace regiondb::query

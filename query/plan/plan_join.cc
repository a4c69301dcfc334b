#include <algorithm>
#include <utility>

#include "query/plan/join_order.h"
#include "query/plan/planner.h"
#include "query/plan/rebind.h"

namespace regiondb::query {
namespace {

/// A step that copies those of the joined row's columns that the source has.
JoinStep step_for(const BoundSource& source, std::span<const std::size_t> columns) {
  JoinStep step{.first = start_of(source)};
  for (const std::size_t slot : columns) {
    if (is_within(source, slot)) step.columns.push_back(slot - step.first);
  }
  return step;
}

OperatorPtr plan_full_join(const BoundSource& source, const Demand& demand, Planning& planning) {
  const auto& join = std::get<BoundJoin>(source.body);
  const std::vector<std::size_t> columns =
      columns_in(join.on, columns_in(demand.terms, demand.columns));
  const auto side = [&](const BoundSource& own) {
    JoinStep step = step_for(own, columns);
    step.input = plan_source(own, {.columns = step.columns, .repeats = demand.repeats}, planning);
    return step;
  };
  JoinStep left = side(*join.left);
  JoinStep right = side(*join.right);
  Keying keying{.columns = right.columns};
  for (const NodePtr& term : join.on) {
    add_keys(*term, keying, [&](const Node& key, const Node& probe) {
      return reads_only(*join.right, key) && reads_only(*join.left, probe);
    });
  }
  for (NodePtr& key : keying.keys) key = shifted(key, right.first);
  return filtered(fully_joined(std::move(left), std::move(right), std::move(keying),
                               conjunction_of(join.on), source.end),
                  conjunction_of(demand.terms));
}

class JoinPlanner {
 public:
  JoinPlanner(const BoundSource& join, const Demand& demand, Planning& planning)
      : demand_(demand),
        planning_(planning),
        graph_(join, demand.terms),
        order_(join_order(graph_, demand.repeats, planning)),
        parts_(order_.size()) {}

  OperatorPtr plan(std::size_t width) {
    std::vector<std::size_t> place_of(order_.size());
    for (std::size_t place = 0; place < order_.size(); ++place) place_of[order_[place]] = place;
    for (const JoinGraph::Term& term : graph_.terms) assign(term, place_of);
    const std::vector<std::size_t> columns = columns_in(read_after_copying_, demand_.columns);
    const bool passes_order = std::ranges::all_of(demand_.order, [&](const SortKey& key) {
      return reads_only(source_at(0), *key.expression) &&
             !engine::contains_volatile(*key.expression);
    });

    std::vector<JoinStep> steps;
    for (std::size_t place = 0; place < order_.size(); ++place) {
      Part& part = parts_[place];
      JoinStep& step = steps.emplace_back(step_for(source_at(place), columns));
      Demand own{.terms = std::move(part.terms),
                 .columns = step.columns,
                 .repeats = demand_.repeats || place > 0};
      if (place == 0 && passes_order) own.order = demand_.order;
      for (SortKey& key : own.order) key.expression = shifted(key.expression, step.first);
      step.input = plan_source(source_at(place), own, planning_);
      step.bindings = std::move(part.bindings);
      step.is_outer = graph_.members[order_[place]].is_outer;
      step.filter = conjunction_of(std::move(part.filters));
    }
    OperatorPtr rows = joined_steps(std::move(steps), width);
    return passes_order ? rows : unordered(std::move(rows));
  }

 private:
  struct Part {
    /// For its source, with variables for the columns of earlier ones.
    Nodes terms{};
    std::vector<Binding> bindings{};
    Nodes filters{};
  };

  [[nodiscard]] const BoundSource& source_at(std::size_t place) const {
    return *graph_.members[order_[place]].source;
  }

  /// To the first step that has all that it uses.
  void assign(const JoinGraph::Term& term, std::span<const std::size_t> place_of) {
    const bool is_last = term.owner.none() && engine::contains_volatile(*term.node);
    std::size_t place = is_last ? order_.size() - 1 : 0;
    for (std::size_t member = 0; member < order_.size(); ++member) {
      if (term.uses[member] || term.owner[member]) place = std::max(place, place_of[member]);
    }
    if (term.owner.any() || !graph_.members[order_[place]].is_outer) {
      return parts_[place].terms.push_back(
          with_columns(term.node, [&](const NodePtr& column) { return seen_from(place, column); }));
    }
    parts_[place].filters.push_back(term.node);
    read_after_copying_.push_back(term.node);
  }

  NodePtr seen_from(std::size_t place, const NodePtr& column) {
    if (is_within(source_at(place), column->slot))
      return shifted(column, start_of(source_at(place)));
    std::vector<Binding>& bindings = parts_[place].bindings;
    for (const Binding& binding : bindings) {
      if (binding.value->slot == column->slot) return binding.variable;
    }
    read_after_copying_.push_back(column);
    return bindings.emplace_back(Binding{planning_.variable_for(*column), column}).variable;
  }

  const Demand& demand_;
  Planning& planning_;
  JoinGraph graph_;
  std::vector<std::size_t> order_;
  /// In that order.
  std::vector<Part> parts_;
  Nodes read_after_copying_;
};

}  // namespace

bool reads_only(const BoundSource& source, const Node& node) {
  return std::ranges::all_of(engine::columns_read(node),
                             [&](std::size_t slot) { return is_within(source, slot); });
}

OperatorPtr plan_join(const BoundSource& join, const Demand& demand, Planning& planning) {
  if (std::get<BoundJoin>(join.body).kind == JoinKind::full)
    return plan_full_join(join, demand, planning);
  return JoinPlanner(join, demand, planning).plan(join.end);
}

}  // namespace regiondb::query

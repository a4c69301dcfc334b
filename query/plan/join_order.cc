#include "query/plan/join_order.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include "query/plan/estimates.h"
#include "query/plan/planner.h"
#include "query/plan/rebind.h"

namespace regiondb::query {
namespace {

// Costs, in rows read by a scan of the table.
constexpr double lookup_cost = 10;
constexpr double looked_up_row_cost = 4;
constexpr double hashed_row_cost = 2;
/// Products of many tables must stay finite.
constexpr double most_rows = 1e100;

class Orderer {
 public:
  Orderer(const JoinGraph& graph, bool repeats, const Planning& planning)
      : graph_(graph),
        setup_share_(repeats ? 0.001 : 1),
        planning_(planning),
        sizes_(graph.members.size()) {
    for (std::size_t member = 0; member < sizes_.size(); ++member) measure(member);
    for (const JoinGraph::Term& term : graph.terms) {
      if (term.uses.count() > 1 || planning.varies(*term.node)) add_links(term);
    }
  }

  [[nodiscard]] std::vector<std::size_t> best() const {
    Attempt best{.cost = std::numeric_limits<double>::infinity()};
    for (const std::size_t start : starts()) {
      if (Attempt attempt = starting_with(start); attempt.cost < best.cost)
        best = std::move(attempt);
    }
    return best.order;
  }

 private:
  /// A term that narrows a member once some others are there.
  struct Link {
    Members needs{};
    double share = 1;
    bool is_equality = false;
    bool has_index = false;
  };

  struct Size {
    /// Its rows; those that its own terms make it read; and those that pass them.
    double all = 1;
    double read = 1;
    double passing = 1;
    std::vector<Layout> layouts{};
    std::vector<Link> links{};
  };

  struct Attempt {
    std::vector<std::size_t> order{};
    double rows = 1;
    double cost = 0;
  };

  void measure(std::size_t member) {
    const BoundSource& source = *graph_.members[member].source;
    Size& size = sizes_[member];
    Nodes own;
    double share = 1;
    for (const auto& [node, uses, owner] : graph_.terms) {
      const bool is_own = uses.count() == 1 && uses[member] &&
                          (graph_.members[member].is_outer ? owner[member] : owner.none());
      if (!is_own || planning_.varies(*node)) continue;
      own.push_back(shifted(node, source.first));
      share *= share_passing(*node);
    }
    size.read = size.all = std::max(1.0, rows_in(source, planning_));
    if (const auto* const table = std::get_if<BoundTable>(&source.body)) {
      size.layouts = layouts_of(*table->relation);
      if (!table->use_indexes) size.layouts.resize(1);
      if (!own.empty()) size.read = std::max(1.0, rows_in(*table, own, planning_));
      if (size.read == size.all) share = share_passing(*table, own, size.all, planning_);
    }
    size.passing = std::max(1.0, size.read < size.all ? size.read : size.all * share);
  }

  /// The index, or the primary key, that starts with the expression; a unique one first.
  [[nodiscard]] const Layout* layout_for(std::size_t member, const NodePtr& side) const {
    const BoundSource& source = *graph_.members[member].source;
    const Layout* found = nullptr;
    for (const Layout& layout : sizes_[member].layouts) {
      const std::size_t first =
          std::get<BoundTable>(source.body).relation->spec().multi_tenant ? 1 : 0;
      if (layout.where || layout.parts.size() <= first ||
          !same_tree(*layout.parts[first], *shifted(side, source.first)))
        continue;
      if (found == nullptr || layout.unique_parts < found->unique_parts) found = &layout;
    }
    return found;
  }

  void add_links(const JoinGraph::Term& term) {
    // A side that one member gives is as various as its rows if it is unique. Otherwise the smaller
    // table is taken to list the values.
    std::vector<std::pair<std::size_t, const Layout*>> sides;
    double values = 0;
    double fewest_rows = most_rows;
    for (const NodePtr& side :
         term.node->operation == Operation::equal ? term.node->operands : Nodes()) {
      if (graph_.used_by(*side).count() != 1) continue;
      const std::size_t member = graph_.member_at(engine::columns_read(*side)[0]);
      const Layout* const layout = sides.emplace_back(member, layout_for(member, side)).second;
      if (layout != nullptr && layout->unique_parts == 1)
        values = std::max(values, sizes_[member].all);
      fewest_rows = std::min(fewest_rows, sizes_[member].all);
    }
    const double share =
        sides.empty() ? share_passing(*term.node) : 1 / (values > 0 ? values : fewest_rows);
    for (std::size_t member = 0; member < sizes_.size(); ++member) {
      if (!term.uses[member] || (term.owner.any() && !term.owner[member])) continue;
      const auto side = std::ranges::find(sides, member, &decltype(sides)::value_type::first);
      const bool is_side = side != sides.end();
      sizes_[member].links.push_back(
          {Members(term.uses).reset(member), share, is_side, is_side && side->second != nullptr});
    }
  }

  /// All inner members if they are few, and otherwise the smallest and the largest.
  [[nodiscard]] std::vector<std::size_t> starts() const {
    constexpr std::ptrdiff_t most_starts = 8;
    std::vector<std::size_t> starts(sizes_.size());
    std::iota(starts.begin(), starts.end(), 0);
    std::erase_if(starts, [&](std::size_t member) { return graph_.members[member].is_outer; });
    if (std::ssize(starts) <= most_starts) return starts;
    std::ranges::sort(starts, {},
                      [&](std::size_t x) { return std::pair(step_to(x, {}, 1).rows, x); });
    starts.erase(starts.begin() + most_starts - 1, starts.end() - 1);
    return starts;
  }

  /// What it costs to add the member to so many rows, and how many that leaves.
  [[nodiscard]] Attempt step_to(std::size_t member, Members placed, double rows) const {
    const Size& size = sizes_[member];
    // Several equalities are seldom independent, so only the strongest counts.
    double equal_share = 1;
    double other_share = 1;
    double cost = std::numeric_limits<double>::infinity();
    for (const Link& link : size.links) {
      if ((link.needs & ~placed).any()) continue;
      if (link.is_equality) equal_share = std::min(equal_share, link.share);
      if (!link.is_equality) other_share *= usual_share;
      if (link.has_index)
        cost = std::min(cost, rows * (lookup_cost + size.all * link.share * looked_up_row_cost));
    }
    const double met = rows * size.passing * equal_share;
    const double setup = size.read + (placed.any() ? size.passing * hashed_row_cost : 0);
    cost = std::min(cost, setup * setup_share_ + (placed.any() ? rows + met : 0));
    const double left = std::max(met * other_share, graph_.members[member].is_outer ? rows : 0.01);
    return {.rows = std::min(left, most_rows), .cost = cost + left};
  }

  [[nodiscard]] Attempt starting_with(std::size_t start) const {
    Attempt attempt = step_to(start, {}, 1);
    attempt.order = {start};
    for (Members placed = Members().set(start); placed.count() < sizes_.size();
         placed.set(attempt.order.back())) {
      planning_.context.check_cancelled();
      auto best = std::tuple(std::numeric_limits<double>::infinity(), 0.0, std::size_t{0});
      for (std::size_t member = 0; member < sizes_.size(); ++member) {
        if (placed[member] || (graph_.members[member].needs & ~placed).any()) continue;
        const Attempt step = step_to(member, placed, attempt.rows);
        best = std::min(best, std::tuple(step.rows, step.cost, member));
      }
      attempt.rows = std::get<0>(best);
      attempt.cost += std::get<1>(best);
      attempt.order.push_back(std::get<2>(best));
    }
    return attempt;
  }

  const JoinGraph& graph_;
  double setup_share_;
  const Planning& planning_;
  std::vector<Size> sizes_;
};

}  // namespace

JoinGraph::JoinGraph(const BoundSource& join, const Nodes& where) {
  add(join);
  for (const NodePtr& term : where) terms.push_back({term});
  for (Term& term : terms) {
    term.uses = used_by(*term.node);
    for (std::size_t i = 0; term.owner.any() && i < members.size(); ++i) {
      if (term.owner[i]) members[i].needs |= term.uses & ~term.owner;
    }
  }
}

void JoinGraph::add(const BoundSource& source) {
  const auto* const join = std::get_if<BoundJoin>(&source.body);
  if (join == nullptr || join->kind == JoinKind::full) return members.push_back({&source});
  add(*join->left);
  Members owner;
  if (join->kind == JoinKind::inner) {
    add(*join->right);
  } else {
    owner.set(members.size());
    members.push_back({join->right.get(), true});
  }
  for (const NodePtr& term : join->on) terms.push_back({.node = term, .owner = owner});
}

std::size_t JoinGraph::member_at(std::size_t slot) const {
  const auto has_it = [&](const Member& x) { return is_within(*x.source, slot); };
  return std::ranges::find_if(members, has_it) - members.begin();
}

Members JoinGraph::used_by(const Node& node) const {
  Members used;
  for (const std::size_t slot : engine::columns_read(node)) used.set(member_at(slot));
  return used;
}

std::vector<std::size_t> join_order(const JoinGraph& graph, bool repeats, Planning& planning) {
  planning.rests_on_estimates = true;
  return Orderer(graph, repeats, planning).best();
}

}  // namespace regiondb::query

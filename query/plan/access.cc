#include "query/plan/access.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "engine/names.h"
#include "engine/value/convert.h"
#include "query/plan/hops.h"

namespace regiondb::query {
namespace {

// Costs, in rows read by a scan of the table.
constexpr double seek_cost = 8;
constexpr double entry_cost = 0.7;
constexpr double fetch_cost = 6;
constexpr double sort_cost = 1.5;
/// Of a skip scan's two cursors for each value, without their seeks.
constexpr double hop_cost = 16;
/// To weigh a skip scan costs about as much as this. It is below the cost of the thousand entries
/// that an estimate counts, as RocksDB's figure for any more may be far too low.
constexpr double least_skipped_cost = 600;
/// A table is taken to have this many rows at least, since one that is tiny now may not stay so.
constexpr double fewest_table_rows = 100;

Timestamp time_in(const Node& as_of, const Context& context) {
  Value time = engine::evaluate(as_of, context.inputs());
  if (time.is_null())
    engine::fail_at(as_of.place, ErrorCode::out_of_range, "AS OF needs a time, not NULL");
  engine::at(as_of.place, [&] { engine::assign_as(time, Type::timestamp()); });
  return time.as<Timestamp>();
}

}  // namespace

/// Weighs the paths for one run.
class Access::Chooser {
 public:
  Chooser(Access& access, Context& context, std::optional<std::uint64_t> limit)
      : access_(access), request_(access.request_), context_(context), limit_(limit) {}

  Path choose() {
    for (const Route* route : access_.hinted_) consider(*route, true);
    const bool is_hinted = !candidates_.empty();
    if (!is_hinted) {
      for (const Route& route : access_.routes_) consider(route, route.layout->index == nullptr);
    }
    for (Candidate& candidate : candidates_) {
      if (candidate.leg().is_empty || candidate.route->is_unique()) return chosen(candidate);
    }
    std::vector<std::vector<Leg>> unions;
    if (!is_hinted) unions = possible_unions();
    const bool may_skip = std::ranges::any_of(access_.routes_, &Route::may_skip);
    if (candidates_.size() == 1 && unions.empty() && !may_skip) return chosen(candidates_[0]);

    estimate_candidates();
    for (std::vector<Leg>& legs : unions) weigh_union(std::move(legs));
    if (!is_hinted) weigh_intersection();
    for (const Route& route : access_.routes_) {
      if (!is_hinted || std::ranges::count(access_.hinted_, &route) > 0) weigh_skipping(route);
    }
    // On a tie the last, which is the newest index, wins.
    Candidate* best = nullptr;
    for (Candidate& candidate : candidates_) {
      if (best == nullptr || cost_of(candidate) <= cost_of(*best)) best = &candidate;
    }
    return cost_of(*best) <= combination_cost_ ? chosen(*best) : std::move(combination_);
  }

 private:
  struct Size {
    double rows = 0;
    double seeks = 0;

    /// Of reading the keys and sorting them.
    [[nodiscard]] double key_cost() const {
      return seeks * seek_cost + rows * (entry_cost + sort_cost);
    }
  };

  struct Candidate {
    const Route* route;
    Path path;
    Size size{};

    [[nodiscard]] const Leg& leg() const { return path.legs[0]; }
  };

  Path chosen(Candidate& candidate) {
    // That no row can match is true of these parameters only.
    if (!candidate.leg().is_empty) access_.chosen_ = candidate.route;
    access_.chosen_hops_ = candidate.leg().most_hops;
    return std::move(candidate.path);
  }

  void consider(const Route& route, bool in_any_case) {
    auto leg = route.leg(context_.inputs());
    if (!leg) return;
    const bool saves_sort = route.order.value_or(Order::any) != Order::any;
    if (in_any_case || leg->narrowness > 0 || route.layout->where || saves_sort ||
        (route.covers && !request_.order_shows)) {
      candidates_.push_back({&route, access_.scan_path(route, std::move(*leg), limit_, context_)});
    }
  }

  static bool is_whole(const Leg& leg) { return leg.narrowness == 0 && !leg.layout->where; }

  /// A scan of everything is not estimated if it would lose even in the smallest table.
  void estimate_candidates() {
    const auto estimate = [&](Candidate& candidate) {
      candidate.size = size_of(candidate.leg());
      matches_ = std::min(matches_, candidate.size.rows);
    };
    double least = std::numeric_limits<double>::infinity();
    for (Candidate& candidate : candidates_) {
      if (!is_whole(candidate.leg())) estimate(candidate);
    }
    for (const Candidate& candidate : candidates_) {
      if (!is_whole(candidate.leg())) least = std::min(least, cost_of(candidate));
    }
    for (Candidate& candidate : candidates_) {
      if (!is_whole(candidate.leg())) continue;
      candidate.size = {fewest_table_rows, 1};
      if (matches_ > fewest_table_rows || cost_of(candidate) <= least) estimate(candidate);
    }
  }

  [[nodiscard]] ScanEstimate estimate_of(const Scan& scan) const {
    context_.check_cancelled();
    return access_.relation_->table.estimate(scan).value();
  }

  [[nodiscard]] Size size_of(const Leg& leg) const {
    const ScanEstimate estimate = estimate_of(leg.scan);
    return {std::max(static_cast<double>(estimate.rows), is_whole(leg) ? fewest_table_rows : 0),
            static_cast<double>(estimate.seeks)};
  }

  [[nodiscard]] double cost_of(const Candidate& candidate) const {
    double row_cost = 1;
    if (candidate.route->layout->index != nullptr) {
      row_cost = entry_cost + (candidate.path.covers ? 0 : fetch_cost);
    }
    double cost = candidate.size.rows * row_cost;
    if (!candidate.path.is_ordered) {
      cost += matches_ * sort_cost;
    } else if (limit_ && matches_ > static_cast<double>(*limit_)) {
      cost *= static_cast<double>(*limit_) / matches_;
    }
    return cost + candidate.size.seeks * seek_cost;
  }

  /// Makes the first few hops, and takes the other values to be like those.
  void weigh_skipping(const Route& route) {
    constexpr int most_tried = 16;
    const auto is_cheap = [&](const Candidate& x) { return cost_of(x) < least_skipped_cost; };
    if (!route.may_skip() || std::ranges::any_of(candidates_, is_cheap)) return;
    std::optional<Leg> plain = route.leg(context_.inputs());
    if (!plain) return;
    plain->tails = route.tails_of(*plain, context_.inputs());
    if (plain->tails.empty()) return;
    Path path = access_.scan_path(route, std::move(*plain), limit_, context_);
    Leg& leg = path.legs[0];

    const Size all = size_of(leg);
    Hops hops(*access_.relation_, leg);
    Size size;
    int tried = 0;
    for (; tried < most_tried; ++tried) {
      Cursor probe = access_.relation_->table.scan(hops.probe()).value();
      const Row* const first = probe.next().value();
      if (first == nullptr) break;
      const ScanEstimate wanted = estimate_of(hops.pass(*first));
      size.rows += static_cast<double>(wanted.rows);
      size.seeks += static_cast<double>(wanted.seeks + probe.counters().regions_sought) +
                    hop_cost / seek_cost;
    }
    if (tried == 0) return;
    const double values = tried;
    leg.most_hops = 1 + static_cast<std::uint64_t>(all.rows * values / (size.seeks * seek_cost));
    const auto passed = static_cast<double>(estimate_of(hops.passed()).rows);
    const double scale = tried < most_tried ? 1 : all.rows / std::max(passed, values);
    size = {size.rows * scale, size.seeks * scale};
    matches_ = std::min(matches_, size.rows);
    candidates_.push_back({&route, std::move(path), size});
  }

  /// For each OR among the terms whose every alternative narrows some layout, those legs.
  [[nodiscard]] std::vector<std::vector<Leg>> possible_unions() const {
    constexpr std::size_t most_tried = 4;
    std::vector<std::vector<Leg>> unions;
    std::size_t tried = 0;
    for (const NodePtr& term : request_.terms) {
      if (term->operation != Operation::disjunction || access_.layouts_.size() == 1) continue;
      if (++tried > most_tried) break;
      if (auto legs = legs_for(term->operands); legs.size() > 1) unions.push_back(std::move(legs));
    }
    return unions;
  }

  [[nodiscard]] std::vector<Leg> legs_for(const Nodes& alternatives) const {
    constexpr std::size_t most_alternatives = 1000;
    if (alternatives.size() > most_alternatives) return {};
    std::map<std::tuple<const Layout*, std::string, bool>, Leg> by_source;
    for (const NodePtr& alternative : alternatives) {
      auto leg = narrowest_leg(alternative);
      if (!leg) return {};
      if (leg->is_empty) continue;
      const auto [same, added] = by_source.try_emplace(
          {leg->layout, leg->scan.match, leg->scan.match_has_operators}, *leg);
      if (added || leg->layout->is_search()) continue;
      auto& ranges = same->second.scan.ranges;
      ranges.insert(ranges.end(), leg->scan.ranges.begin(), leg->scan.ranges.end());
      if (ranges.size() > max_ranges) return {};
    }
    std::vector<Leg> legs;
    legs.reserve(by_source.size());
    for (auto& [source, leg] : by_source) legs.push_back(for_keys_only(std::move(leg)));
    return legs;
  }

  [[nodiscard]] std::optional<Leg> narrowest_leg(const NodePtr& condition) const {
    const Relation& relation = *access_.relation_;
    Request request{.terms = conjuncts_of(condition)};
    if (const Nodes& prefix = access_.routes_[0].prefix;
        relation.spec().multi_tenant && !prefix.empty()) {
      request.terms.insert(request.terms.begin(), relation.tenant_is(prefix[0]));
    }
    std::optional<Leg> best;
    for (const Layout& layout : access_.layouts_) {
      auto leg = Route(relation, layout, request).leg(context_.inputs());
      if (leg && leg->narrowness > (best ? best->narrowness : 0)) best = std::move(leg);
    }
    return best;
  }

  [[nodiscard]] Leg for_keys_only(Leg leg) const {
    const Relation& relation = *access_.relation_;
    leg.scan.order = Order::any;
    leg.scan.limit.reset();
    leg.scan.read =
        read_options(relation, {.columns = relation.key, .fill_cache = request_.fill_cache}, {});
    leg.scan.read.snapshot = context_.snapshot();
    return leg;
  }

  void weigh_union(std::vector<Leg> legs) {
    double rows = 0;
    double cost = 0;
    for (const Leg& leg : legs) {
      const Size size = size_of(leg);
      rows += size.rows;
      cost += size.key_cost();
    }
    matches_ = std::min(matches_, rows);
    weigh_combination(Path::Kind::any_leg, std::move(legs), cost, rows);
  }

  /// Adds indexes, the most selective first, while each saves more rows than its entries cost.
  /// Their conditions are taken to be independent, unless they are on the same part.
  void weigh_intersection() {
    std::vector<const Candidate*> narrow;
    for (const Candidate& candidate : std::span(candidates_).subspan(1)) {
      if (candidate.leg().narrowness > 0) narrow.push_back(&candidate);
    }
    if (narrow.size() < 2) return;
    std::ranges::stable_sort(narrow, {}, [](const Candidate* x) { return x->size.rows; });
    const double table_rows = std::max(candidates_[0].size.rows, 1.0);
    std::vector<Leg> legs;
    double rows = table_rows;
    double cost = 0;
    for (const Candidate* candidate : narrow) {
      const double fewer = rows * std::min(1.0, candidate->size.rows / table_rows);
      const auto overlaps = [&](const Leg& leg) { return share_a_part(leg, candidate->leg()); };
      if ((rows - fewer) * fetch_cost <= candidate->size.key_cost() ||
          std::ranges::any_of(legs, overlaps)) {
        continue;
      }
      legs.push_back(for_keys_only(candidate->leg()));
      rows = fewer;
      cost += candidate->size.key_cost();
    }
    if (legs.size() > 1) weigh_combination(Path::Kind::every_leg, std::move(legs), cost, rows);
  }

  [[nodiscard]] bool share_a_part(const Leg& a, const Leg& b) const {
    const std::size_t first = access_.relation_->spec().multi_tenant ? 1 : 0;
    const auto limited_parts = [&](const Leg& leg) {
      const std::size_t end = leg.layout->is_search() ? 0 : leg.scan.ranges[0].prefix.size();
      const bool bounded =
          !leg.layout->is_search() && (leg.scan.ranges[0].min || leg.scan.ranges[0].max);
      return std::span(leg.layout->parts)
          .first(std::max(first, end + (bounded ? 1 : 0)))
          .subspan(first);
    };
    const auto same = [](const NodePtr& x, const NodePtr& y) { return same_tree(*x, *y); };
    const auto parts = limited_parts(a);
    return std::ranges::find_first_of(parts, limited_parts(b), same) != parts.end();
  }

  void weigh_combination(Path::Kind kind, std::vector<Leg> legs, double key_cost, double rows) {
    // The rows are looked up in primary-key order.
    const bool is_ordered = access_.routes_[0].order.value_or(Order::reverse) != Order::reverse;
    const double cost = key_cost + rows * (fetch_cost + (is_ordered ? 0 : sort_cost));
    if (cost >= combination_cost_) return;
    combination_cost_ = cost;
    combination_ = {.kind = kind,
                    .legs = std::move(legs),
                    .filter = access_.condition_.get(),
                    .read = &access_.read_,
                    .is_ordered = is_ordered};
  }

  Access& access_;
  const Request& request_;
  Context& context_;
  std::optional<std::uint64_t> limit_;
  /// Without a hint, the first is the primary key's.
  std::vector<Candidate> candidates_;
  /// The most rows that can match, as far as the estimates tell.
  double matches_ = std::numeric_limits<double>::infinity();
  Path combination_;
  double combination_cost_ = std::numeric_limits<double>::infinity();
};

Access::Access(std::shared_ptr<const Relation> relation, Request request, bool use_indexes,
               const std::vector<std::string>& hinted)
    : relation_(std::move(relation)),
      request_(std::move(request)),
      layouts_(layouts_of(*relation_)),
      condition_(conjunction_of(request_.terms)),
      read_(read_options(*relation_, request_, condition_)) {
  if (!use_indexes) layouts_.resize(1);
  routes_.reserve(layouts_.size());
  for (const Layout& layout : layouts_) {
    const Route& route = routes_.emplace_back(*relation_, layout, request_);
    const auto names_it = [&](const std::string& name) {
      return engine::same_name(name, layout.index->name);
    };
    if (layout.index != nullptr && std::ranges::any_of(hinted, names_it)) hinted_.push_back(&route);
  }
}

bool Access::can_order() const {
  return std::ranges::any_of(routes_, [](const Route& route) { return route.order.has_value(); });
}

std::vector<const Route*> Access::routes() const {
  if (!hinted_.empty()) return hinted_;
  std::vector<const Route*> all;
  all.reserve(routes_.size());
  for (const Route& route : routes_) all.push_back(&route);
  return all;
}

std::uint64_t Access::fewest_rows(const Context& context) const {
  std::uint64_t fewest = UINT64_MAX;
  for (const Route& route : routes_) {
    const std::optional<Leg> leg = route.leg(context.inputs());
    if (!leg) continue;
    if (leg->is_empty || route.is_unique()) return leg->is_empty ? 0 : 1;
    if (leg->narrowness == 0 && route.layout->index != nullptr) continue;
    context.check_cancelled();
    fewest = std::min(fewest, relation_->table.estimate(leg->scan).value().rows);
  }
  return fewest;
}

Path Access::path(Context& context, std::optional<std::uint64_t> limit) {
  if (is_lookup()) {
    return {.kind = Path::Kind::lookup,
            .key = routes_[0].prefix_values(context.inputs()),
            .filter = routes_[0].filter.get(),
            .read = &routes_[0].read,
            .is_ordered = true};
  }
  if (chosen_ != nullptr && work_since_choice_ < work_between_choices) {
    if (auto leg = chosen_->leg(context.inputs())) {
      leg->most_hops = chosen_hops_;
      if (chosen_hops_ > 0) leg->tails = chosen_->tails_of(*leg, context.inputs());
      return scan_path(*chosen_, std::move(*leg), limit, context);
    }
  }
  chosen_ = nullptr;
  work_since_choice_ = 0;
  return Chooser(*this, context, limit).choose();
}

Path Access::scan_path(const Route& route, Leg leg, std::optional<std::uint64_t> limit,
                       Context& context) const {
  const IndexSpec* index = route.layout->index;
  Scan& scan = leg.scan;
  scan.order = route.order.value_or(Order::any);
  // Rows that are shown as they come should not show the salt.
  const bool merges = index == nullptr || index->salt_buckets > 0 ||
                      (relation_->spec().salt_buckets > 0 && !route.layout->is_search());
  if (scan.order == Order::any && request_.order_shows && merges) scan.order = Order::forward;
  scan.all_versions = relation_->repeats_keys;
  if (request_.as_of) scan.as_of = time_in(*request_.as_of, context);
  scan.read = route.read;
  scan.read.snapshot = context.snapshot();
  if (index != nullptr && routes_[0].may_limit()) {
    Leg by_key = routes_[0].leg(context.inputs()).value();
    leg.is_empty = leg.is_empty || by_key.is_empty;
    scan.key_ranges = std::move(by_key.scan.ranges);
  }
  Path path{.filter = route.filter.get(),
            .is_ordered = route.order.has_value() || route.is_unique(),
            .covers = route.covers};
  if (path.is_ordered && path.filter == nullptr) scan.limit = limit;
  path.legs.push_back(std::move(leg));
  return path;
}

}  // namespace regiondb::query

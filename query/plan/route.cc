#include "query/plan/route.h"

#include <algorithm>
#include <utility>

#include "engine/expression/bind.h"
#include "engine/expression/typing.h"
#include "engine/value/decimal.h"
#include "engine/value/search_query.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

void sort_positions(std::vector<std::size_t>& positions) {
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
}

std::vector<std::size_t> columns_needed(const Request& request, const NodePtr& filter) {
  std::vector<std::size_t> positions;
  if (filter) positions = engine::columns_read(*filter);
  positions.insert(positions.end(), request.columns.begin(), request.columns.end());
  sort_positions(positions);
  return positions;
}

Layout layout_of(const Relation& relation, const IndexSpec* index) {
  const TableSpec& table = relation.spec();
  Layout layout{.index = index, .columns = relation.key};
  const auto add_key_parts = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      layout.parts.push_back(relation.column(relation.key[i]));
      layout.directions.push_back(table.key[i].direction);
    }
  };
  const std::size_t tenant_parts = table.multi_tenant ? 1 : 0;
  add_key_parts(0, tenant_parts);
  if (index != nullptr) {
    engine::Binder binder(table.columns);
    if (index->where) layout.where = binder.bind(index->where->node());
    for (const std::string& name : index->include) {
      layout.columns.push_back(table.find_column(name).value());
    }
    for (const IndexKey& key : layout.is_search() ? std::span<const IndexKey>() : index->key) {
      const NodePtr& part = layout.parts.emplace_back(binder.bind(key.expression.node()));
      layout.directions.push_back(key.direction);
      if (part->operation == Operation::column) layout.columns.push_back(part->slot);
    }
  }
  const std::size_t declared_parts = layout.parts.size();
  if (!layout.is_search()) add_key_parts(tenant_parts, relation.key.size());
  layout.unique_parts = index != nullptr && index->unique ? declared_parts : layout.parts.size();
  if (layout.is_search() || relation.is_history) layout.unique_parts = SIZE_MAX;
  layout.salt_buckets = index != nullptr ? index->salt_buckets : table.salt_buckets;
  layout.hashed_parts = index != nullptr ? declared_parts : layout.parts.size();
  sort_positions(layout.columns);
  return layout;
}

/// If `term` lets `subject` have only one value, the fixed expression that gives it.
NodePtr value_required(const Node& term, const Node& subject) {
  if (term.operation != Operation::equal) return nullptr;
  for (const std::size_t side : {0, 1}) {
    const NodePtr& other = term.operands[1 - side];
    // Several decimals can equal one double.
    const bool ambiguous =
        subject.type.kind == Type::Kind::decimal && other->type.kind == Type::Kind::float64;
    if (same_tree(term.operand(side), subject) && is_fixed(*other) && !ambiguous) return other;
  }
  return nullptr;
}

/// Whether `term` is true just for one interval of `subject`. Key ranges never reach outside such
/// an interval of the part after their prefix, however coarse they are, so no row need be checked.
bool is_bound(const Node& term, const Node& subject) {
  const Node& test = term.operation == Operation::negation ? term.operand(0) : term;
  if (test.operation == Operation::is_null) return same_tree(test.operand(0), subject);
  const auto is_given = [](const NodePtr& x) {
    return x->operation == Operation::constant || x->operation == Operation::parameter;
  };
  const bool orders =
      term.operation >= Operation::less && term.operation <= Operation::greater_or_equal;
  if (!orders && term.operation != Operation::between) return false;
  const std::size_t side = orders && is_given(term.operands[0]) ? 1 : 0;
  return same_tree(term.operand(side), subject) &&
         std::ranges::count_if(term.operands, is_given) + 1 == std::ssize(term.operands);
}

bool has_one_value(const Node& subject, const Nodes& terms) {
  return is_fixed(subject) || std::ranges::any_of(terms, [&](const NodePtr& term) {
           return value_required(*term, subject) ||
                  (term->operation == Operation::is_null && same_tree(term->operand(0), subject));
         });
}

std::optional<Order> order_given(const Relation& relation, const Layout& layout,
                                 const Request& request) {
  std::optional<Order> order;
  std::size_t next = 0;
  const auto is_settled = [&](const NodePtr& node) {
    const auto is_node = [&](const NodePtr& part) { return same_tree(*part, *node); };
    return std::ranges::any_of(std::span(layout.parts).first(next), is_node) ||
           has_one_value(*node, request.terms);
  };
  for (const SortKey& key : request.order) {
    if (is_settled(key.expression)) continue;
    if (layout.is_search()) return std::nullopt;
    while (next < layout.parts.size() && is_settled(layout.parts[next])) ++next;
    if (next == layout.parts.size() && relation.repeats_keys) return std::nullopt;
    if (next == layout.parts.size()) break;
    const Order needed = key.direction == layout.directions[next] ? Order::forward : Order::reverse;
    if (!same_tree(*layout.parts[next], *key.expression) || layout.is_rounded(next) ||
        order.value_or(needed) != needed ||
        (key.nulls_largest && !relation.never_null(*key.expression))) {
      return std::nullopt;
    }
    order = needed;
    ++next;
  }
  return order.value_or(Order::any);
}

/// The column that a computed part comes from, if values of the one tell those of the other.
NodePtr sole_column(const NodePtr& part) {
  if (engine::columns_read(*part).size() != 1) return nullptr;
  NodePtr node = part;
  while (node->operation != Operation::column) {
    node = *std::ranges::find_if(node->operands, [](const NodePtr& x) { return !is_fixed(*x); });
  }
  // 0.0 equals -0.0, and what is computed from them may differ.
  return node != part && node->type.kind != Type::Kind::float64 ? node : nullptr;
}

/// `SUBSTR(column, 1, n)`, which keeps the column's order.
bool is_leading_text(const Node& part) {
  return part.operation == Operation::substr && part.operands.size() == 3 &&
         part.operand(0).operation == Operation::column && is_fixed(part.operand(1)) &&
         part.operand(1).value == Value(1) && part.operand(2).operation == Operation::constant &&
         !part.operand(2).value.is_null();
}

/// The values that a computed part has where its column has `values`, if they can be told.
std::optional<Intervals> image_of(const Node& part, const Node& column, Intervals values) {
  if (!is_leading_text(part) && !std::ranges::all_of(values, &Interval::is_point)) return {};
  std::vector<Value> row(column.slot + 1);
  const auto compute = [&](Cut& cut, Cut::Side side) {
    row.back() = std::move(cut.value);
    cut = {engine::evaluate(part, {.row = row}), side};
  };
  const auto computed = engine::guarded([&] {
    for (auto& [low, high] : values) {
      compute(low, Cut::Side::below);
      if (high.side != Cut::Side::above_all) compute(high, Cut::Side::above);
    }
  });
  if (!computed.ok()) return {};
  return united(std::move(values));
}

/// The keys that these values are rounded to.
Intervals rounded_keys(Intervals values, std::uint8_t scale) {
  const auto round = [&](Cut& cut, Cut::Side side) {
    if (!cut.value.is<Decimal>()) return;
    cut = {engine::nearest_at_scale(cut.value.as<Decimal>(), scale), side};
  };
  for (auto& [low, high] : values) {
    round(low, Cut::Side::below);
    round(high, Cut::Side::above);
  }
  return united(std::move(values));
}

/// A search that is known beforehand to be of no use to an index, as one for `-spam` is.
bool can_only_exclude(const Node& search) {
  const Value& terms = search.operand(0).value;
  return search.operation == Operation::search &&
         search.operand(0).operation == Operation::constant && !terms.is_null() &&
         !engine::SearchQuery::parse(terms.as<std::string>())->requires_word();
}

}  // namespace

bool Layout::is_rounded(std::size_t part) const { return engine::may_outgrow_scale(*parts[part]); }

Nodes key_columns_of(const Relation& relation) {
  Nodes columns;
  for (const std::size_t position : relation.key) columns.push_back(relation.column(position));
  return columns;
}

std::vector<Layout> layouts_of(const Relation& relation) {
  std::vector<Layout> layouts = {layout_of(relation, nullptr)};
  for (const IndexInfo& index : relation.schema->indexes) {
    if (index.state == IndexState::active && !relation.is_history)
      layouts.push_back(layout_of(relation, &index.spec));
  }
  return layouts;
}

ReadOptions read_options(const Relation& relation, const Request& request, const NodePtr& filter) {
  ReadOptions read{.fill_cache = request.fill_cache};
  std::vector<std::size_t> positions = columns_needed(request, filter);
  read.time_and_dynamic = std::erase_if(positions, [&](std::size_t position) {
                            return position >= relation.declared_columns();
                          }) > 0;
  if (positions.size() == relation.declared_columns()) return read;
  read.columns.emplace();
  for (const std::size_t position : positions) {
    read.columns->push_back(relation.spec().columns[position].name);
  }
  return read;
}

Route::Route(const Relation& relation, const Layout& layout, const Request& request)
    : layout(&layout),
      order(order_given(relation, layout, request)),
      condition_(conjunction_of(request.terms)),
      hidden_parts_(relation.tenant ? 1 : 0) {
  Nodes left = request.terms;
  const auto take_term = [&](const auto& is_wanted) -> NodePtr {
    const auto found = std::ranges::find_if(left, is_wanted);
    if (found == left.end()) return nullptr;
    NodePtr term = *found;
    left.erase(found);
    return term;
  };
  for (const NodePtr& part : layout.parts) {
    if (layout.is_rounded(prefix.size())) break;
    const NodePtr term =
        take_term([&](const NodePtr& x) { return value_required(*x, *part) != nullptr; });
    if (!term) break;
    prefix.push_back(value_required(*term, *part));
  }
  if (prefix.size() < layout.parts.size() && !left.empty() && !layout.is_search()) {
    const auto limited = engine::columns_read(*conjunction_of(left));
    const auto next = engine::columns_read(*layout.parts[prefix.size()]);
    may_narrow_ = std::ranges::includes(limited, next) ||
                  std::ranges::any_of(left, [](const NodePtr& x) { return is_fixed(*x); });
    for (std::size_t part = prefix.size() + 1; part < layout.hashed_parts; ++part) {
      may_skip_ |= std::ranges::includes(limited, engine::columns_read(*layout.parts[part]));
    }
  }
  if (layout.is_search()) {
    const NodePtr term = take_term([&](const NodePtr& x) {
      return (x->operation == Operation::match || x->operation == Operation::search) &&
             x->name == layout.index->name && is_fixed(x->operand(0)) && !can_only_exclude(*x);
    });
    if (term) match = term->operands[0];
    match_has_operators_ = term && term->operation == Operation::search;
  }
  if (layout.where) {
    const Nodes own_terms = conjuncts_of(layout.where);
    const auto take_same = [&](const NodePtr& own) {
      return take_term([&](const NodePtr& x) { return same_tree(*x, *own); }) != nullptr;
    };
    needs_proof_ =
        own_terms.size() > limits::key_parts || !std::ranges::all_of(own_terms, take_same);
  }
  if (may_narrow_ && !layout.is_rounded(prefix.size())) {
    std::erase_if(left,
                  [&](const NodePtr& x) { return is_bound(*x, *layout.parts[prefix.size()]); });
  }
  filter = conjunction_of(std::move(left));
  covers = layout.index != nullptr &&
           std::ranges::includes(layout.columns, columns_needed(request, filter));
  read = read_options(relation, request, filter);
}

std::optional<Key> Route::prefix_values(const engine::Inputs& inputs) const {
  Key key;
  key.reserve(prefix.size());
  Value scratch;
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    auto value = exactly(engine::evaluate(*prefix[i], inputs, scratch), layout->parts[i]->type);
    if (!value) return std::nullopt;
    key.push_back(std::move(*value));
  }
  return key;
}

std::vector<Range> Route::ranges(Key key, const engine::Inputs& inputs) const {
  if (!may_narrow_) {
    std::vector<Range> one(1);
    one[0].prefix = std::move(key);
    return one;
  }
  // After the key's parts come the columns that its computed parts come from.
  Nodes parts = layout->parts;
  std::map<std::size_t, std::size_t> sources;
  for (std::size_t part = key.size(); part < layout->parts.size(); ++part) {
    if (NodePtr column = sole_column(parts[part])) {
      sources[part] = parts.size();
      parts.push_back(std::move(column));
    }
  }
  std::vector<Boxes> required = {any_row()};
  for (std::size_t part = 0; part < key.size(); ++part) {
    required[0][0][part] = {Interval::point(key[part])};
  }
  required.push_back(boxes_where(*condition_, parts, inputs));
  Boxes boxes = all_of(std::move(required));
  for (Box& box : boxes) {
    for (const auto& [part, source] : sources) {
      if (box.contains(part) || !box.contains(source)) continue;
      if (auto image = image_of(*parts[part], *parts[source], box[source])) box[part] = *image;
    }
    for (auto& [part, values] : box) {
      if (part >= layout->parts.size() || !layout->is_rounded(part)) continue;
      values = rounded_keys(std::move(values), parts[part]->type.scale);
    }
  }
  if (layout->salt_buckets == 0) return ranges_of(std::move(boxes), layout->parts.size());
  // A range is sought in every bucket, unless it names all the parts that are hashed.
  constexpr std::size_t max_seeks = 4 * max_ranges;
  std::vector<Range> fine = ranges_of(boxes, layout->parts.size());
  const std::size_t most = max_seeks / layout->salt_buckets;
  const auto is_spread = [&](const Range& x) { return x.prefix.size() < layout->hashed_parts; };
  if (std::cmp_less_equal(std::ranges::count_if(fine, is_spread), most)) return fine;
  return ranges_of(std::move(boxes), layout->parts.size(), most);
}

std::vector<Range> Route::tails_of(const Leg& leg, const engine::Inputs& inputs) const {
  constexpr std::size_t most_tails = 1000;
  const std::vector<Range>& ranges = leg.scan.ranges;
  if (!may_skip_ || leg.is_empty || ranges.size() > 1) return {};
  const std::size_t skipped = ranges.empty() ? 0 : ranges[0].prefix.size();
  // Its values are read from the rows.
  if (skipped + 1 >= layout->hashed_parts ||
      layout->parts[skipped]->operation != Operation::column) {
    return {};
  }
  Nodes parts;
  for (std::size_t part = skipped + 1; part < layout->parts.size() && !layout->is_rounded(part);
       ++part) {
    parts.push_back(layout->parts[part]);
  }
  std::vector<Range> tails =
      ranges_of(boxes_where(*condition_, parts, inputs), parts.size(), most_tails);
  const auto is_whole = [](const Range& x) { return x.prefix.empty() && !x.min && !x.max; };
  if (std::ranges::any_of(tails, is_whole)) tails.clear();
  return tails;
}

std::optional<Leg> Route::leg(const engine::Inputs& inputs) const {
  if (layout->is_search() && !match) return std::nullopt;
  if (needs_proof_ && (!condition_ || !implies(*condition_, layout->where, inputs))) {
    return std::nullopt;
  }
  Leg leg{.layout = layout, .narrowness = SIZE_MAX};
  if (auto key = prefix_values(inputs)) leg.scan.ranges = ranges(std::move(*key), inputs);
  leg.is_empty = leg.scan.ranges.empty();
  for (const Range& range : leg.scan.ranges) {
    const std::size_t bounds = (range.min ? 1 : 0) + (range.max ? 1 : 0);
    leg.narrowness = std::min(leg.narrowness, 3 * (range.prefix.size() - hidden_parts_) + bounds);
  }
  if (leg.narrowness == 0 && hidden_parts_ == 0) leg.scan.ranges.clear();
  if (match && !leg.is_empty) {
    const Value terms = engine::evaluate(*match, inputs);
    if (!terms.is_null()) leg.scan.match = terms.as<std::string>();
    leg.scan.match_has_operators = match_has_operators_;
    const auto query = engine::SearchQuery::of(leg.scan.match, match_has_operators_);
    if (!query->requires_word()) return std::nullopt;
    leg.is_empty = query->finds_nothing();
    leg.narrowness += 3;
  }
  if (layout->index != nullptr) leg.scan.index = layout->index->name;
  return leg;
}

}  // namespace regiondb::query

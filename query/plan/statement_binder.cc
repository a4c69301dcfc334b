#include "query/plan/statement_binder.h"

#include <algorithm>
#include <utility>

#include "engine/expression/typing.h"
#include "engine/names.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"
#include "query/execute/accumulator.h"
#include "query/plan/glued_words.h"
#include "query/plan/select_plan.h"
#include "query/schema/sequences.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

/// Each row of a subquery, until there are `most`.
std::vector<Key> rows_of_subquery(SelectPlan& plan, Planning& planning, std::size_t most) {
  constexpr std::uint64_t least_budget_bytes = std::uint64_t{256} << 20;
  Context& context = planning.context;
  const std::uint64_t budget = std::max(context.store().options().sort_bytes, least_budget_bytes);
  std::uint64_t& bytes = planning.subquery_bytes;
  std::vector<Key> rows;
  const auto source = plan.root->open(context, {}).rows;
  while (rows.size() < most) {
    const Row* row = source->next();
    if (row == nullptr) break;
    rows.emplace_back(row->values().begin(), row->values().end());
    for (const Value& value : row->values()) bytes += sizeof(Value) + content_bytes(value);
    if (bytes > budget) {
      engine::fail(ErrorCode::limit_exceeded,
                   "a statement's subqueries give more than {} bytes; raise sort_bytes", budget);
    }
  }
  return rows;
}

std::size_t terms_in(const Node& node) {
  std::size_t terms = 1;
  for (const NodePtr& operand : node.operands) terms += terms_in(*operand);
  return terms;
}

[[noreturn]] void refuse_correlation(Place place, std::string_view name) {
  engine::fail_at(place, ErrorCode::unsupported,
                  "correlated subqueries are not supported: {} belongs to an outer table", name);
}

}  // namespace

StatementBinder::StatementBinder(Planning& planning, const Relation* relation,
                                 std::string_view alias)
    : Binder(relation != nullptr ? relation->visible() : std::span<const Column>()),
      planning_(planning),
      relation_(relation),
      alias_(alias),
      outer_(planning.enclosing) {}

Nodes StatementBinder::bind_where(const NodePtr& where) {
  Nodes terms;
  if (where) terms = conjuncts_of(bind_condition(where, "WHERE"));
  if (relation_ != nullptr && relation_->tenant) {
    terms.insert(terms.begin(), relation_->tenant_is(engine::bound_constant(*relation_->tenant)));
  }
  return terms;
}

NodePtr StatementBinder::bind_without_columns(const NodePtr& node) {
  StatementBinder without_columns(planning_);
  without_columns.scope_ = this;
  return without_columns.bind(node);
}

NodePtr StatementBinder::bind_time(const NodePtr& time) {
  if (!time) return nullptr;
  NodePtr bound = bind_without_columns(time);
  engine::require_kind(*bound, {Type::Kind::timestamp, Type::Kind::date, Type::Kind::varchar},
                       "AS OF", "a time");
  return bound;
}

NodePtr StatementBinder::bind_count(const NodePtr& count, std::string_view clause) {
  if (!count) return nullptr;
  NodePtr bound = bind_without_columns(count);
  engine::require_kind(*bound, {Type::Kind::integer, Type::Kind::bigint}, clause, "an integer");
  return bound;
}

void StatementBinder::check_assignable(const Node& value, std::size_t position) const {
  const Column& column = relation_->spec().columns[position];
  const bool text_to_time = value.type.kind == Type::Kind::varchar && engine::is_time(column.type);
  if (!text_to_time && !engine::comparable(value.type, column.type)) {
    engine::fail_at(value.place, ErrorCode::type_mismatch, "column {} of table {} is {}, not {}",
                    column.name, relation_->spec().name, column.type.to_sql(), value.type.to_sql());
  }
}

bool StatementBinder::is_table(std::string_view name) const {
  if (relation_ == nullptr) return false;
  const std::string_view table = relation_->spec().name;
  return engine::same_name(name, alias_) || engine::same_name(name, table) ||
         engine::same_name(name, table.substr(table.find('.') + 1));
}

bool StatementBinder::goes_by(std::string_view name) const {
  return alias_.empty() ? is_table(name) : engine::same_name(name, alias_);
}

bool StatementBinder::means_table(std::string_view name) {
  if (goes_by(name)) {
    alias_is_used_ = !alias_.empty();
    return true;
  }
  for (const StatementBinder* outer = outer_; outer != nullptr; outer = outer->outer_) {
    if (outer->goes_by(name)) return false;
  }
  return is_table(name);
}

void StatementBinder::check_star(const Name& name) {
  if (relation_ != nullptr && (name.text.empty() || means_table(name.text))) return;
  for (const StatementBinder* outer = outer_; outer != nullptr; outer = outer->outer_) {
    if (!name.text.empty() && outer->is_table(name.text)) {
      refuse_correlation(name.place, name.text + ".*");
    }
  }
  engine::fail_at(name.place, ErrorCode::not_found, "* names no table of the query");
}

std::optional<std::size_t> StatementBinder::own_column(const Node& node) {
  const auto position = find_column(node.name);
  if (!position || node.value.is_null()) return position;
  const std::string_view qualifier = node.value.as<std::string>();
  const std::size_t dot = qualifier.find('.');
  const bool by_family =
      engine::same_name(qualifier.substr(dot + 1), relation_->visible()[*position].family) &&
      (dot == std::string_view::npos || means_table(qualifier.substr(0, dot)));
  return by_family || means_table(qualifier) ? position : std::nullopt;
}

const SelectItem* StatementBinder::aliased_by(const Node& node) const {
  if (node.operation != Operation::column || !node.value.is_null()) return nullptr;
  const auto found = std::ranges::find_if(aliases, [&](const SelectItem& item) {
    return item.aliased() && engine::same_name(item.name.text, node.name);
  });
  return found != aliases.end() ? &*found : nullptr;
}

NodePtr StatementBinder::repeat(const SelectItem& item, Place place) {
  planning_.repeated_terms += terms_in(*item.expression);
  if (planning_.repeated_terms > limits::terms) {
    engine::fail_at(place, ErrorCode::limit_exceeded,
                    "a statement's aliases and positions stand for more than {} terms",
                    limits::terms);
  }
  return item.expression;
}

NodePtr StatementBinder::resolve(const NodePtr& node) {
  switch (node->operation) {
    case Operation::column:
      return resolve_column(node);
    case Operation::parameter:
      return resolve_parameter(*node);
    case Operation::sequence_value:
      return bind_sequence_value(*node, planning_.context);
    case Operation::match:
      return resolve_match(*node);
    case Operation::row_time:
      return resolve_row_time(*node);
    case Operation::subquery:
    case Operation::exists:
    case Operation::in_subquery:
      return engine::at(node->place, [&] { return resolve_subquery(*node); });
    default:
      return aggregates_allowed ? resolve_aggregate(*node) : Binder::resolve(node);
  }
}

NodePtr StatementBinder::resolve_column(const NodePtr& node) {
  if (const auto position = own_column(*node)) {
    const std::size_t in_table = relation_->position_of_visible(*position);
    return engine::bound_column(in_table, relation_->spec().columns[in_table], node->place);
  }
  if (const SelectItem* item = aliased_by(*node)) return repeat(*item, node->place);
  const std::string written =
      node->value.is_null() ? node->name : node->value.as<std::string>() + "." + node->name;
  for (StatementBinder* outer = outer_; outer != nullptr; outer = outer->outer_) {
    if (outer->own_column(*node)) refuse_correlation(node->place, written);
  }
  // This fails, and suggests another name.
  if (!find_column(node->name)) return Binder::resolve(node);
  engine::fail_at(node->place, ErrorCode::not_found,
                  "no column named {}; a query or subquery sees only its own table", written);
}

NodePtr StatementBinder::resolve_parameter(const Node& node) {
  if (planning_.parameter_types.empty()) {
    return engine::bound_constant(planning_.context.parameters[node.slot], node.place);
  }
  Node parameter = node;
  parameter.type = planning_.parameter_types[node.slot];
  return std::make_shared<const Node>(std::move(parameter));
}

NodePtr StatementBinder::resolve_aggregate(const Node& node) {
  Node aggregate = node;
  aggregates_allowed = false;
  const auto outer_aliases = std::exchange(aliases, {});
  for (NodePtr& operand : aggregate.operands) operand = bind(operand);
  aliases = outer_aliases;
  aggregates_allowed = true;
  aggregate.type = aggregate_type(aggregate);
  return std::make_shared<const Node>(std::move(aggregate));
}

NodePtr StatementBinder::resolve_row_time(const Node& node) {
  if (relation_ == nullptr)
    engine::fail_at(node.place, ErrorCode::invalid_argument, "ROW_TIME is not allowed here");
  if (!relation_->time_position) refuse_untimed(*relation_, node.place, "ROW_TIME");
  const std::size_t position = *relation_->time_position;
  return engine::bound_column(position, relation_->spec().columns[position], node.place);
}

NodePtr StatementBinder::resolve_match(const Node& node) {
  const Node& name = node.operand(0);
  if (relation_ == nullptr || name.operation != Operation::column) {
    engine::fail_at(name.place, ErrorCode::invalid_argument,
                    "MATCH takes a table's search index by name, and then the terms");
  }
  const IndexSpec& index = relation_->index({name.name, name.place}).spec;
  if (index.kind != IndexKind::search) {
    engine::fail_at(name.place, ErrorCode::invalid_argument, "{} is not a search index",
                    index.name);
  }
  Node match{.operation = Operation::match,
             .operands = {bind(node.operands[1])},
             .place = node.place,
             .name = index.name};
  for (const IndexKey& key : index.key) {
    match.operands.push_back(Binder(relation_->spec().columns).bind(key.expression.node()));
  }
  return engine::typed(std::move(match));
}

NodePtr StatementBinder::resolve_subquery(const Node& node) {
  const Select& select = planning_.statement.subqueries[node.slot];
  refuse_glued_from(select, planning_.context.store());
  planning_.enclosing = scope_;
  const auto plan = plan_select(select, planning_);
  planning_.enclosing = outer_;
  planning_.subqueries.push_back(plan);
  if (node.operation == Operation::exists) {
    return engine::bound_constant(!rows_of_subquery(*plan, planning_, 1).empty(), node.place);
  }
  std::vector<Type> types;
  for (const Column& column : *plan->columns) types.push_back(column.type);
  if (node.operation == Operation::in_subquery) {
    const NodePtr sought = bind_comparand(node.operands[0]);
    return engine::bound_in_set(sought, rows_of_subquery(*plan, planning_, SIZE_MAX), types);
  }
  const std::vector<Key> rows = rows_of_subquery(*plan, planning_, 2);
  if (types.size() > 1 || rows.size() > 1) {
    engine::fail(ErrorCode::invalid_argument, "a subquery used as a value has more than one {}",
                 types.size() > 1 ? "column" : "row");
  }
  return std::make_shared<const Node>(
      Node{.place = node.place, .value = rows.empty() ? Value() : rows[0][0], .type = types[0]});
}

}  // namespace regiondb::query

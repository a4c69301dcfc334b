#include "query/bind/statement_binder.h"

#include <algorithm>
#include <utility>

#include "engine/expression/typing.h"
#include "engine/names.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"
#include "query/bind/bind_query.h"
#include "query/bind/glued_words.h"
#include "query/bind/parameter_types.h"
#include "query/execute/accumulator.h"
#include "query/plan/conditions.h"
#include "query/plan/rebind.h"
#include "query/plan/subqueries.h"
#include "query/schema/sequences.h"
#include "regiondb/limits.h"

namespace regiondb::query {

void refuse_volatile(const Node& node, std::string_view use) {
  if (!engine::contains_volatile(node)) return;
  engine::fail_at(node.place, ErrorCode::unsupported,
                  "a random or a sequence's value cannot be {}; compute it in a subquery in FROM",
                  use);
}

StatementBinder::StatementBinder(Planning& planning, const Relation* relation,
                                 std::string_view alias)
    : Binder({}), planning_(planning), outer_(planning.surroundings.outer) {
  if (relation == nullptr) return;
  // The caller keeps it.
  const std::shared_ptr<const Relation> lent(std::shared_ptr<void>(), relation);
  scope.add({relation->spec().name, std::string(alias), lent}, {});
}

Nodes StatementBinder::bind_terms(const NodePtr& condition, std::string_view clause) {
  if (condition) guess_type(*condition, Type::boolean(), planning_.guessed_types);
  return condition ? conjuncts_of(bind_condition(condition, clause)) : Nodes();
}

NodePtr StatementBinder::bind_without_columns(const NodePtr& node, std::string_view clause) {
  NodePtr bound = bind(node);
  if (engine::contains(*bound, Operation::column) || planning_.varies(*bound) ||
      engine::contains_volatile(*bound)) {
    engine::fail_at(node->place, ErrorCode::invalid_argument,
                    "{} cannot depend on a column, on chance or on a sequence", clause);
  }
  return bound;
}

NodePtr StatementBinder::bind_time(const NodePtr& time) {
  if (!time) return nullptr;
  NodePtr bound = bind_without_columns(time, "AS OF");
  engine::require_kind(*bound, {Type::Kind::timestamp, Type::Kind::date, Type::Kind::varchar},
                       "AS OF", "a time");
  return bound;
}

NodePtr StatementBinder::bind_count(const NodePtr& count, std::string_view clause) {
  if (!count) return nullptr;
  NodePtr bound = bind_without_columns(count, clause);
  guess_type(*bound, Type::bigint(), planning_.guessed_types);
  engine::require_kind(*bound, {Type::Kind::integer, Type::Kind::bigint}, clause, "an integer");
  return bound;
}

void StatementBinder::check_assignable(const Node& value, std::size_t position) const {
  const TableSpec& table = scope.members[0].relation->spec();
  const Column& column = table.columns[position];
  guess_type(value, column.type, planning_.guessed_types);
  const bool text_to_time = value.type.kind == Type::Kind::varchar && engine::is_time(column.type);
  if (!text_to_time && !engine::comparable(value.type, column.type)) {
    engine::fail_at(value.place, ErrorCode::type_mismatch, "column {} of table {} is {}, not {}",
                    column.name, table.name, column.type.to_sql(), value.type.to_sql());
  }
}

bool StatementBinder::sees_past_aliases(std::string_view qualifier) const {
  const auto has = [&](std::string_view name) { return scope.has_member(name); };
  if (has(qualifier) || has(qualifier.substr(0, qualifier.find('.')))) return false;
  return outer_ == nullptr || outer_->binder.sees_past_aliases(qualifier);
}

std::vector<SelectItem> StatementBinder::bind_star(const Name& name) {
  std::vector<SelectItem> items;
  for (auto& [column, node] : scope.star(name, sees_past_aliases(name.text))) {
    items.push_back({std::move(node), {std::string(column), name.place}});
  }
  if (items.empty() && (!name.text.empty() || scope.members.empty())) {
    engine::fail_at(name.place, ErrorCode::not_found, "* names no table of the query");
  }
  return items;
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

NodePtr StatementBinder::bind_comparand(const NodePtr& node) {
  NodePtr bound = Binder::bind_comparand(node);
  if (!planning_.guessed_types.empty()) guess_operand_types(*bound, planning_.guessed_types);
  return bound;
}

NodePtr StatementBinder::resolve(const NodePtr& node) {
  switch (node->operation) {
    case Operation::column:
      return resolve_column(*node);
    case Operation::parameter:
      return resolve_parameter(*node);
    case Operation::sequence_value:
      if (outer_ != nullptr) {
        engine::fail_at(node->place, ErrorCode::unsupported,
                        "a sequence is not supported in a subquery");
      }
      return bind_sequence_value(*node, planning_.context);
    case Operation::match:
    case Operation::search:
    case Operation::search_score:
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

NodePtr StatementBinder::find_in_reach(const Node& column) {
  const bool sees_past =
      !column.value.is_null() && sees_past_aliases(column.value.as<std::string>());
  if (NodePtr own = scope.find(column, sees_past)) return own;
  if (const SelectItem* item = aliased_by(column)) {
    refuse_volatile(*item->expression, "used again by its alias");
    return repeat(*item, column.place);
  }
  const NodePtr value = outer_ != nullptr ? outer_->binder.find_in_reach(column) : nullptr;
  if (!value) return nullptr;
  ++outer_->uses;
  for (const Binding& binding : outer_->bindings) {
    if (same_tree(*binding.value, *value)) return binding.variable;
  }
  return outer_->bindings.emplace_back(Binding{planning_.variable_for(*value), value}).variable;
}

NodePtr StatementBinder::resolve_column(const Node& node) {
  if (NodePtr found = find_in_reach(node)) return found;
  const std::vector<std::string> known = scope.column_names();
  if (std::ranges::none_of(known,
                           [&](const std::string& x) { return engine::same_name(x, node.name); })) {
    engine::fail_at(node.place, ErrorCode::not_found, "no column named {}{}", node.name,
                    engine::suggestion(node.name, known));
  }
  engine::fail_at(node.place, ErrorCode::not_found,
                  "no column named {}.{}; no table in reach goes by {} and has it",
                  node.value.to_string(), node.name, node.value.to_string());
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
  // In standard SQL it would be the outer query's aggregate.
  if (planning_.varies(aggregate) && !engine::contains(aggregate, Operation::column)) {
    engine::fail_at(node.place, ErrorCode::unsupported,
                    "an aggregate of only an outer query's columns is not supported in a subquery");
  }
  aggregate.type = aggregate_type(aggregate);
  return std::make_shared<const Node>(std::move(aggregate));
}

template <typename Test>
const Scope::Member& StatementBinder::table_for(const Node& node, std::string_view user,
                                                const Test& test) const {
  std::vector<const Scope::Member*> tables;
  for (const Scope::Member& member : std::span(scope.members).subspan(scope.visible_from.members)) {
    if (member.relation) tables.push_back(&member);
  }
  if (tables.empty())
    engine::fail_at(node.place, ErrorCode::invalid_argument, "{} needs a table in FROM", user);
  const Scope::Member* const first = tables[0];
  std::erase_if(tables, [&](const Scope::Member* table) { return !test(*table); });
  if (tables.size() > 1)
    engine::fail_at(node.place, ErrorCode::invalid_argument, "{} could be of more than one table",
                    user);
  return *(tables.empty() ? first : tables[0]);
}

NodePtr StatementBinder::resolve_row_time(const Node& node) {
  const Scope::Member& table = table_for(node, "ROW_TIME", [](const Scope::Member& x) {
    return x.relation->time_position.has_value();
  });
  const std::optional<std::size_t> position = table.relation->time_position;
  if (!position) refuse_untimed(*table.relation, node.place, "ROW_TIME");
  return scope.column_of(table, *position, node.place);
}

NodePtr StatementBinder::resolve_match(const Node& node) {
  const Node& name = node.operand(0);
  if (name.operation != Operation::column) {
    engine::fail_at(name.place, ErrorCode::invalid_argument,
                    "{} takes a table's search index by name, and then the terms",
                    spelling_of(node));
  }
  const Scope::Member& table = table_for(name, spelling_of(node), [&](const Scope::Member& x) {
    return x.relation->schema->find_index(name.name) != nullptr &&
           (name.value.is_null() || x.goes_by(name.value.as<std::string>()));
  });
  if (scope.is_join && !name.value.is_null() && !table.goes_by(name.value.as<std::string>())) {
    engine::fail_at(name.place, ErrorCode::not_found, "no index named {}.{}",
                    name.value.to_string(), name.name);
  }
  const IndexSpec& index = table.relation->index({name.name, name.place}).spec;
  if (index.kind != IndexKind::search) {
    engine::fail_at(name.place, ErrorCode::invalid_argument, "{} is not a search index",
                    index.name);
  }
  Node match{.operation = node.operation,
             .operands = {bind(node.operands[1])},
             .place = node.place,
             .name = index.name};
  for (const IndexKey& key : index.key) {
    match.operands.push_back(with_columns(
        Binder(table.all_columns()).bind(key.expression.node()),
        [&](const NodePtr& column) { return scope.column_of(table, column->slot, name.place); }));
  }
  return engine::typed(std::move(match));
}

NodePtr StatementBinder::resolve_subquery(const Node& node) {
  const Select& select = planning_.surroundings.text->subqueries[node.slot];
  refuse_glued_from(select, planning_.context);
  Correlation correlation{*this};
  planning_.surroundings.outer = &correlation;
  const BoundQueryPtr query = bind_query(select, planning_);
  planning_.surroundings.outer = outer_;
  const NodePtr sought = node.operands.empty() ? nullptr : bind_comparand(node.operands[0]);
  if (sought) guess_type(*sought, query->columns->front().type, planning_.guessed_types);
  return plan_subquery(node, sought, query, correlation.bindings, planning_);
}

}  // namespace regiondb::query

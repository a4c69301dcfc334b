#include <algorithm>
#include <utility>

#include "engine/expression/typing.h"
#include "engine/names.h"
#include "engine/value/compare.h"
#include "query/bind/bind_query.h"
#include "query/schema/views.h"
#include "query/syntax/sources.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

/// The query's rows with these outputs, which are bound to them.
BoundQueryPtr with_outputs(const BoundQueryPtr& query, Nodes outputs,
                           std::shared_ptr<const std::vector<Column>> columns, bool is_correlated) {
  const BoundSource from{query, 0, outputs.size(), is_correlated};
  return std::make_shared<const BoundQuery>(
      BoundQuery{.from = std::make_shared<const BoundSource>(from),
                 .outputs = std::move(outputs),
                 .columns = std::move(columns)});
}

/// Brings the operands to their common types, and gives the columns that they then have.
std::shared_ptr<const std::vector<Column>> unify_operands(std::vector<BoundQueryPtr>& operands,
                                                          bool is_correlated) {
  const auto columns = std::make_shared<std::vector<Column>>(*operands[0]->columns);
  std::vector<Nodes> outputs(operands.size());
  for (std::size_t position = 0; position < columns->size(); ++position) {
    // The rules are those of COALESCE.
    Node all{.operation = Operation::coalesce};
    for (const BoundQueryPtr& operand : operands) {
      all.operands.push_back(engine::bound_column(position, (*operand->columns)[position],
                                                  operand->outputs[position]->place));
    }
    Column& column = (*columns)[position];
    column = {.name = column.name, .type = column.type};
    if (std::ranges::any_of(all.operands,
                            [&](const NodePtr& x) { return x->type != column.type; })) {
      Type known;
      for (const NodePtr& operand : all.operands) {
        if (!engine::comparable(known, operand->type)) {
          engine::fail_at(operand->place, ErrorCode::type_mismatch,
                          "column {} is {} in one of the combined queries, and {} in another",
                          position + 1, known.to_sql(), operand->type.to_sql());
        }
        if (known == Type()) known = operand->type;
      }
      engine::infer_type(all);
      column.type = all.type;
    }
    for (std::size_t i = 0; i < operands.size(); ++i) outputs[i].push_back(all.operands[i]);
  }
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (std::ranges::all_of(outputs[i],
                            [](const NodePtr& x) { return x->operation == Operation::column; }))
      continue;
    operands[i] = with_outputs(operands[i], std::move(outputs[i]), columns, is_correlated);
  }
  return columns;
}

class FromBinder {
 public:
  FromBinder(const Hints& hints, StatementBinder& binder, Planning& planning)
      : hints_(hints), binder_(binder), scope_(binder.scope), planning_(planning) {}

  BoundSourcePtr bind(const Source& source) {
    const auto bound = std::make_shared<BoundSource>();
    const std::size_t uses_before = outer_uses();
    bound->first = scope_.width();
    std::visit([&](const auto& body) { add(body, source, *bound); }, source.body);
    bound->end = scope_.width();
    bound->is_correlated = outer_uses() != uses_before;
    return bound;
  }

 private:
  [[nodiscard]] std::size_t outer_uses() const {
    const Correlation* const outer = planning_.surroundings.outer;
    return outer != nullptr ? outer->uses : 0;
  }

  void add(const NamedSource& named, const Source& source, BoundSource& bound) {
    if (add_named_query(named, source, bound) || add_view(named, source, bound)) return;
    const auto relation = planning_.open(named.name, named.dynamic, named.time);
    scope_.add({relation->spec().name, source.alias.text, relation}, source.place);
    auto& table =
        bound.body.emplace<BoundTable>(bound_table(relation, scope_.members.back(), hints_));
    table.as_of = binder_.bind_time(named.time.as_of);
  }

  bool add_named_query(const NamedSource& named, const Source& source, BoundSource& bound) {
    for (const WithClause* with = planning_.surroundings.with; with != nullptr;
         with = with->outer) {
      const auto is_meant = [&](const NamedQuery& x) {
        return engine::same_name(x.name.text, named.name.text);
      };
      const auto found = std::ranges::find_if(with->queries, is_meant);
      if (found == with->queries.end()) continue;
      if (std::any_of(found + 1, with->queries.end(), is_meant)) {
        engine::fail_at(source.place, ErrorCode::invalid_argument, "WITH has two queries named {}",
                        named.name.text);
      }
      const WithClause earlier{{with->queries.begin(), found}, with->outer};
      add_query(expand(*found, named, {planning_.surroundings.text, nullptr, &earlier}),
                found->name.text, found->columns, source, bound);
      return true;
    }
    return false;
  }

  bool add_view(const NamedSource& named, const Source& source, BoundSource& bound) {
    Context& context = planning_.context;
    const std::optional<StoredView> view = find_view(named.name, context);
    if (!view) return false;
    planning_.is_for_one_run = true;
    std::string schema = std::exchange(context.schema, view->schema);
    const Result<void> added = engine::guarded([&] {
      const auto text = std::make_unique<ParsedStatement>(parse(view->sql));
      NamedQuery query{.select = {std::shared_ptr<void>(), &std::get<Select>(text->body)},
                       .text_bytes = view->sql.size()};
      for (const std::string& column : view->columns) query.columns.push_back({column});
      add_query(expand(query, named, {text.get()}), view->name, query.columns, source, bound);
    });
    context.schema = std::move(schema);
    if (added.ok()) return true;
    // The place was in the view's text. Of views within views, the innermost is named.
    const auto& [code, message, line, column] = added.error();
    if (code == ErrorCode::cancelled || message.starts_with("view "))
      engine::fail_at(source.place, code, "{}", message);
    engine::fail_at(source.place, code, "view {} cannot be read: {}", view->name, message);
  }

  /// Binds a query that stands elsewhere, in its own surroundings.
  BoundQueryPtr expand(const NamedQuery& query, const NamedSource& use, Surroundings surroundings) {
    const Place place = use.name.place;
    if (!use.dynamic.empty() || use.time.all || use.time.as_of) {
      engine::fail_at(place, ErrorCode::invalid_argument,
                      "only a table takes dynamic columns or FOR SYSTEM_TIME");
    }
    surroundings.depth = planning_.surroundings.depth + own_depth_of(*query.select) + 2;
    planning_.view_bytes += query.text_bytes;
    if (surroundings.depth > limits::nesting) {
      engine::fail_at(
          place, ErrorCode::limit_exceeded,
          "views and queries of WITH read themselves, or are nested more than {} levels deep",
          limits::nesting);
    }
    if (++planning_.view_uses > limits::view_uses ||
        planning_.view_bytes > limits::statement_bytes) {
      engine::fail_at(
          place, ErrorCode::limit_exceeded,
          "views and queries of WITH are read more than {} times, or stand for more than {} bytes",
          limits::view_uses, limits::statement_bytes);
    }
    std::swap(planning_.surroundings, surroundings);
    BoundQueryPtr bound = bind_query(*query.select, planning_);
    planning_.surroundings = surroundings;
    return bound;
  }

  void add(const SelectPtr& select, const Source& source, BoundSource& bound) {
    add_query(bind_query(*select, planning_), "", source.columns, source, bound);
  }

  void add_query(BoundQueryPtr query, const std::string& name, std::span<const Name> column_names,
                 const Source& source, BoundSource& bound) {
    auto columns = std::make_shared<std::vector<Column>>(*query->columns);
    if (!column_names.empty() && column_names.size() != columns->size()) {
      engine::fail_at(source.place, ErrorCode::invalid_argument,
                      "names of columns: {}, but columns in the query: {}", column_names.size(),
                      columns->size());
    }
    for (std::size_t i = 0; i < column_names.size(); ++i) (*columns)[i].name = column_names[i].text;
    scope_.add({name, source.alias.text, nullptr, std::move(columns)}, source.place);
    bound.body = std::move(query);
  }

  void add(const Compound& compound, const Source& source, BoundSource& bound) {
    const std::size_t uses_before = outer_uses();
    auto& [operations, operands, columns] = bound.body.emplace<BoundCompound>();
    operations = compound.operations;
    for (const SelectPtr& operand : compound.operands) {
      const Nodes& outputs = operands.emplace_back(bind_query(*operand, planning_))->outputs;
      if (outputs.size() == operands[0]->outputs.size()) continue;
      engine::fail_at(operand->items[0].name.place, ErrorCode::invalid_argument,
                      "the combined queries differ in their columns: {} and {}",
                      operands[0]->outputs.size(), outputs.size());
    }
    columns = unify_operands(operands, outer_uses() != uses_before);
    scope_.add({.columns = columns}, source.place);
  }

  /// An inner join may move past those before it, so its ON may use their tables too. A side that
  /// an outer join takes as a whole may not.
  void add(const Join& join, const Source& /*source*/, BoundSource& bound) {
    const Scope::Mark reach = scope_.visible_from;
    const bool left_is_optional = join.kind == JoinKind::right || join.kind == JoinKind::full;
    const bool right_is_optional = join.kind == JoinKind::left || join.kind == JoinKind::full;
    const Scope::Mark left = scope_.mark();
    if (left_is_optional) scope_.visible_from = left;
    auto& [kind, left_side, right_side, on] = bound.body.emplace<BoundJoin>();
    left_side = bind(*join.left);
    Scope::Mark right = scope_.mark();
    if (right_is_optional) scope_.visible_from = right;
    right_side = bind(*join.right);

    scope_.visible_from = left_is_optional ? left : reach;
    on = binder_.bind_terms(join.on, "ON");
    for (const Name& name : join.using_columns)
      on.push_back(scope_.merge(name, join.kind, on.size(), left, right));
    scope_.visible_from = reach;

    for (std::size_t i = left.members; i < scope_.members.size(); ++i) {
      scope_.members[i].is_optional |= i < right.members ? left_is_optional : right_is_optional;
    }
    kind = join.kind == JoinKind::right ? JoinKind::left : join.kind;
    if (join.kind == JoinKind::right) std::swap(left_side, right_side);
  }

  const Hints& hints_;
  StatementBinder& binder_;
  Scope& scope_;
  Planning& planning_;
};

}  // namespace

BoundSourcePtr bind_from(const Source& source, const Hints& hints, StatementBinder& binder,
                         Planning& planning) {
  binder.scope.is_join = std::holds_alternative<Join>(source.body);
  return FromBinder(hints, binder, planning).bind(source);
}

BoundTable bound_table(std::shared_ptr<const Relation> relation, const Scope::Member& names,
                       const Hints& hints) {
  BoundTable bound{.relation = std::move(relation),
                   .use_indexes = !hints.no_index,
                   .fill_cache = !hints.no_cache};
  for (const auto& [table, indexes] : hints.indexes) {
    if (!names.goes_by(table) && !names.is_named(table)) continue;
    bound.hinted_indexes.insert(bound.hinted_indexes.end(), indexes.begin(), indexes.end());
  }
  return bound;
}

}  // namespace regiondb::query

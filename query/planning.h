#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "query/plan/relation.h"

namespace regiondb::query {

class Operator;
struct Correlation;
struct WithClause;

/// Where the names of a part of a statement are sought, beyond its own FROM.
struct Surroundings {
  /// The statement, or the view, whose text is being bound.
  const ParsedStatement* text = nullptr;
  /// Null outside a subquery.
  Correlation* outer = nullptr;
  const WithClause* with = nullptr;
  /// The levels that views and queries of WITH have added around it.
  std::size_t depth = 0;
};

/// What the parts of one statement share while it is bound and planned.
struct Planning {
  Context& context;
  const ParsedStatement& statement;
  /// Empty to bind the parameters' values as constants.
  std::span<const Type> parameter_types{};
  Surroundings surroundings{&statement};

  /// The plan is good for as long as these keep their schemas,
  std::vector<std::shared_ptr<const Relation>> relations{};
  /// unless it holds the result of a subquery or the text of a view,
  bool is_for_one_run = false;
  /// or an order of joins.
  bool rests_on_estimates = false;
  /// The parameters, and the variables made so far.
  std::uint32_t slots = statement.parameter_count;
  /// For EXPLAIN, each with its heading.
  std::vector<std::pair<std::string, std::shared_ptr<const Operator>>> subqueries{};

  /// False if the statement is only being checked.
  bool runs_subqueries = true;
  /// While it is described: the parameters' types, of which binding fills in those that are
  /// missing.
  std::span<Type> guessed_types{};
  /// The sets of IN subqueries may take this much memory, whatever `sort_bytes` says.
  std::uint64_t least_set_bytes = 0;

  // What limits count.
  std::uint64_t subquery_bytes = 0;
  std::size_t repeated_terms = 0;
  std::size_t view_uses = 0;
  std::size_t view_bytes = 0;

  std::shared_ptr<const Relation> open(const Name& table, std::span<const TypedName> dynamic = {},
                                       const SystemTime& time = {}) {
    const Extras extras{dynamic, surroundings.text->uses_row_time, time};
    return relations.emplace_back(std::make_shared<const Relation>(table, context, extras));
  }

  /// A new variable, which is to be given the bound node's value.
  NodePtr variable_for(const Node& value);
  /// Whether the bound node uses a variable.
  [[nodiscard]] bool varies(const Node& node) const;
};

/// A variable, and what an outer row gives it.
struct Binding {
  NodePtr variable{};
  NodePtr value{};
};

}  // namespace regiondb::query

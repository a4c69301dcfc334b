#pragma once

#include "query/bind/bound_query.h"
#include "query/bind/statement_binder.h"

namespace regiondb::query {

/// The queries of one WITH that are in reach: each sees only those before it.
struct WithClause {
  std::span<const NamedQuery> queries;
  const WithClause* outer;
};

BoundQueryPtr bind_query(const Select& select, Planning& planning);
/// Adds its names to the binder's scope.
BoundSourcePtr bind_from(const Source& source, const Hints& hints, StatementBinder& binder,
                         Planning& planning);
/// Follows those hints that name the table or its alias.
BoundTable bound_table(std::shared_ptr<const Relation> relation, const Scope::Member& names,
                       const Hints& hints);

}  // namespace regiondb::query

#pragma once

// Where a space is missing, a whole clause can pass for an alias, and a query then gives more rows
// than were meant. These fail on an alias that does nothing and would be a valid clause if parted.

#include "query/plan/relation.h"

namespace regiondb::query {

/// `FROM t LIMIT1`, `FROM t OFFSET1` and `FROM t WHEREactive`. For an alias that nothing uses, with
/// no WHERE after it.
void refuse_glued_clause(const Alias& alias, const Relation& relation);
/// `(SELECT 1 FROMt)`.
void refuse_glued_from(const Select& subquery, const Context& context);

}  // namespace regiondb::query

#pragma once

// What the grammar's actions call for functions.

#include "query/syntax/select.h"

namespace regiondb::query {

NodePtr call_at(const Name& function, Nodes arguments, bool distinct = false);
/// COUNT(*), if that is the function.
NodePtr call_on_star(const Name& function);
NodePtr call_within_group(const Name& function, Nodes arguments, const SortKey& key);
/// LIKE on them all in lower case. `escape` may be null.
NodePtr ilike_at(Place place, NodePtr text, NodePtr pattern, NodePtr escape);

}  // namespace regiondb::query

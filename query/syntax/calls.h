#pragma once

// What the grammar's actions call for functions.

#include "query/syntax/select.h"

namespace regiondb::query {

NodePtr call_at(const Name& function, Nodes arguments, bool distinct = false);
/// COUNT(*), if that is the function.
NodePtr call_on_star(const Name& function);

}  // namespace regiondb::query

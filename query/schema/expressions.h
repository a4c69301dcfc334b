#pragma once

#include "query/syntax/select.h"

namespace regiondb::query {

/// An expression for a definition to keep: without its places in this statement, which would turn
/// up in the errors of later ones.
Expression detached(const NodePtr& node);

}  // namespace regiondb::query

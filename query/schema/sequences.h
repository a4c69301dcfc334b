#pragma once

#include "query/context.h"
#include "query/syntax/select.h"

namespace regiondb::query {

/// Makes a volatile `callback` of a `sequence_value`.
NodePtr bind_sequence_value(const Node& node, Context& context);

}  // namespace regiondb::query

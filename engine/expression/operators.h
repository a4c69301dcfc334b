#pragma once

#include "engine/expression/node.h"

namespace regiondb::engine {

/// Arithmetic, `||` and CAST. The operands are not NULL, and have the types that `bind` allows.
/// `second` is null if there is none.
Value apply(const Node& node, const Value& first, const Value* second);

}  // namespace regiondb::engine

#pragma once

#include "engine/expression/node.h"

namespace regiondb::engine {

/// The operations that give NULL for any NULL operand: arithmetic, CAST and most functions.
/// The operands are not NULL, and have the types that `bind` allows. Those not given are null.
Value apply(const Node& node, const Value& first, const Value* second, const Value* third);

}  // namespace regiondb::engine

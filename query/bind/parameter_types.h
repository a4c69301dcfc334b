#pragma once

// Guesses parameters' types from where they stand. The first guess for each holds.

#include <span>

#include "engine/expression/node.h"

namespace regiondb::query {

/// For a node whose place calls for `wanted`.
void guess_type(const engine::Node& node, Type wanted, std::span<Type> types);
/// For the operands of a bound node.
void guess_operand_types(const engine::Node& node, std::span<Type> types);

}  // namespace regiondb::query

#pragma once

#include <optional>
#include <span>

#include "engine/expression/node.h"

namespace regiondb::engine {

/// What a bound tree's columns and parameters stand for.
struct Inputs {
  std::span<const Value> row{};
  std::span<const Value> parameters{};
};

/// Returns a column, parameter or constant where it lies, and anything computed in `scratch`.
const Value& evaluate(const Node& node, const Inputs& inputs, Value& scratch);
Value evaluate(const Node& node, const Inputs& inputs);

/// Of a BOOLEAN; empty for unknown.
std::optional<bool> truth_of(const Node& condition, const Inputs& inputs);

}  // namespace regiondb::engine

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "engine/expression/node.h"

namespace regiondb::engine {

/// The run of a statement, as far as expressions know of it.
class Host {
 public:
  virtual ~Host() = default;
  /// The same throughout the run.
  virtual Timestamp now() = 0;
  virtual void check_cancelled() const = 0;
  /// How often this has been asked of the node before, in this run.
  std::uint64_t next_turn(const Node& node) { return turns_[&node]++; }

 private:
  std::map<const Node*, std::uint64_t> turns_;
};

/// What a bound tree's columns and parameters stand for.
struct Inputs {
  std::span<const Value> row{};
  std::span<const Value> parameters{};
  /// Null outside a statement, as for an index's expression.
  Host* host = nullptr;
};

/// Computes a `callback` node, whose operands are all that it needs of the row.
class Callback {
 public:
  virtual ~Callback() = default;
  [[nodiscard]] virtual Value call(const Node& node, const Inputs& inputs) const = 0;
};

/// Returns a column, parameter or constant where it lies, and anything computed in `scratch`.
const Value& evaluate(const Node& node, const Inputs& inputs, Value& scratch);
Value evaluate(const Node& node, const Inputs& inputs);

/// Of a BOOLEAN; empty for unknown.
std::optional<bool> truth_of(const Node& condition, const Inputs& inputs);

}  // namespace regiondb::engine

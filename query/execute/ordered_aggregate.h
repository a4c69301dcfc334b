#pragma once

#include <cstdint>
#include <string>

#include "engine/expression/evaluate.h"
#include "query/syntax/select.h"

namespace regiondb::query {

/// Of an aggregate with WITHIN GROUP, the fraction, value or position that it is asked for. Null if
/// it has none, and for any other aggregate.
const Node* fixed_argument(const Node& aggregate);
/// Whether it is one of those that give a row's value. The others pass over NULL keys.
bool picks_a_row(const Node& aggregate);
/// What any aggregate is fed for each row; null for COUNT(*).
const Node* fed_operand(const Node& aggregate);
/// Appends bytes that sort as WITHIN GROUP asks. Rows that tie go by the value fed, so that no plan
/// can change the answer.
void put_group_order(std::string& out, const Node& aggregate, const Value& fed,
                     const engine::Inputs& inputs);

/// Computes an aggregate with WITHIN GROUP for one group, in constant memory.
class OrderedAggregate {
 public:
  /// `count` is that of the values that are not NULL. Fails on a fixed argument out of its range.
  OrderedAggregate(const Node& aggregate, std::int64_t count, const engine::Inputs& inputs);

  /// The values must come in order.
  void add(Value value);
  [[nodiscard]] Value finish() const;

 private:
  void aim_at_percentile();

  const Node* aggregate_;
  std::int64_t count_;
  Value argument_;
  /// The position of the value wanted, from 1, and how far it is to go toward the next.
  std::int64_t wanted_ = 0;
  double beyond_ = 0;
  /// The values added; for PERCENT_RANK, those that sort before its argument.
  std::int64_t seen_ = 0;
  Value result_;
};

}  // namespace regiondb::query

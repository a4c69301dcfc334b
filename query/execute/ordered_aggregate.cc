#include "query/execute/ordered_aggregate.h"

#include <algorithm>
#include <cmath>

#include "engine/value/arithmetic.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"
#include "engine/value/decimal.h"
#include "query/execute/row_source.h"

namespace regiondb::query {
namespace {

bool is_descending_within_group(const Node& aggregate) {
  return (aggregate.slot & engine::key_descending) != 0;
}

std::int64_t whole_part_of(const Value& number) {
  return engine::cast_as(number, Type::bigint()).as<std::int64_t>();
}

}  // namespace

bool picks_a_row(const Node& aggregate) {
  return aggregate.operation >= Operation::first_value &&
         aggregate.operation <= Operation::nth_value;
}

const Node* fixed_argument(const Node& aggregate) {
  if (aggregate.operation == Operation::nth_value) return &aggregate.operand(1);
  const bool has_one = engine::is_ordered_aggregate(aggregate.operation) && !picks_a_row(aggregate);
  return has_one ? &aggregate.operand(0) : nullptr;
}

const Node* fed_operand(const Node& aggregate) {
  if (aggregate.operands.empty()) return nullptr;
  return picks_a_row(aggregate) ? &aggregate.operand(0) : aggregate.operands.back().get();
}

void put_group_order(std::string& out, const Node& aggregate, const Value& fed,
                     const engine::Inputs& inputs) {
  const Direction direction =
      is_descending_within_group(aggregate) ? Direction::descending : Direction::ascending;
  if (picks_a_row(aggregate)) {
    const SortKey key{aggregate.operands.back(), direction,
                      (aggregate.slot & engine::key_nulls_largest) != 0};
    put_sort_key(out, std::span(&key, 1), inputs);
  }
  put_sort_value(out, fed, fed_operand(aggregate)->type, direction);
}

OrderedAggregate::OrderedAggregate(const Node& aggregate, std::int64_t count,
                                   const engine::Inputs& inputs)
    : aggregate_(&aggregate), count_(count) {
  if (aggregate.operation == Operation::first_value) wanted_ = 1;
  const Node* const argument = fixed_argument(aggregate);
  if (argument != nullptr) argument_ = engine::evaluate(*argument, inputs);
  if (argument_.is_null() || aggregate.operation == Operation::percent_rank) return;
  if (aggregate.operation != Operation::nth_value) {
    aim_at_percentile();
    return;
  }
  wanted_ = argument_.as<std::int64_t>();
  if (wanted_ < 1) {
    engine::fail_at(aggregate.place, ErrorCode::out_of_range, "NTH_VALUE counts from 1, not {}",
                    wanted_);
  }
}

void OrderedAggregate::aim_at_percentile() {
  if (engine::compare(argument_, 0) < 0 || engine::compare(argument_, 1) > 0) {
    engine::fail_at(aggregate_->place, ErrorCode::out_of_range,
                    "{} needs a fraction from 0 to 1, not {}", engine::spelling_of(*aggregate_),
                    engine::describe(argument_));
  }
  // In decimals, since 0.07 * 100 is more than 7 in doubles.
  const Value fraction = engine::cast_as(argument_, Type::decimal(19, 18));
  using engine::Arithmetic;
  if (aggregate_->operation == Operation::percentile_disc) {
    const Value position = engine::calculate(Arithmetic::multiply, fraction, count_);
    wanted_ = std::max<std::int64_t>(whole_part_of(engine::ceil_to(position, 0)), 1);
    return;
  }
  const Value offset = engine::calculate(Arithmetic::multiply, fraction, count_ - 1);
  wanted_ = whole_part_of(offset) + 1;
  beyond_ = engine::to_double(engine::calculate(Arithmetic::remainder, offset, 1));
}

void OrderedAggregate::add(Value value) {
  if (aggregate_->operation == Operation::percent_rank) {
    const auto order = engine::compare(value, argument_);
    if (is_descending_within_group(*aggregate_) ? order > 0 : order < 0) ++seen_;
  } else if (++seen_ == wanted_ || aggregate_->operation == Operation::last_value) {
    result_ = std::move(value);
  } else if (beyond_ > 0 && seen_ - 1 == wanted_ && value != result_) {
    result_ = std::lerp(engine::to_double(result_), engine::to_double(value), beyond_);
  }
}

Value OrderedAggregate::finish() const {
  if (aggregate_->operation == Operation::percentile_cont) {
    return engine::cast_as(result_, Type::float64());
  }
  if (aggregate_->operation != Operation::percent_rank) return result_;
  if (count_ == 0 || argument_.is_null()) return {};
  return static_cast<double>(seen_) / static_cast<double>(count_);
}

}  // namespace regiondb::query

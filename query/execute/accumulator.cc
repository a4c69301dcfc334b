#include "query/execute/accumulator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/functions/function.h"
#include "engine/value/arithmetic.h"
#include "engine/value/compare.h"
#include "engine/value/decimal.h"
#include "query/execute/ordered_aggregate.h"
#include "query/execute/row_source.h"

namespace regiondb::query {
namespace {

[[noreturn]] void fail_to_sum(Type type) {
  engine::fail(ErrorCode::out_of_range, "a sum does not fit {}", type.to_sql());
}

bool measures_spread(Operation operation) {
  return operation >= Operation::stddev_pop && operation <= Operation::var_samp;
}

}  // namespace

Type aggregate_type(const Node& aggregate) {
  if (const Node* argument = fixed_argument(aggregate)) {
    if (!engine::columns_read(*argument).empty() || engine::contains_volatile(*argument)) {
      engine::fail_at(argument->place, ErrorCode::invalid_argument,
                      "{} needs a number that is the same for all rows",
                      engine::spelling_of(aggregate));
    }
  }
  Node checked = aggregate;
  return engine::type_of_call(checked);
}

std::size_t Accumulator::add(const Node& aggregate, const Value& value) {
  if (value.is_null()) return 0;
  ++count_;
  if (aggregate.operation == Operation::count || engine::is_ordered_aggregate(aggregate.operation))
    return 0;
  if (aggregate.operation == Operation::min || aggregate.operation == Operation::max) {
    const auto order = engine::compare(value, value_);
    if (count_ > 1 && (aggregate.operation == Operation::min ? order >= 0 : order <= 0)) return 0;
    const std::size_t old_bytes = content_bytes(std::exchange(value_, value));
    return std::max(content_bytes(value), old_bytes) - old_bytes;
  }
  const bool spreads = measures_spread(aggregate.operation);
  if (value.is<std::int64_t>() && !spreads) {
    integers_ += value.as<std::int64_t>();
    return 0;
  }
  const std::size_t old_bytes = sum_bytes();
  if (value.is<double>() || spreads) {
    const double number = engine::to_double(value);
    doubles_.add(number);
    if (spreads) squares_.add_product(number, number);
  } else {
    add_decimal(value.as<Decimal>());
  }
  return sum_bytes() - old_bytes;
}

std::size_t Accumulator::sum_bytes() const {
  return doubles_.heap_bytes() + squares_.heap_bytes() +
         decimals_.capacity() * sizeof(engine::Subtotal);
}

void Accumulator::add_decimal(Decimal number) {
  const auto found = std::ranges::find(decimals_, number.scale, &engine::Subtotal::scale);
  if (found != decimals_.end()) return found->add(number.unscaled);
  decimals_.push_back({.low = number.unscaled, .scale = number.scale});
}

Value Accumulator::total(Type type, bool averaged) const {
  if (type.kind == Type::Kind::decimal) {
    const auto total = engine::total_of(decimals_, averaged ? count_ : 1, type.scale);
    if (!total) fail_to_sum(type);
    return *total;
  }
  if (type.kind == Type::Kind::float64) {
    const double sum = doubles_.empty() ? static_cast<double>(integers_) : doubles_.value();
    return averaged ? sum / static_cast<double>(count_) : sum;
  }
  const auto narrow = static_cast<std::int64_t>(integers_);
  if (narrow != integers_) fail_to_sum(type);
  return narrow;
}

Value Accumulator::deviation(Operation operation) const {
  const bool of_sample = operation == Operation::stddev_samp || operation == Operation::var_samp;
  if (of_sample && count_ == 1) return {};
  const auto count = static_cast<double>(count_);
  const double variance =
      doubles_.spread(squares_, count_) / (count * (of_sample ? count - 1 : count));
  return operation == Operation::var_pop || operation == Operation::var_samp ? variance
                                                                             : std::sqrt(variance);
}

Value Accumulator::finish(const Node& aggregate) const {
  if (aggregate.operation == Operation::count) return count_;
  if (count_ == 0) return {};
  if (aggregate.operation == Operation::min || aggregate.operation == Operation::max) return value_;
  return engine::at(aggregate.place, [&] {
    if (measures_spread(aggregate.operation)) return deviation(aggregate.operation);
    return total(aggregate.type, aggregate.operation == Operation::avg);
  });
}

}  // namespace regiondb::query

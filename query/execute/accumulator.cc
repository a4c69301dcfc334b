#include "query/execute/accumulator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/expression/typing.h"
#include "engine/value/arithmetic.h"
#include "engine/value/compare.h"
#include "query/execute/row_source.h"

namespace regiondb::query {
namespace {

[[noreturn]] void fail_to_sum(Type type) {
  engine::fail(ErrorCode::out_of_range, "a sum does not fit {}", type.to_sql());
}

}  // namespace

Type aggregate_type(const Node& aggregate) {
  if (aggregate.operation == Operation::count) return Type::bigint();
  const Node& operand = aggregate.operand(0);
  if (aggregate.operation == Operation::min || aggregate.operation == Operation::max) {
    return operand.type;
  }
  engine::require_number(operand, engine::signature_of(aggregate.operation).spelling);
  if (aggregate.operation == Operation::sum) return engine::widened(operand.type);
  if (operand.type.kind != Type::Kind::decimal) return Type::float64();
  return engine::result_type(engine::Arithmetic::divide, operand.type, Type::bigint());
}

std::size_t Accumulator::add(const Node& aggregate, const Value& value) {
  if (value.is_null()) return 0;
  ++count_;
  if (aggregate.operation == Operation::count) return 0;
  if (aggregate.operation == Operation::min || aggregate.operation == Operation::max) {
    const auto order = engine::compare(value, value_);
    if (count_ > 1 && (aggregate.operation == Operation::min ? order >= 0 : order <= 0)) return 0;
    const std::size_t old_bytes = content_bytes(std::exchange(value_, value));
    return std::max(content_bytes(value), old_bytes) - old_bytes;
  }
  if (value.is<std::int64_t>()) {
    integers_ += value.as<std::int64_t>();
    return 0;
  }
  const std::size_t old_bytes = sum_bytes();
  if (value.is<double>()) {
    add_double(value.as<double>());
  } else {
    add_decimal(value.as<Decimal>());
  }
  return sum_bytes() - old_bytes;
}

std::size_t Accumulator::sum_bytes() const {
  return partials_.capacity() * sizeof(double) + decimals_.capacity() * sizeof(engine::Subtotal);
}

void Accumulator::add_decimal(Decimal number) {
  const auto found = std::ranges::find(decimals_, number.scale, &engine::Subtotal::scale);
  if (found != decimals_.end()) return found->add(number.unscaled);
  decimals_.push_back({.low = number.unscaled, .scale = number.scale});
}

void Accumulator::add_double(double number) {
  if (!std::isfinite(number)) {
    value_ = value_.is_null() ? number : value_.as<double>() + number;
    return;
  }
  std::size_t kept = 0;
  for (double partial : partials_) {
    if (std::abs(number) < std::abs(partial)) std::swap(number, partial);
    const double rounded = number + partial;
    const double lost = partial - (rounded - number);
    if (lost != 0) partials_[kept++] = lost;
    number = rounded;
  }
  if (!std::isfinite(number)) fail_to_sum(Type::float64());
  partials_.resize(kept);
  partials_.push_back(number);
}

/// The double nearest to the exact sum.
double Accumulator::sum_of_doubles() const {
  if (!value_.is_null()) return value_.as<double>();
  double total = 0;
  for (std::size_t left = partials_.size(); left > 0; --left) {
    const double rounded = total + partials_[left - 1];
    const double lost = partials_[left - 1] - (rounded - total);
    total = rounded;
    if (lost == 0) continue;
    // If that was a tie, the smaller partials break it.
    const bool leans = left > 1 && (lost < 0) == (partials_[left - 2] < 0);
    const double other = total + 2 * lost;
    return leans && other - total == 2 * lost ? other : total;
  }
  return total;
}

Value Accumulator::total(Type type, bool averaged) const {
  if (type.kind == Type::Kind::decimal) {
    const auto total = engine::total_of(decimals_, averaged ? count_ : 1, type.scale);
    if (!total) fail_to_sum(type);
    return *total;
  }
  if (type.kind == Type::Kind::float64) {
    const bool of_doubles = !partials_.empty() || !value_.is_null();
    const double sum = of_doubles ? sum_of_doubles() : static_cast<double>(integers_);
    return averaged ? sum / static_cast<double>(count_) : sum;
  }
  const auto narrow = static_cast<std::int64_t>(integers_);
  if (narrow != integers_) fail_to_sum(type);
  return narrow;
}

Value Accumulator::finish(const Node& aggregate) const {
  if (aggregate.operation == Operation::count) return count_;
  if (count_ == 0) return {};
  if (aggregate.operation == Operation::min || aggregate.operation == Operation::max) return value_;
  return engine::at(aggregate.place,
                    [&] { return total(aggregate.type, aggregate.operation == Operation::avg); });
}

}  // namespace regiondb::query

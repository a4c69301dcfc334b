#include "query/execute/accumulator.h"

#include <cmath>
#include <utility>

#include "engine/expression/typing.h"
#include "engine/value/arithmetic.h"
#include "engine/value/compare.h"
#include "engine/value/decimal.h"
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
  if (value.is<double>()) {
    const std::size_t old_capacity = partials_.capacity();
    add_double(value.as<double>());
    return (partials_.capacity() - old_capacity) * sizeof(double);
  }
  const Int128 number = engine::to_decimal(value).unscaled;
  if (__builtin_add_overflow(low_, number, &low_)) wraps_ += number > 0 ? 1 : -1;
  return 0;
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

Value Accumulator::sum(Type type) const {
  if (type.kind == Type::Kind::float64) return sum_of_doubles();
  const bool is_decimal = type.kind == Type::Kind::decimal;
  const auto narrow = static_cast<std::int64_t>(low_);
  if (wraps_ != 0 || (is_decimal ? !engine::fits_digits(low_) : narrow != low_)) fail_to_sum(type);
  return is_decimal ? Value(Decimal{low_, type.scale}) : Value(narrow);
}

Value Accumulator::finish(const Node& aggregate) const {
  if (aggregate.operation == Operation::count) return count_;
  if (count_ == 0) return {};
  if (aggregate.operation == Operation::min || aggregate.operation == Operation::max) return value_;
  const Type type = engine::widened(aggregate.operand(0).type);
  return engine::at(aggregate.place, [&]() -> Value {
    if (aggregate.operation == Operation::sum) return sum(type);
    if (type.kind == Type::Kind::bigint) {
      return static_cast<double>(low_) / static_cast<double>(count_);
    }
    return engine::calculate(engine::Arithmetic::divide, sum(type), count_);
  });
}

}  // namespace regiondb::query

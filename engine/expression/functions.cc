#include "engine/expression/functions.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "engine/codec/bytes.h"
#include "engine/value/arithmetic.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"
#include "regiondb/limits.h"

namespace regiondb::engine {
namespace {

std::string_view contents_of(const Value& value) {
  return value.is<Bytes>() ? value.as<Bytes>().data : value.as<std::string>();
}

void check_computed_size(std::size_t bytes) {
  if (bytes > limits::row_bytes) {
    fail(ErrorCode::limit_exceeded, "a computed value has more than {} bytes", limits::row_bytes);
  }
}

Value of_same_type(const Value& model, std::string contents) {
  check_computed_size(contents.size());
  if (model.is<Bytes>()) return Bytes{std::move(contents)};
  return contents;
}

std::int64_t length_of(const Value& value) {
  const std::string_view contents = contents_of(value);
  return static_cast<std::int64_t>(value.is<Bytes>() ? contents.size() : character_count(contents));
}

/// As in SQLite: a negative start counts from the end, and a negative count takes what lies before.
Value substring(const Value& whole, std::int64_t start, const Value* count) {
  const Int128 length = length_of(whole);
  Int128 from = start < 0 ? length + start : Int128{start} - 1;
  Int128 to = count != nullptr ? from + count->as<std::int64_t>() : length;
  if (count != nullptr && to < from) std::swap(from, to);
  from = std::clamp<Int128>(from, 0, length);
  const auto first = static_cast<std::size_t>(from);
  const auto size = static_cast<std::size_t>(std::clamp(to, from, length) - from);
  const std::string_view contents = contents_of(whole);
  return of_same_type(whole, std::string(whole.is<Bytes>() ? contents.substr(first, size)
                                                           : characters(contents, first, size)));
}

std::string_view without_outer_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::uint64_t hash_of_word(std::uint64_t word) {
  std::string bytes;
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(word >> shift);
  return hash_bytes(bytes);
}

/// A whole number hashes as a BIGINT, and any other as the DOUBLE that it is compared as.
std::uint64_t hash_of_fraction(const Value& number) {
  const auto whole = least_above(number, true, Type::bigint());
  if (whole && compare(*whole, number) == 0) return hash_of_word(whole->as<std::int64_t>());
  if (number.is<Decimal>()) return hash_of_fraction(cast_as(number, Type::float64()));
  constexpr std::uint64_t every_nan = 0x7FF8'0000'0000'0000;
  const double real = number.as<double>();
  return hash_of_word(std::isnan(real) ? every_nan : std::bit_cast<std::uint64_t>(real));
}

/// Indexes store these, so they can never change.
std::uint64_t hash_of_value(const Value& value) {
  if (value.is<bool>()) return hash_of_word(value.as<bool>() ? 1 : 0);
  if (value.is<std::int64_t>()) return hash_of_word(value.as<std::int64_t>());
  if (value.is<double>() || value.is<Decimal>()) return hash_of_fraction(value);
  if (value.is<Date>()) return hash_of_value(Timestamp(value.as<Date>()));
  if (value.is<Timestamp>()) return hash_of_word(value.as<Timestamp>().time_since_epoch().count());
  return hash_bytes(contents_of(value));
}

}  // namespace

Value apply(const Node& node, const Value& first, const Value* second, const Value* third) {
  switch (node.operation) {
    case Operation::add:
      return calculate(Arithmetic::add, first, *second);
    case Operation::subtract:
      return calculate(Arithmetic::subtract, first, *second);
    case Operation::multiply:
      return calculate(Arithmetic::multiply, first, *second);
    case Operation::divide:
      return calculate(Arithmetic::divide, first, *second);
    case Operation::remainder:
      return calculate(Arithmetic::remainder, first, *second);
    case Operation::minus:
      return negate(first);
    case Operation::abs:
      if (first.is<double>()) return std::fabs(first.as<double>());
      return compare(first, 0) < 0 ? negate(first) : first;
    case Operation::round:
      return round_to(first, second != nullptr ? second->as<std::int64_t>() : 0);
    case Operation::cast:
      return cast_as(first, node.type);
    case Operation::concat:
      return of_same_type(first, std::string(contents_of(first)).append(contents_of(*second)));
    case Operation::upper:
      return of_same_type(first, to_upper(contents_of(first)));
    case Operation::lower:
      return of_same_type(first, to_lower(contents_of(first)));
    case Operation::substr:
      return substring(first, second->as<std::int64_t>(), third);
    case Operation::length:
      return length_of(first);
    case Operation::trim:
      return without_outer_spaces(contents_of(first));
    case Operation::hash:
      // Never negative, so that `HASH(c) % n` has n values.
      return hash_of_value(first) >> 1U;
    default:
      throw std::logic_error("an expression was evaluated without being bound");
  }
}

}  // namespace regiondb::engine

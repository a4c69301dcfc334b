// Functions of values of any type, and of the statement that they are in.

#include <bit>
#include <cmath>
#include <random>

#include "engine/codec/bytes.h"
#include "engine/expression/typing.h"
#include "engine/functions/function.h"
#include "engine/value/compare.h"
#include "engine/value/convert.h"
#include "engine/value/text.h"

namespace regiondb::engine {
namespace {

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

/// Never negative, so that `HASH(c) % n` has n values.
Value hash_of_argument(const Call& call) { return hash_of_value(call[0]) >> 1U; }

Type gives_first_of_compared(Node& node) {
  check_comparable(node.operands[0], node.operands[1]);
  return node.operand(0).type;
}

Value null_if_equal(const Call& call) { return compare(call[0], call[1]) == 0 ? Value() : call[0]; }

template <bool greatest>
Value extreme_argument(const Call& call) {
  Value extreme;
  for (const NodePtr& operand : call.node.operands) {
    Value value = evaluate(*operand, call.inputs);
    if (value.is_null()) return {};
    if (extreme.is_null() || (compare(value, extreme) > 0) == greatest) extreme = std::move(value);
  }
  return extreme;
}

/// With a seed, each run of the statement draws the same series.
Value random_fraction(const Call& call) {
  static thread_local std::mt19937_64 unseeded{std::random_device()()};
  const std::uint64_t bits =
      call.has(0) ? hash_of_word(hash_of_value(call[0]) + call.inputs.host->next_turn(call.node))
                  : unseeded();
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

}  // namespace

Functions general_functions() {
  return {
      {.name = "COALESCE",
       .parameters = {a_value.repeated()},
       .result = type_of_alternatives,
       .operation = Operation::coalesce},
      {.name = "IFNULL", .parameters = {a_value, a_value}, .operation = Operation::coalesce},
      {.name = "NULLIF",
       .parameters = {a_value, a_value},
       .result = gives_first_of_compared,
       .body = null_if_equal,
       .takes_null = true},
      {"GREATEST", {a_value.repeated()}, type_of_alternatives, extreme_argument<true>},
      {"LEAST", {a_value.repeated()}, type_of_alternatives, extreme_argument<false>},
      {"HASH", {a_value}, gives_bigint, hash_of_argument, Basis::nothing, Operation::hash},
      {"RAND", {a_number.optional()}, gives_double, random_fraction, Basis::chance},
      // A statement's binder gives these their operands.
      {.name = "MATCH",
       .parameters = {a_text, a_text},
       .result = gives_boolean,
       .operation = Operation::match},
      {.name = "SEARCH",
       .parameters = {a_text, a_text},
       .result = gives_boolean,
       .operation = Operation::search},
      {.name = "SEARCH_SCORE",
       .parameters = {a_text, a_text},
       .result = gives_double,
       .operation = Operation::search_score},
      {.name = "ROW_TIME", .parameters = {}, .operation = Operation::row_time},
      {.name = "PHOENIX_ROW_TIMESTAMP", .parameters = {}, .operation = Operation::row_time},
  };
}

}  // namespace regiondb::engine

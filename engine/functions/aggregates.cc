// The aggregates' names and types. A query computes them.

#include "engine/functions/function.h"
#include "engine/value/arithmetic.h"

namespace regiondb::engine {
namespace {

Type gives_average(Node& node) {
  const Type type = node.operand(0).type;
  if (type.kind != Type::Kind::decimal) return Type::float64();
  return result_type(Arithmetic::divide, type, Type::bigint());
}

Type gives_sort_key(Node& node) { return node.operands.back()->type; }

Function aggregate_row(std::string_view name, Operation operation,
                       std::vector<Parameter> parameters, Type (*result)(Node&)) {
  return {
      .name = name, .parameters = std::move(parameters), .result = result, .operation = operation};
}

}  // namespace

Functions aggregate_functions() {
  using enum Operation;
  return {
      aggregate_row("COUNT", count, {a_value.optional()}, gives_bigint),
      aggregate_row("APPROX_COUNT_DISTINCT", count, {a_value.optional()}, gives_bigint),
      aggregate_row("SUM", sum, {a_number}, gives_widened),
      aggregate_row("MIN", min, {a_value}, gives_same),
      aggregate_row("MAX", max, {a_value}, gives_same),
      aggregate_row("AVG", avg, {a_number}, gives_average),
      aggregate_row("STDDEV_POP", stddev_pop, {a_number}, gives_double),
      aggregate_row("STDDEV_SAMP", stddev_samp, {a_number}, gives_double),
      aggregate_row("VAR_POP", var_pop, {a_number}, gives_double),
      aggregate_row("VAR_SAMP", var_samp, {a_number}, gives_double),
      aggregate_row("PERCENTILE_CONT", percentile_cont, {a_number, a_number}, gives_double),
      aggregate_row("PERCENTILE_DISC", percentile_disc, {a_number, a_value}, gives_sort_key),
      aggregate_row("PERCENT_RANK", percent_rank, {a_number, a_number}, gives_double),
      aggregate_row("FIRST_VALUE", first_value, {a_value, a_value}, gives_same),
      aggregate_row("LAST_VALUE", last_value, {a_value, a_value}, gives_same),
      aggregate_row("NTH_VALUE", nth_value, {a_value, an_integer, a_value}, gives_same),
  };
}

}  // namespace regiondb::engine

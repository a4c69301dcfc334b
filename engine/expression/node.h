#pragma once

// One tree serves an expression all its life. The parser and the typed API build it with names;
// `bind` makes a copy with positions and types, which can be evaluated.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/failure.h"
#include "regiondb/value.h"

namespace regiondb::engine {

/// Where something stands in a statement, as in Error.
struct Place {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

template <typename... Arguments>
[[noreturn]] void fail_at(Place place, ErrorCode code, fmt::format_string<Arguments...> format,
                          Arguments&&... arguments) {
  throw Exception(
      {code, fmt::format(format, std::forward<Arguments>(arguments)...), place.line, place.column});
}

/// Runs `work`, and gives `place` to an error from it that has none.
template <typename Work>
decltype(auto) at(Place place, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Exception& exception) {
    const Error& error = exception.error();
    if (error.line != 0) throw;
    fail_at(place, error.code, "{}", error.message);
  }
}

/// Stores record the numbers below `first_transient`.
enum class Operation : std::uint8_t {
  constant = 0,
  column = 1,
  row = 2,
  disjunction = 3,
  conjunction = 4,
  negation = 5,
  equal = 6,
  not_equal = 7,
  less = 8,
  less_or_equal = 9,
  greater = 10,
  greater_or_equal = 11,
  is_null = 12,
  between = 13,
  in_list = 14,  ///< What is sought, then the list.
  like = 15,     ///< Text, pattern, and perhaps an escape character.
  add = 16,
  subtract = 17,
  multiply = 18,
  divide = 19,
  remainder = 20,
  minus = 21,
  concat = 22,
  searched_case = 23,  ///< Pairs of WHEN and THEN, then ELSE.
  simple_case = 24,    ///< The same, after the value that each WHEN is compared with.
  cast = 25,
  upper = 26,
  lower = 27,
  substr = 28,
  length = 29,
  trim = 30,
  coalesce = 31,
  abs = 32,
  round = 33,
  hash = 34,
  call = 35,  ///< Of `function`, which is stored by name.

  first_transient,
  count = first_transient,  ///< With no operand, COUNT(*).
  sum,
  min,
  max,
  avg,
  stddev_pop,
  stddev_samp,
  var_pop,
  var_samp,
  // The last operand of these six is the key of WITHIN GROUP, and `slot` holds its flags.
  percentile_cont,
  percentile_disc,
  percent_rank,
  first_value,
  last_value,
  nth_value,
  match,         ///< The index's name and the terms. Once bound, the terms and the index's columns.
  search,        ///< Like `match`.
  search_score,  ///< Like `match`.
  row_time,
  parameter,
  subquery,
  exists,
  in_subquery,
  sequence_value,  ///< Of the sequence in `name`; `value` is TRUE for the next, else the current.
  callback,        ///< What binding makes of anything that only a running statement can compute.
  in_set,          ///< What binding makes of a list of constants or of a subquery.
  invalid,  ///< Stands for a tree that could not be built; `name` says why and `slot` is the code.
};

/// The flags of WITHIN GROUP's key.
inline constexpr std::uint32_t key_descending = 1;
inline constexpr std::uint32_t key_nulls_largest = 2;

/// From loosest to tightest.
enum class Precedence : std::uint8_t {
  disjunction,
  conjunction,
  negation,
  comparison,
  concat,
  sum,
  product,
  sign,
  function,
  atom,
};

struct Signature {
  std::string_view spelling;
  Precedence precedence;
  std::size_t min_operands;
  std::size_t max_operands;
};

const Signature& signature_of(Operation operation);
/// The operator so spelled, in any letter case, that has an operand on either side.
std::optional<Operation> find_operator(std::string_view spelling);
/// Ascending, and each once.
std::vector<std::string_view> function_names();

inline bool is_comparison(Operation operation) {
  return operation >= Operation::equal && operation <= Operation::greater_or_equal;
}
inline bool is_aggregate(Operation operation) {
  return operation >= Operation::count && operation <= Operation::nth_value;
}
/// Whether it is an aggregate with WITHIN GROUP.
inline bool is_ordered_aggregate(Operation operation) {
  return operation >= Operation::percentile_cont && operation <= Operation::nth_value;
}
inline bool is_chain(Operation operation) {
  return operation == Operation::conjunction || operation == Operation::disjunction;
}

class Callback;
class ValueSet;
struct Function;
struct Node;
using NodePtr = std::shared_ptr<const Node>;

struct Node {
  Operation operation = Operation::constant;
  std::vector<NodePtr> operands{};
  Place place{};
  /// A constant. For a column, the name of its table, if that was given.
  Value value{};
  /// Of a column, or of MATCH's index. For a parameter or callback, how it is shown.
  std::string name{};
  /// What CAST asks for; once bound, what any node gives. A computed decimal has this scale if that
  /// holds it exactly, and else the nearest that does, so equal values of a node look alike.
  Type type{};
  /// A bound column's position in the row, or the number of a parameter or subquery.
  std::uint32_t slot = 0;
  /// Of an aggregate.
  bool distinct = false;
  std::shared_ptr<const ValueSet> set{};
  std::shared_ptr<const Callback> callback{};
  /// Of a `call`.
  const Function* function = nullptr;
  /// Once bound: it may give another value each time that it is computed.
  bool is_volatile = false;
  /// Set by `make_node`. The size counts a shared operand each time it is used.
  std::uint32_t depth = 1;
  std::uint32_t size = 1;

  [[nodiscard]] const Node& operand(std::size_t position) const { return *operands[position]; }
};

/// Gives an `invalid` node if the tree would pass a limit, has the wrong number of operands or has
/// an invalid one. So no tree is deep, except along a chain of ANDs or ORs: see `terms_of`.
NodePtr make_node(Node node);
NodePtr make_call(std::string_view function, std::vector<NodePtr> arguments, Place place = {});
/// The name of its function, or else the spelling of its operation.
std::string_view spelling_of(const Node& node);
/// Fails if the node is `invalid`.
void check_valid(const Node& node);

/// The operands, but for AND and OR those of the whole chain, however it was bracketed.
std::vector<NodePtr> terms_of(const Node& node);

/// Fails if it calls a function that is not deterministic, saying that `user` cannot have one.
void check_deterministic(const Node& node, std::string_view user);

// The rest is for bound trees, whose chains are flat.

/// A row value's parts, or else the node alone.
std::vector<NodePtr> parts_of(const NodePtr& node);
/// Whether two trees compute the same thing in the same way.
bool same_tree(const Node& a, const Node& b);
/// Whether the node or any below it has that operation.
bool contains(const Node& node, Operation operation);
bool contains_volatile(const Node& node);
/// Ascending, and each once.
std::vector<std::size_t> columns_read(const Node& node);

}  // namespace regiondb::engine

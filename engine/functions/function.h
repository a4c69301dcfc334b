#pragma once

// The table of functions. Each other source of this folder holds one family's rows and bodies.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/expression/evaluate.h"

namespace regiondb::engine {

/// What a function takes in one position. NULL always fits.
struct Parameter {
  enum class Presence : std::uint8_t { required, optional, repeated };

  /// One bit for each Type::Kind.
  std::uint32_t kinds = ~0U;
  /// For messages.
  std::string_view wanted{};
  /// Fails on a constant that no row could make good, such as a malformed pattern. May be null.
  void (*check)(const Value& constant) = nullptr;
  Presence presence = Presence::required;

  [[nodiscard]] bool takes(Type type) const {
    return type.kind == Type::Kind::null || (kinds >> static_cast<int>(type.kind) & 1U) != 0;
  }
  [[nodiscard]] constexpr Parameter optional() const {
    return {kinds, wanted, check, Presence::optional};
  }
  [[nodiscard]] constexpr Parameter repeated() const {
    return {kinds, wanted, check, Presence::repeated};
  }
  [[nodiscard]] constexpr Parameter checked_by(void (*checker)(const Value&)) const {
    return {kinds, wanted, checker, presence};
  }
};

template <Type::Kind... kinds>
inline constexpr std::uint32_t kind_bits = ((1U << static_cast<int>(kinds)) | ...);

inline constexpr Parameter a_value{};
inline constexpr Parameter a_boolean{kind_bits<Type::Kind::boolean>, "a BOOLEAN"};
inline constexpr Parameter an_integer{kind_bits<Type::Kind::integer, Type::Kind::bigint>,
                                      "an integer"};
inline constexpr Parameter a_number{
    an_integer.kinds | kind_bits<Type::Kind::float64, Type::Kind::decimal>, "a number"};
/// A text literal or parameter in its place is read as a timestamp.
inline constexpr Parameter a_time{kind_bits<Type::Kind::date, Type::Kind::timestamp>,
                                  "a DATE or TIMESTAMP"};
inline constexpr Parameter a_text{kind_bits<Type::Kind::varchar>, "text"};
inline constexpr Parameter a_binary{kind_bits<Type::Kind::varbinary>, "a VARBINARY"};
inline constexpr Parameter a_string{a_text.kinds | a_binary.kinds, "text"};

/// One computation of a function. Its arguments have the types of its parameters.
struct Call {
  static constexpr std::size_t max_arguments = 5;

  const Node& node;
  const Inputs& inputs;
  std::array<const Value*, max_arguments> arguments{};

  [[nodiscard]] bool has(std::size_t i) const { return i < node.operands.size(); }
  const Value& operator[](std::size_t i) const { return *arguments.at(i); }
  [[nodiscard]] std::int64_t integer(std::size_t i, std::int64_t otherwise = 0) const {
    return has(i) ? (*this)[i].as<std::int64_t>() : otherwise;
  }
  /// Of text or bytes.
  [[nodiscard]] std::string_view text(std::size_t i, std::string_view otherwise = {}) const;
  [[nodiscard]] double real(std::size_t i) const;
  [[nodiscard]] Timestamp time(std::size_t i) const;
};

/// What a result depends on, beside the arguments. The first two are deterministic.
enum class Basis : std::uint8_t { nothing, icu_data, statement, chance };

/// Rows may share a name, if they differ in the number or types of their arguments.
struct Function {
  std::string_view name;
  std::vector<Parameter> parameters;
  /// Given a node whose operands fit the parameters. It may convert them.
  Type (*result)(Node& node) = nullptr;
  /// Null if the operation is computed elsewhere, as an aggregate is.
  Value (*body)(const Call& call) = nullptr;
  Basis basis = Basis::nothing;
  /// Of its nodes. Where rows share one other than `call`, the later are only other spellings.
  Operation operation = Operation::call;
  /// Otherwise a NULL argument gives NULL, and the body is not called.
  bool takes_null = false;

  /// If so, the body computes its arguments itself.
  [[nodiscard]] bool repeats() const {
    return !parameters.empty() && parameters.back().presence == Parameter::Presence::repeated;
  }
  [[nodiscard]] std::size_t min_operands() const;
  [[nodiscard]] std::size_t max_operands() const;
  [[nodiscard]] bool takes_count(std::size_t count) const {
    return count >= min_operands() && count <= max_operands();
  }
  [[nodiscard]] bool is_deterministic() const { return basis <= Basis::icu_data; }
};

template <Type::Kind kind>
Type gives(Node& /*node*/) {
  return {kind};
}
inline constexpr auto gives_boolean = gives<Type::Kind::boolean>;
inline constexpr auto gives_bigint = gives<Type::Kind::bigint>;
inline constexpr auto gives_double = gives<Type::Kind::float64>;
inline constexpr auto gives_date = gives<Type::Kind::date>;
inline constexpr auto gives_timestamp = gives<Type::Kind::timestamp>;
inline constexpr auto gives_text = gives<Type::Kind::varchar>;
inline constexpr auto gives_binary = gives<Type::Kind::varbinary>;
/// The first operand's type, and the same widened.
Type gives_same(Node& node);
Type gives_widened(Node& node);

std::span<const Function> all_functions();
/// The first row so named, in any letter case, that takes so many arguments; or else the first so
/// named; or else null.
const Function* find_function(std::string_view name, std::size_t arguments);
/// Null for an operator and the like.
const Function* function_of(const Node& node);

/// Makes a function's node, whose operands are bound, that of the row which fits them best.
void choose_overload(Node& node);
/// Checks the bound operands of a function's node, converts those that need it, and gives its type.
Type type_of_call(Node& node);
/// Of a bound node whose function has a body.
Value evaluate_call(const Function& function, const Node& node, const Inputs& inputs);

/// Fails past `limits::row_bytes`.
void check_computed_size(Int128 bytes);

using Functions = std::vector<Function>;
Functions aggregate_functions();
Functions binary_functions();
Functions format_functions();
Functions general_functions();
Functions number_functions();
Functions pattern_functions();
Functions text_functions();
Functions time_functions();

}  // namespace regiondb::engine

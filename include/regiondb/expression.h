#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "regiondb/value.h"

namespace regiondb {

namespace engine {
struct Node;
}

/// A computation on one row, with SQL's meaning: an index's key or condition, or a precondition.
///
///     call("UPPER", {concat(column("first"), column("last"))})
///     column("stock") >= 5 && !is_null(column("price"))
///
/// Names and types are checked where it is used. Immutable; any thread may use it.
class Expression {
 public:
  /// A constant.
  Expression(Value constant);
  template <std::convertible_to<Value> Constant>
  Expression(Constant constant) : Expression(Value(std::move(constant))) {}
  explicit Expression(std::shared_ptr<const engine::Node> node) : node_(std::move(node)) {}

  [[nodiscard]] std::string to_sql() const;
  /// For regiondb's own use.
  [[nodiscard]] const std::shared_ptr<const engine::Node>& node() const { return node_; }

  friend Expression operator==(const Expression& a, const Expression& b) { return a.with("=", b); }
  friend Expression operator!=(const Expression& a, const Expression& b) { return a.with("<>", b); }
  friend Expression operator<(const Expression& a, const Expression& b) { return a.with("<", b); }
  friend Expression operator<=(const Expression& a, const Expression& b) { return a.with("<=", b); }
  friend Expression operator>(const Expression& a, const Expression& b) { return a.with(">", b); }
  friend Expression operator>=(const Expression& a, const Expression& b) { return a.with(">=", b); }
  friend Expression operator+(const Expression& a, const Expression& b) { return a.with("+", b); }
  friend Expression operator-(const Expression& a, const Expression& b) { return a.with("-", b); }
  friend Expression operator*(const Expression& a, const Expression& b) { return a.with("*", b); }
  friend Expression operator/(const Expression& a, const Expression& b) { return a.with("/", b); }
  friend Expression operator%(const Expression& a, const Expression& b) { return a.with("%", b); }
  friend Expression operator&&(const Expression& a, const Expression& b) {
    return a.with("AND", b);
  }
  friend Expression operator||(const Expression& a, const Expression& b) { return a.with("OR", b); }
  Expression operator!() const;

 private:
  [[nodiscard]] Expression with(std::string_view sql_operator, const Expression& right) const;
  std::shared_ptr<const engine::Node> node_;
};

Expression column(std::string name);
/// One of SQL's deterministic functions on a row, such as UPPER, COALESCE, YEAR or HASH.
Expression call(std::string_view function, const std::vector<Expression>& arguments);
/// SQL's `||`.
Expression concat(const Expression& left, const Expression& right);
Expression is_null(const Expression& operand);
Expression is_in(const Expression& operand, const std::vector<Expression>& list);
Expression like(const Expression& text, const Expression& pattern);
Expression cast(const Expression& operand, Type type);
/// `CASE WHEN condition THEN then ELSE otherwise END`.
Expression when(const Expression& condition, const Expression& then, const Expression& otherwise);

}  // namespace regiondb

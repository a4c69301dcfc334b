#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "regiondb/expression.h"
#include "regiondb/schema.h"

namespace regiondb::engine {

/// An Expression whose names and types have been checked against a table's columns.
/// Immutable; any thread may use it.
class Formula {
 public:
  /// Fails on an unknown column, a type error, an aggregate, a parameter, a subquery, MATCH or a
  /// function that is not deterministic.
  Formula(const Expression& expression, std::span<const Column> columns);

  /// Every value that `evaluate` gives is NULL or of this type. A decimal with a scale of its own
  /// is rounded to this one, or fails if it does not fit.
  [[nodiscard]] Type type() const;
  /// The positions of the columns that it reads, ascending.
  [[nodiscard]] std::vector<std::size_t> columns_used() const;
  /// The column's position, if it is a column and nothing more.
  [[nodiscard]] std::optional<std::size_t> bare_column() const;
  /// Whether any step maps case or otherwise rests on ICU's data, even one that binding works
  /// out, such as `UPPER('constant')`.
  [[nodiscard]] bool maps_case() const { return maps_case_; }
  /// Likewise for DECIMAL arithmetic that may have to round.
  [[nodiscard]] bool rounds_decimals() const { return rounds_decimals_; }
  /// Likewise for a function, or arithmetic on times, that format 1 does not know.
  [[nodiscard]] bool needs_format_2() const { return needs_format_2_; }

  [[nodiscard]] Value evaluate(std::span<const Value> row) const;

 private:
  std::shared_ptr<const Node> root_;
  bool maps_case_;
  bool rounds_decimals_ = false;
  bool needs_format_2_ = false;
};

/// The stored form of an expression that made a Formula. Columns go by name.
void put_expression(std::string& out, const Expression& expression);
Expression take_expression(std::string_view& in);

}  // namespace regiondb::engine

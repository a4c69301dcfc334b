#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/expression/node.h"
#include "regiondb/schema.h"

namespace regiondb::engine {

/// Gives a tree's names their meaning, checks its types, flattens its chains and works out what is
/// constant. This one knows a row's columns and nothing else; SQL's statements extend it.
class Binder {
 public:
  /// It keeps the view.
  explicit Binder(std::span<const Column> columns) : columns_(columns) {}
  virtual ~Binder() = default;

  NodePtr bind(const NodePtr& node);
  /// Also fails unless the outcome is a BOOLEAN. `user`, such as "WHERE", is for the message.
  NodePtr bind_condition(const NodePtr& node, std::string_view user);
  /// Whether `rounds_decimal` held of anything that it has bound, constants included.
  [[nodiscard]] bool has_rounded_decimals() const { return has_rounded_decimals_; }
  /// Likewise for a computation that format 1 does not know.
  [[nodiscard]] bool needs_format_2() const { return needs_format_2_; }

 protected:
  /// Binds a column, aggregate, MATCH, parameter or subquery.
  virtual NodePtr resolve(const NodePtr& node);
  /// As `bind`, but allows a row value.
  virtual NodePtr bind_comparand(const NodePtr& node);
  std::optional<std::size_t> find_column(std::string_view name);

 private:
  std::span<const Column> columns_;
  bool has_rounded_decimals_ = false;
  bool needs_format_2_ = false;
  std::size_t searches_ = 0;
  /// By folded name.
  std::unordered_map<std::string, std::size_t> positions_;
};

NodePtr bound_constant(Value value, Place place = {});
NodePtr bound_column(std::size_t position, const Column& column, Place place = {});

/// Checks and completes a node whose operands are bound.
NodePtr typed(Node node);
/// `sought IN (rows)`, where the rows' values have `types`.
NodePtr bound_in_set(const NodePtr& sought, std::vector<Key> rows, std::span<const Type> types);

/// As `type_of`, but also fails on text that is not UTF-8.
Type checked_type_of(const Value& value);

}  // namespace regiondb::engine

#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/expression/bind.h"
#include "query/bind/scope.h"
#include "query/planning.h"

namespace regiondb::query {

class StatementBinder;

/// What a subquery uses of the query that it stands in.
struct Correlation {
  StatementBinder& binder;
  std::vector<Binding> bindings{};
  std::size_t uses = 0;
};

/// For where it would be computed more than once for a row.
void refuse_volatile(const Node& node, std::string_view use);

/// Binds a statement's expressions to the rows of one FROM.
class StatementBinder : public engine::Binder {
 public:
  /// The scope starts with that table, if there is one.
  explicit StatementBinder(Planning& planning, const Relation* relation = nullptr,
                           std::string_view alias = {});
  StatementBinder(const StatementBinder&) = delete;
  StatementBinder& operator=(const StatementBinder&) = delete;
  ~StatementBinder() override = default;

  /// A condition's terms, which must all be true. Null gives none.
  Nodes bind_terms(const NodePtr& condition, std::string_view clause);
  /// For LIMIT and OFFSET. Null gives null.
  NodePtr bind_count(const NodePtr& count, std::string_view clause);
  /// For AS OF, likewise.
  NodePtr bind_time(const NodePtr& time);
  /// Fails unless a write could convert the bound node's values to the column's type.
  void check_assignable(const Node& value, std::size_t position) const;
  /// The items of `name.*`, or of `*` for an empty name.
  std::vector<SelectItem> bind_star(const Name& name);
  /// The item whose alias the node could be, if there is one.
  [[nodiscard]] const SelectItem* aliased_by(const Node& node) const;
  /// The item's expression, for one more use.
  NodePtr repeat(const SelectItem& item, Place place);

  Scope scope;
  bool aggregates_allowed = false;
  /// Bound items, whose aliases stand for them where no column has the name.
  std::span<const SelectItem> aliases;

 private:
  /// An alias hides its table's name, unless nothing here or further out goes by that name.
  [[nodiscard]] bool sees_past_aliases(std::string_view qualifier) const;
  /// Here, or as a variable from further out. Null if there is no such column.
  NodePtr find_in_reach(const Node& column);
  /// The one table of the scope that passes the test, or else the first that does not.
  template <typename Test>
  const Scope::Member& table_for(const Node& node, std::string_view user, const Test& test) const;

  NodePtr bind_comparand(const NodePtr& node) override;
  NodePtr resolve(const NodePtr& node) override;
  NodePtr resolve_column(const Node& node);
  NodePtr resolve_parameter(const Node& node);
  NodePtr resolve_aggregate(const Node& node);
  NodePtr resolve_row_time(const Node& node);
  NodePtr resolve_match(const Node& node);
  NodePtr resolve_subquery(const Node& node);
  NodePtr bind_without_columns(const NodePtr& node, std::string_view clause);

  Planning& planning_;
  /// Null unless this binds a subquery.
  Correlation* outer_;
};

}  // namespace regiondb::query

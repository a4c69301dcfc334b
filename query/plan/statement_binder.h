#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/expression/bind.h"
#include "query/plan/relation.h"

namespace regiondb::query {

struct SelectPlan;
class StatementBinder;

/// What the parts of one statement share while it is planned.
struct Planning {
  Context& context;
  const ParsedStatement& statement;
  /// Empty to bind the parameters' values as constants.
  std::span<const Type> parameter_types{};

  /// The plan is good for as long as these keep their schemas.
  std::vector<std::shared_ptr<const Relation>> relations{};
  /// These ran during planning and the plan holds their results, so it is good for one run only.
  std::vector<std::shared_ptr<SelectPlan>> subqueries{};
  /// The size of those results.
  std::uint64_t subquery_bytes = 0;
  /// What all uses of aliases and positions stand for.
  std::size_t repeated_terms = 0;
  /// While a subquery is planned, the binder of what it stands in.
  StatementBinder* enclosing = nullptr;

  std::shared_ptr<const Relation> open(const Name& table, std::span<const TypedName> dynamic = {},
                                       const SystemTime& time = {}) {
    const Extras extras{dynamic, statement.uses_row_time, time};
    return relations.emplace_back(std::make_shared<const Relation>(table, context, extras));
  }
};

/// Binds a statement's expressions to the rows of one table, or of none.
class StatementBinder : public engine::Binder {
 public:
  explicit StatementBinder(Planning& planning, const Relation* relation = nullptr,
                           std::string_view alias = {});
  StatementBinder(const StatementBinder&) = delete;
  StatementBinder& operator=(const StatementBinder&) = delete;
  ~StatementBinder() override = default;

  /// A condition's terms, which must all be true, led by the tenant's.
  Nodes bind_where(const NodePtr& where);
  /// For LIMIT and OFFSET. Null gives null.
  NodePtr bind_count(const NodePtr& count, std::string_view clause);
  /// For AS OF, likewise.
  NodePtr bind_time(const NodePtr& time);
  /// Fails unless a write could convert the bound node's values to the column's type.
  void check_assignable(const Node& value, std::size_t position) const;
  /// Whether that is the table's name or its alias.
  [[nodiscard]] bool is_table(std::string_view name) const;
  /// Fails unless `name.*`, or `*` for an empty name, means this table's columns.
  void check_star(const Name& name);
  /// Whether it has qualified anything that was bound so far.
  [[nodiscard]] bool alias_is_used() const { return alias_is_used_; }
  /// The item whose alias the node could be, if there is one.
  [[nodiscard]] const SelectItem* aliased_by(const Node& node) const;
  /// The item's expression, for one more use.
  NodePtr repeat(const SelectItem& item, Place place);

  bool aggregates_allowed = false;
  /// Bound items, whose aliases stand for them where no column has the name.
  std::span<const SelectItem> aliases;

 private:
  /// Whether that is the table's alias, or its name if it has no alias.
  [[nodiscard]] bool goes_by(std::string_view name) const;
  /// As `is_table`, but an alias hides the table's name if an outer table goes by it.
  bool means_table(std::string_view name);
  /// The position among the visible columns, if the node names one of this table's.
  std::optional<std::size_t> own_column(const Node& node);

  NodePtr resolve(const NodePtr& node) override;
  NodePtr resolve_column(const NodePtr& node);
  NodePtr resolve_parameter(const Node& node);
  NodePtr resolve_aggregate(const Node& node);
  NodePtr resolve_row_time(const Node& node);
  NodePtr bind_without_columns(const NodePtr& node);
  NodePtr resolve_match(const Node& node);
  NodePtr resolve_subquery(const Node& node);

  Planning& planning_;
  const Relation* relation_;
  std::string alias_;
  bool alias_is_used_ = false;
  /// Null unless this binds a subquery.
  StatementBinder* outer_;
  /// What its own subqueries stand in.
  StatementBinder* scope_ = this;
};

}  // namespace regiondb::query

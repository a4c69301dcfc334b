#pragma once

// How each kind of statement is run.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "query/bind/bound_query.h"
#include "query/bind/statement_binder.h"
#include "query/execute/operators.h"

namespace regiondb::query {

struct Outcome {
  /// Both null unless the statement returns rows.
  Columns columns{};
  Rows rows{};
  std::uint64_t changed = 0;
  std::vector<std::string> notices{};
};

Outcome listed_outcome(std::vector<Column> columns, std::vector<Key> rows);

using ParameterSets = std::span<const std::vector<Value>>;

/// A query or write that is bound to its tables' schemas, and can be run many times.
class Plan {
 public:
  /// Thrown by a write that met other columns than it was bound to, and so changed nothing.
  struct Outdated {};

  virtual ~Plan() = default;
  /// The outcome's rows refer to the plan and to the context.
  virtual Outcome run(Context& context) = 0;
  /// For a plan that `can_batch`: one run for all the sets.
  virtual Outcome run_batch(Context& /*context*/, ParameterSets /*sets*/) { throw Outdated(); }
  [[nodiscard]] virtual bool can_batch() const { return false; }
  virtual void explain(Context& context, Lines& lines) = 0;
  /// False if it reads rows only under their locks, if at all.
  [[nodiscard]] virtual bool needs_snapshot() const = 0;

  void note_work(const ScanCounters& counters) { work += work_in(counters); }

  /// Its parameters and variables, if it has any of the latter.
  std::size_t slots = 0;
  /// Of all its runs.
  std::uint64_t work = 0;
};

/// A query, bound and planned.
struct SelectPlan {
  BoundQueryPtr query{};
  OperatorPtr root{};
};

SelectPlan plan_select(const Select& select, Planning& planning);

std::shared_ptr<Plan> plan_query(const Select& select, Planning& planning);
std::shared_ptr<Plan> plan_insert(const Insert& insert, Planning& planning);
std::shared_ptr<Plan> plan_change(const Change& change, Planning& planning);

Outcome run_definition(const Definition& definition, Planning& planning);
Outcome run_control(const Control& control, SessionState& session);
/// For a definition, which cannot be rolled back.
Outcome run_outside_transaction(SessionState& session, const std::function<Outcome()>& define);
Outcome run_show(const Show& show, Context& context);

/// Fails if the session is a tenant's. `what` ends "a tenant cannot".
void refuse_to_tenant(const Context& context, std::string_view what);

}  // namespace regiondb::query

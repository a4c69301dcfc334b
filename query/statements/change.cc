// UPDATE and DELETE find their rows in a transaction, and compute each change in a Modifier. One
// that names its row by key needs no transaction, as the Modifier checks the whole condition.

#include <algorithm>

#include "query/bind/bind_query.h"
#include "query/execute/read.h"
#include "query/execute/shown.h"
#include "query/execute/wide_rows.h"
#include "query/plan/planner.h"
#include "query/plan/rebind.h"
#include "query/statements/statement_batch.h"
#include "regiondb/limits.h"

namespace regiondb::query {
namespace {

class ChangePlan : public Plan {
 public:
  ChangePlan(const Change& change, const std::shared_ptr<const Relation>& relation,
             StatementBinder& binder)
      : relation_(*relation),
        assignments_(change.assignments, *relation, binder),
        limit_(binder.bind_count(change.limit, "LIMIT")) {
    Request request{.terms = binder.bind_terms(change.rows.where, "WHERE"),
                    .columns = relation->key};
    condition_ = conjunction_of(request.terms);
    Nodes computed = assignments_.values();
    computes_ahead_ =
        (condition_ && !suits_modifier(*condition_)) ||
        std::ranges::any_of(computed, [](const NodePtr& x) { return !suits_modifier(*x); });
    if (computes_ahead_)
      request.columns = columns_in(std::move(computed), columns_in(key_columns_of(*relation)));
    access_ = plan_access(bound_table(relation, binder.scope.members[0], change.rows.hints),
                          std::move(request));
  }

  Outcome run(Context& context) override {
    Run run{*this, context, StatementBatch(relation_, context)};
    const auto limit = count_of(limit_, context);
    Path path = access_->path(context, limit);
    if (!needs_snapshot()) {
      if (path.key && limit != 0 && may_exist(*path.key, context)) run.add(*path.key);
      const Result<void> written = engine::guarded([&] { run.batch.write(); });
      if (written.ok()) return {.changed = run.batch.changed};
      // A damaged row cannot be shown to a Modifier, but its key is enough to delete it.
      const bool needs_no_row = assignments_.empty() && path.key && path.filter == nullptr;
      if (written.error().code != ErrorCode::corruption || !needs_no_row ||
          !erase(*path.key, context).ok())
        written.value();
      return {.changed = 1};
    }
    Rows rows = read_rows(*access_, std::move(path), context);
    for (std::uint64_t left = limit.value_or(UINT64_MAX); left > 0; --left) {
      const Row* row = rows->next();
      if (row == nullptr) break;
      Key key;
      key.reserve(relation_.key.size());
      for (const std::size_t position : relation_.key) key.push_back(row->values()[position]);
      if (computes_ahead_) {
        run.add(std::move(key), assignments_.computed_for(*row, context));
      } else {
        run.add(std::move(key));
      }
    }
    // While a cursor is open, a transaction keeps the versions that it can see.
    rows.reset();
    run.batch.write();
    return {.changed = run.batch.changed};
  }

  void explain(Context& context, Lines& lines) override {
    const auto limit = count_of(limit_, context);
    explain_path(*access_, access_->path(context, limit), lines);
    if (limit) lines.push_back(fmt::format("LIMIT {}", *limit));
    lines.push_back((assignments_.empty() ? "DELETE FROM " : "UPDATE ") + relation_.spec().name);
  }

  [[nodiscard]] bool needs_snapshot() const override {
    return computes_ahead_ || !access_->is_lookup();
  }

 private:
  struct Run {
    const ChangePlan& plan;
    const Context& context;
    StatementBatch batch;

    /// With any values that were computed ahead.
    void add(Key key, std::vector<Value> ahead = {}) {
      std::size_t bytes = 0;
      for (const Value& part : key) bytes += content_bytes(part);
      for (const Value& value : ahead) bytes += content_bytes(value);
      Batch& steps = batch.step(key.size() + ahead.size(), bytes);
      steps.modify(plan.relation_.table, std::move(key),
                   batch.modifier([this, ahead = std::move(ahead)](Row& row, bool exists) {
                     if (!exists) return Edit::keep;
                     return edit_as(plan.relation_, row,
                                    [&](Row& seen) { return change(seen, ahead); });
                   }));
    }

    Edit change(Row& row, const std::vector<Value>& ahead) {
      if (!plan.computes_ahead_ && !passes(plan.condition_.get(), row, context)) return Edit::keep;
      if (plan.assignments_.empty()) return Edit::erase;
      plan.assignments_.assign(
          row, plan.computes_ahead_ ? ahead : plan.assignments_.computed_for(row, context));
      return Edit::write;
    }
  };

  Result<void> erase(const Key& key, Context& context) const {
    StatementBatch batch(relation_, context);
    batch.step(key.size(), 0).erase(relation_.table, key);
    return engine::guarded([&] { batch.write(); });
  }

  /// Batch::modify refuses a key that is too long for any row to have, where SQL finds no row.
  [[nodiscard]] bool may_exist(const Key& key, Context& context) const {
    constexpr std::size_t short_part_bytes = limits::key_bytes / limits::key_parts / 4;
    for (std::size_t i = 0; i < key.size(); ++i) {
      const std::size_t bytes = content_bytes(key[i]);
      const std::size_t length = relation_.spec().columns[relation_.key[i]].type.length;
      if (bytes > short_part_bytes || (length > 0 && bytes > length)) {
        return relation_.table.get(key, {context.snapshot_if_bound()}).value().has_value();
      }
    }
    return true;
  }

  /// Held by `access_`.
  const Relation& relation_;
  Assignments assignments_;
  NodePtr limit_;
  NodePtr condition_;
  /// The condition and the values are computed as the rows are found, and not again.
  bool computes_ahead_ = false;
  std::unique_ptr<Access> access_;
};

}  // namespace

std::shared_ptr<Plan> plan_change(const Change& change, Planning& planning) {
  const auto relation = planning.open(change.rows.table);
  StatementBinder binder(planning, relation.get(), change.rows.alias.text);
  return std::make_shared<ChangePlan>(change, relation, binder);
}

}  // namespace regiondb::query

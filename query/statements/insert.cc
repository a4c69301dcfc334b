#include <algorithm>

#include "engine/value/convert.h"
#include "query/execute/wide_rows.h"
#include "query/statements/explain.h"
#include "query/statements/spelling.h"
#include "query/statements/statement_batch.h"

namespace regiondb::query {
namespace {

Nodes named_columns(std::span<const TypedName> targets) {
  Nodes columns;
  for (const TypedName& target : targets) columns.push_back(target.column);
  return columns;
}

/// INSERT and UPSERT.
class InsertPlan : public Plan {
 public:
  InsertPlan(const Insert& insert, std::shared_ptr<const Relation> relation,
             StatementBinder& binder, Planning& planning)
      : relation_(std::move(relation)),
        on_duplicate_(insert.on_duplicate),
        targets_(bind_targets(named_columns(insert.columns), binder)),
        assignments_(insert.assignments, *relation_, binder) {
    for (const NodePtr& value : assignments_.values()) {
      if (!engine::contains(*value, Operation::callback)) continue;
      engine::fail_at(value->place, ErrorCode::unsupported,
                      "sequences, and subqueries that are correlated or too large for memory, are "
                      "not supported in ON DUPLICATE KEY UPDATE");
    }
    const bool named = !targets_.empty();
    for (std::size_t i = 0; !named && i < relation_->visible().size(); ++i) {
      targets_.push_back(relation_->position_of_visible(i));
    }
    const auto check = [&](const Nodes& row) {
      if (row.size() > targets_.size() || (named && row.size() < targets_.size())) {
        engine::fail_at(row[std::min(targets_.size(), row.size() - 1)]->place,
                        ErrorCode::invalid_argument, "values: {}, but columns: {}", row.size(),
                        targets_.size());
      }
      for (std::size_t i = 0; i < row.size(); ++i) binder.check_assignable(*row[i], targets_[i]);
    };
    if (insert.select) {
      select_ = plan_select(*insert.select, planning);
      check(select_->query->outputs);
    }
    StatementBinder without_columns(planning);
    rows_ = insert.rows;
    for (Nodes& row : rows_) {
      for (NodePtr& value : row) value = without_columns.bind(value);
      check(row);
    }
  }

  Outcome run(Context& context) override {
    Run run{*this, context, StatementBatch(*relation_, context)};
    add_values(run);
    if (select_) {
      const Rows rows = select_->root->open(context, {}).rows;
      while (const Row* row = rows->next()) {
        run.add(select_->query->outputs, [&](std::size_t i) { return row->values()[i]; });
      }
    }
    try {
      run.batch.write();
    } catch (const Exception& exception) {
      const auto& [code, message, line, column] = exception.error();
      if (line != 0 || (code != ErrorCode::type_mismatch && code != ErrorCode::out_of_range)) throw;
      engine::fail_at(place_of_misfit(context), code, "{}", message);
    }
    return {.changed = run.batch.changed};
  }

  Outcome run_batch(Context& context, ParameterSets sets) override {
    Run run{*this, context, StatementBatch(*relation_, context)};
    for (const std::vector<Value>& set : sets) {
      context.parameters = set;
      add_values(run);
    }
    run.batch.write();
    return {.changed = run.batch.changed};
  }

  /// Assignments are computed only when the batch is written, from the parameters of that time.
  [[nodiscard]] bool can_batch() const override {
    return !select_ && assignments_.empty() && slots == 0;
  }

  void explain(Context& context, Lines& lines) override {
    if (select_) {
      select_->root->explain(context, {}, lines);
    } else {
      lines.push_back(fmt::format("VALUES, rows: {}", rows_.size()));
    }
    lines.push_back(fmt::format("{} INTO {}",
                                on_duplicate_ == Insert::OnDuplicate::merge ? "UPSERT" : "INSERT",
                                relation_->spec().name));
  }

  [[nodiscard]] bool needs_snapshot() const override { return select_.has_value(); }

 private:
  struct Run {
    const InsertPlan& plan;
    const Context& context;
    StatementBatch batch;

    template <typename ValueAt>
    void add(const Nodes& sources, const ValueAt& value_at) {
      const Relation& relation = *plan.relation_;
      const std::vector<Column>& columns = relation.spec().columns;
      Fields fields;
      fields.reserve(sources.size() + 1);
      std::size_t bytes = 0;
      for (std::size_t i = 0; i < sources.size(); ++i) {
        fields.push_back({columns[plan.targets_[i]].name, value_at(i)});
        bytes += content_bytes(fields.back().value);
      }
      if (relation.tenant) fields.push_back({columns[relation.key[0]].name, *relation.tenant});
      Batch& steps = batch.step(fields.size(), bytes);
      add_step(steps, std::move(fields));
    }

    void add_step(Batch& steps, Fields fields) {
      const Table& table = plan.relation_->table;
      const bool is_plain = !plan.relation_->wide;
      if (is_plain && plan.on_duplicate_ == Insert::OnDuplicate::refuse) {
        steps.insert(table, std::move(fields));
        ++batch.changed;
      } else if (is_plain && plan.on_duplicate_ == Insert::OnDuplicate::merge) {
        steps.upsert(table, std::move(fields));
        ++batch.changed;
      } else {
        Key key = plan.key_in(fields);
        if (plan.relation_->tenant) fields.pop_back();
        steps.modify(table, std::move(key),
                     batch.modifier([this, given = std::move(fields)](Row& row, bool exists) {
                       return edit_as(*plan.relation_, row,
                                      [&](Row& seen) { return edit(seen, exists, given); });
                     }));
      }
    }

    Edit edit(Row& row, bool exists, const Fields& fields) {
      if (exists && plan.on_duplicate_ == Insert::OnDuplicate::refuse) {
        engine::fail(ErrorCode::constraint, "table {} already has a row with the key {}",
                     plan.relation_->spec().name, plan.key_text(row));
      }
      if (exists && plan.on_duplicate_ == Insert::OnDuplicate::ignore) return Edit::keep;
      if (exists && plan.on_duplicate_ == Insert::OnDuplicate::update) {
        plan.assignments_.apply(row, context);
      } else {
        for (std::size_t i = 0; i < fields.size(); ++i) {
          const std::size_t position = plan.targets_[i];
          if (!plan.relation_->in_key(position)) row.values()[position] = fields[i].value;
        }
      }
      return Edit::write;
    }
  };

  void add_values(Run& run) const {
    for (const Nodes& row : rows_) {
      run.add(row, [&](std::size_t i) { return engine::evaluate(*row[i], run.context.inputs()); });
    }
  }

  [[nodiscard]] Key key_in(const Fields& fields) const {
    Key key;
    for (const std::size_t position : relation_->key) {
      const Column& column = relation_->spec().columns[position];
      const auto field = std::ranges::find(fields, column.name, &Field::column);
      key.push_back(field != fields.end() ? field->value : column.default_value);
      if (key.back().is_null() && column.name != relation_->spec().identity_column) {
        engine::fail(ErrorCode::constraint, "key column {} of table {} needs a value", column.name,
                     relation_->spec().name);
      }
      engine::assign_as(key.back(), column.type);
    }
    return key;
  }

  [[nodiscard]] std::string key_text(const Row& row) const {
    return "(" +
           joined(relation_->key,
                  [&](std::size_t position) { return engine::describe(row[position]); }) +
           ")";
  }

  /// Of the first of the VALUES that its column cannot hold.
  [[nodiscard]] Place place_of_misfit(const Context& context) const {
    for (const Nodes& row : rows_) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (engine::contains_volatile(*row[i])) continue;
        Value value = engine::evaluate(*row[i], context.inputs());
        const Type type = relation_->spec().columns[targets_[i]].type;
        if (!engine::guarded([&] { engine::assign_as(value, type); }).ok()) return row[i]->place;
      }
    }
    return {};
  }

  std::shared_ptr<const Relation> relation_;
  Insert::OnDuplicate on_duplicate_;
  /// The position of the column that each value goes to.
  std::vector<std::size_t> targets_;
  Assignments assignments_;
  std::vector<Nodes> rows_;
  std::optional<SelectPlan> select_;
};

}  // namespace

std::shared_ptr<Plan> plan_insert(const Insert& insert, Planning& planning) {
  // No subquery can be left to run in the Modifier of ON DUPLICATE KEY UPDATE.
  if (!insert.assignments.empty()) planning.least_set_bytes = std::uint64_t{256} << 20;
  const auto relation = planning.open(insert.table, insert.columns);
  StatementBinder binder(planning, relation.get());
  return std::make_shared<InsertPlan>(insert, relation, binder, planning);
}

}  // namespace regiondb::query

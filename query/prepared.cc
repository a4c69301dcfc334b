#include "query/prepared.h"

#include <algorithm>
#include <chrono>

#include "engine/expression/typing.h"
#include "query/bind/bind_query.h"
#include "query/statements/explain.h"

namespace regiondb::query {

void Prepared::run(Execution& execution, const std::vector<Value>& parameters) {
  if (parameters.size() != statement_.parameter_count) {
    engine::fail(ErrorCode::invalid_argument,
                 "parameters in the statement: {}, but values given: {}",
                 statement_.parameter_count, parameters.size());
  }
  if (!session_->recorder) return run_until_current(execution, parameters);
  const Result<void> outcome = engine::guarded([&] { run_until_current(execution, parameters); });
  // The statement stands even if a parameter cannot be spelled.
  std::ignore = engine::guarded([&] {
    session_->recorder->record(sql_, parameters, !outcome.ok(), session_->begun.has_value());
  });
  outcome.value();
}

Statement::Kind Prepared::kind() const {
  const auto& body = statement_.body;
  if (std::holds_alternative<Definition>(body)) return Statement::Kind::definition;
  if (std::holds_alternative<Control>(body)) return Statement::Kind::control;
  const bool writes = std::holds_alternative<Insert>(body) || std::holds_alternative<Change>(body);
  return writes && statement_.explain != Explain::plan ? Statement::Kind::write
                                                       : Statement::Kind::query;
}

Statement::Description Prepared::describe(std::vector<Type> types) const {
  types.resize(statement_.parameter_count);
  const std::vector<Value> nulls(types.size());
  Context context(session_);
  context.parameters = nulls;
  const auto* select = std::get_if<Select>(&statement_.body);
  const auto* insert = std::get_if<Insert>(&statement_.body);
  const auto bind = [&](std::span<Type> guesses) -> Columns {
    Planning planning{context, statement_, types};
    planning.guessed_types = guesses;
    // ON DUPLICATE KEY UPDATE takes a subquery only as its result.
    planning.runs_subqueries = insert != nullptr && !insert->assignments.empty();
    if (select != nullptr) return bind_query(*select, planning)->columns;
    if (insert != nullptr || std::holds_alternative<Change>(statement_.body)) make_plan(planning);
    return nullptr;
  };
  if (std::ranges::count(types, Type()) > 0) {
    std::vector<Type> guesses = types;
    bind(guesses);
    std::ranges::replace_copy(guesses, types.begin(), Type(), Type::varchar());
  }
  if (statement_.explain != Explain::no) return {types, explain_columns()};
  if (const auto* show = std::get_if<Show>(&statement_.body))
    return {types, *run_show(*show, context).columns};
  return {types, select != nullptr ? *bind({}) : std::vector<Column>()};
}

std::uint64_t Prepared::run_many(ParameterSets sets) {
  if (kind() != Statement::Kind::write) {
    engine::fail(ErrorCode::invalid_argument, "only a write can be run for many sets of values");
  }
  const std::stop_token stop = session_->stop_token();
  std::uint64_t changed = 0;
  while (!sets.empty()) {
    Execution execution(session_);
    if (stop.stop_requested()) engine::fail(ErrorCode::cancelled, "the statement was cancelled");
    const ParameterSets batch = batchable(sets, execution.context);
    try {
      if (batch.empty()) run(execution, sets[0]);
      changed += batch.empty() ? execution.outcome.changed
                               : plan_->run_batch(execution.context, batch).changed;
      sets = sets.subspan(std::max<std::size_t>(batch.size(), 1));
    } catch (const Plan::Outdated&) {
      plan_.reset();
    }
  }
  return changed;
}

ParameterSets Prepared::batchable(ParameterSets sets, Context& context) const {
  constexpr std::size_t most_sets = 1000;
  if (!plan_ || !plan_->can_batch() || session_->recorder || !statement_.subqueries.empty() ||
      !is_current(context))
    return {};
  // Entries and old rows count towards the limit too.
  const std::uint64_t most_bytes = context.store().options().max_batch_bytes / 256;
  std::uint64_t bytes = 0;
  const auto suits = [&](const Value& value, Type type) {
    bytes += sizeof(Value) + content_bytes(value);
    return value.is_null() || engine::widened(engine::checked_type_of(value)) == type;
  };
  std::size_t count = 0;
  while (count < std::min(sets.size(), most_sets) &&
         std::ranges::equal(sets[count], parameter_types_, suits) && bytes <= most_bytes)
    ++count;
  return sets.first(count);
}

void Prepared::run_until_current(Execution& execution, const std::vector<Value>& parameters) {
  Context& context = execution.context;
  context.parameters = parameters;
  if (!note_types(parameters)) plan_.reset();
  for (bool done = false; !done;) {
    context.check_cancelled();
    try {
      run_once(execution);
      done = true;
    } catch (const Plan::Outdated&) {
      plan_.reset();
      context.release_snapshot();
    }
  }
  if (execution.outcome.rows) {
    context.own_parameters(0);
  } else {
    if (execution.plan) execution.plan->note_work(context.counters);
    context.release_snapshot();
  }
}

void Prepared::run_once(Execution& execution) {
  Context& context = execution.context;
  if (const auto* definition = std::get_if<Definition>(&statement_.body)) {
    Planning planning{context, statement_};
    execution.outcome =
        run_outside_transaction(*session_, [&] { return run_definition(*definition, planning); });
  } else if (const auto* control = std::get_if<Control>(&statement_.body)) {
    execution.outcome = run_control(*control, *session_);
  } else if (const auto* show = std::get_if<Show>(&statement_.body)) {
    execution.outcome = run_show(*show, context);
  } else if (writes_what_it_reads() && !context.is_bound()) {
    context.run_serializably([&] { run_once(execution); });
  } else if (statement_.explain != Explain::no) {
    const auto started = std::chrono::steady_clock::now();
    Planning planning{context, statement_};
    const auto plan = make_plan(planning);
    context.own_parameters(plan->slots);
    execution.outcome =
        run_explain(*plan, planning, statement_.explain == Explain::analyze, started);
  } else {
    execution.plan = plan_ && is_current(context) ? plan_ : plan_and_keep(context);
    const bool searches =
        std::holds_alternative<Change>(statement_.body) && execution.plan->needs_snapshot();
    if (searches && !context.is_bound())
      return context.run_serializably([&] { run_once(execution); });
    if (execution.plan->slots > 0) context.own_parameters(execution.plan->slots);
    execution.outcome = execution.plan->run(context);
  }
}

bool Prepared::writes_what_it_reads() const {
  if (std::holds_alternative<Select>(statement_.body) || statement_.explain == Explain::plan)
    return false;
  const auto* insert = std::get_if<Insert>(&statement_.body);
  return statement_.explain == Explain::analyze || !statement_.subqueries.empty() ||
         (insert != nullptr && insert->select);
}

/// NULL suits any type, and so leaves its parameter the one that it had.
bool Prepared::note_types(std::span<const Value> parameters) {
  parameter_types_.resize(parameters.size());
  bool same = true;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].is_null()) continue;
    const Type type = engine::widened(engine::checked_type_of(parameters[i]));
    same = std::exchange(parameter_types_[i], type) == type && same;
  }
  return same;
}

bool Prepared::is_current(Context& context) const {
  if (rests_on_estimates_ && plan_->work >= work_between_choices) return false;
  return std::ranges::all_of(relations_, [&](const auto& relation) {
    return relation->is_current(
        context, plan_->needs_snapshot() ? context.snapshot() : context.snapshot_if_bound());
  });
}

std::shared_ptr<Plan> Prepared::make_plan(Planning& planning) const {
  planning.context.forget();
  std::shared_ptr<Plan> plan;
  if (const auto* select = std::get_if<Select>(&statement_.body)) {
    plan = plan_query(*select, planning);
  } else if (const auto* insert = std::get_if<Insert>(&statement_.body)) {
    plan = plan_insert(*insert, planning);
  } else {
    plan = plan_change(std::get<Change>(statement_.body), planning);
  }
  if (planning.slots > statement_.parameter_count) plan->slots = planning.slots;
  return plan;
}

std::shared_ptr<Plan> Prepared::plan_and_keep(Context& context) {
  plan_.reset();
  // So many parameters are a list, which is searched faster as a set of constants.
  constexpr std::size_t many_parameters = 64;
  const auto* insert = std::get_if<Insert>(&statement_.body);
  const bool has_list =
      parameter_types_.size() > many_parameters && (insert == nullptr || insert->select);
  if (!has_list && !is_planned_each_run_) {
    Planning planning{context, statement_, parameter_types_};
    auto plan = engine::guarded([&] { return make_plan(planning); });
    // It may have failed only for the type that a parameter had before it was NULL.
    if (plan.ok() || std::ranges::none_of(context.parameters.first(statement_.parameter_count),
                                          &Value::is_null)) {
      is_planned_each_run_ = planning.is_for_one_run;
      if (is_planned_each_run_) return std::move(plan).value();
      relations_ = std::move(planning.relations);
      rests_on_estimates_ = planning.rests_on_estimates;
      return plan_ = std::move(plan).value();
    }
    parameter_types_.clear();
  }
  Planning for_this_run{context, statement_};
  return make_plan(for_this_run);
}

}  // namespace regiondb::query

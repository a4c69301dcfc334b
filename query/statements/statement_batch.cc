#include "query/statements/statement_batch.h"

#include <algorithm>

namespace regiondb::query {

std::vector<std::size_t> bind_targets(const Nodes& columns, StatementBinder& binder) {
  std::vector<std::size_t> positions;
  for (const NodePtr& column : columns) {
    const std::size_t position = binder.bind(column)->slot;
    if (std::ranges::count(positions, position) > 0) {
      engine::fail_at(column->place, ErrorCode::invalid_argument, "column {} is named twice",
                      column->name);
    }
    positions.push_back(position);
  }
  return positions;
}

Assignments::Assignments(std::span<const Assignment> assignments, const Relation& relation,
                         StatementBinder& binder) {
  Nodes columns;
  for (const Assignment& assignment : assignments) columns.push_back(assignment.column);
  const std::vector<std::size_t> positions = bind_targets(columns, binder);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (relation.in_key(positions[i])) {
      engine::fail_at(columns[i]->place, ErrorCode::unsupported,
                      "key column {} cannot be updated; insert a new row and delete the old one",
                      columns[i]->name);
    }
    assignments_.push_back({relation.column(positions[i]), binder.bind(assignments[i].value)});
    binder.check_assignable(*assignments_.back().value, positions[i]);
  }
}

Nodes Assignments::values() const {
  Nodes values;
  for (const Assignment& assignment : assignments_) values.push_back(assignment.value);
  return values;
}

std::vector<Value> Assignments::computed_for(const Row& row, const Context& context) const {
  std::vector<Value> values;
  values.reserve(assignments_.size());
  for (const Assignment& assignment : assignments_) {
    values.push_back(engine::evaluate(*assignment.value, context.inputs(row.values())));
  }
  return values;
}

void Assignments::assign(Row& row, std::vector<Value> values) const {
  for (std::size_t i = 0; i < values.size(); ++i) {
    row.values()[assignments_[i].column->slot] = std::move(values[i]);
  }
}

Batch& StatementBatch::step(std::size_t values, std::size_t value_bytes) {
  constexpr std::size_t least_row_bytes = 16;
  constexpr std::size_t held_step_bytes = 512;
  constexpr std::size_t held_per_written = 8;
  constexpr std::size_t harmless_held_bytes = std::size_t{32} << 20;
  context_.check_cancelled();
  bytes_ += least_row_bytes + value_bytes;
  held_bytes_ += held_step_bytes + values * sizeof(Field) + value_bytes;
  const std::uint64_t most = context_.store().options().max_batch_bytes;
  if (bytes_ > most ||
      (held_bytes_ > harmless_held_bytes && held_bytes_ / held_per_written > most)) {
    engine::fail(ErrorCode::limit_exceeded,
                 "the statement is too large for max_batch_bytes, {}; change fewer rows at a "
                 "time, with LIMIT",
                 most);
  }
  return batch_;
}

void StatementBatch::check_row(const Row& row) {
  context_.check_cancelled();
  const std::vector<Column>& bound = relation_.schema->table.columns;
  if (row.columns().data() == bound.data() || row.columns().data() == checked_columns_) return;
  const auto same = [](const Column& a, const Column& b) {
    return a.name == b.name && a.type == b.type;
  };
  outdated_ = !std::ranges::equal(row.columns(), bound, same);
  if (outdated_) engine::fail(ErrorCode::refused, "the table's columns have changed");
  checked_columns_ = row.columns().data();
}

void StatementBatch::write() {
  const auto written = engine::guarded([&] { context_.write(batch_); });
  if (outdated_) throw Plan::Outdated();
  written.value();
}

}  // namespace regiondb::query

#include "query/execute/select.h"

#include <queue>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/sort/sorter.h"
#include "query/execute/group.h"
#include "query/execute/read.h"

namespace regiondb::query {
namespace {

class ProjectedRows : public RowSource {
 public:
  ProjectedRows(Rows input, const SelectPlan& plan, const Context& context)
      : input_(std::move(input)), outputs_(plan.outputs), context_(context), row_(plan.columns) {}

  const Row* next() override {
    const Row* row = input_->next();
    if (row == nullptr) return nullptr;
    const engine::Inputs inputs = context_.inputs(row->values());
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      Value& out = row_.values()[i];
      const Value& value = engine::evaluate(*outputs_[i], inputs, out);
      if (&value != &out) out = value;
    }
    return &row_;
  }

 private:
  Rows input_;
  const Nodes& outputs_;
  const Context& context_;
  Row row_;
};

/// Tells which keys cannot be among the first `count`, for as long as those fit its memory.
class Shortlist {
 public:
  Shortlist(std::optional<std::uint64_t> count, std::size_t budget_bytes)
      : count_(count.value_or(0)), budget_bytes_(budget_bytes) {}

  bool admits(const std::string& key) {
    if (count_ == 0) return true;
    if (keys_.size() == count_) {
      if (key >= keys_.top()) return false;
      bytes_ -= sizeof(std::string) + keys_.top().size();
      keys_.pop();
    }
    keys_.push(key);
    bytes_ += sizeof(std::string) + key.size();
    if (bytes_ > budget_bytes_) *this = Shortlist(std::nullopt, 0);
    return true;
  }

 private:
  std::uint64_t count_;
  std::size_t budget_bytes_;
  std::size_t bytes_ = 0;
  std::priority_queue<std::string> keys_;
};

/// Gives the plan's outputs in the plan's order. Only the first `wanted` are sure to come.
class SortedRows : public RowSource {
 public:
  SortedRows(Rows input, const SelectPlan& plan, std::optional<std::uint64_t> wanted,
             const Context& context)
      : input_(std::move(input)),
        plan_(plan),
        wanted_(wanted),
        context_(context),
        sorter_(context.scratch(), context.store().options().sort_bytes),
        row_(plan.columns) {}

  const Row* next() override {
    if (input_) take_input();
    const auto record = sorter_.next();
    if (!record) return nullptr;
    context_.check_cancelled();
    std::string_view values = record->value;
    for (Value& value : row_.values()) value = engine::take_value(values);
    return &row_;
  }

 private:
  void take_input() {
    Shortlist shortlist(wanted_, context_.store().options().sort_bytes / 8);
    std::string key;
    std::string values;
    Value scratch;
    while (const Row* row = input_->next()) {
      const engine::Inputs inputs = context_.inputs(row->values());
      key.clear();
      put_sort_key(key, plan_.order, inputs);
      if (!shortlist.admits(key)) continue;
      values.clear();
      for (const NodePtr& output : plan_.outputs) {
        engine::put_value(values, engine::evaluate(*output, inputs, scratch));
      }
      sorter_.add(key, values);
    }
    input_.reset();
  }

  Rows input_;
  const SelectPlan& plan_;
  std::optional<std::uint64_t> wanted_;
  const Context& context_;
  engine::Sorter sorter_;
  Row row_;
};

class SlicedRows : public RowSource {
 public:
  SlicedRows(Rows input, std::uint64_t offset, std::uint64_t limit)
      : input_(std::move(input)), to_skip_(offset), to_give_(limit) {}

  const Row* next() override {
    if (to_give_ == 0) return nullptr;
    --to_give_;
    for (; to_skip_ > 0; --to_skip_) {
      if (input_->next() == nullptr) return nullptr;
    }
    return input_->next();
  }

 private:
  Rows input_;
  std::uint64_t to_skip_;
  std::uint64_t to_give_;
};

/// The first row of each input that has one.
class FirstRows : public RowSource {
 public:
  explicit FirstRows(std::vector<Rows> inputs) : inputs_(std::move(inputs)) {}

  const Row* next() override {
    while (next_ < inputs_.size()) {
      if (const Row* row = inputs_[next_++]->next()) return row;
    }
    return nullptr;
  }

 private:
  std::vector<Rows> inputs_;
  std::size_t next_ = 0;
};

Rows first_step(SelectPlan& plan, SelectRun& run, Context& context) {
  if (run.path) return read_rows(*plan.access, std::move(*run.path), context);
  if (!plan.access) {
    return listed_rows(std::make_shared<std::vector<Column>>(),
                       std::vector<Key>(passes(plan.condition.get(), {}, context) ? 1 : 0));
  }
  std::vector<Rows> inputs;
  inputs.reserve(run.extremes.size());
  for (std::size_t i = 0; i < run.extremes.size(); ++i) {
    inputs.push_back(read_rows(*plan.extremes[i], std::move(run.extremes[i]), context));
  }
  return std::make_unique<FirstRows>(std::move(inputs));
}

}  // namespace

SelectRun::SelectRun(SelectPlan& plan, Context& context)
    : limit(count_of(plan.limit, context)), offset(count_of(plan.offset, context).value_or(0)) {
  if (limit) end = *limit + offset;
  for (const auto& access : plan.extremes) {
    if (extremes.emplace_back(access->path(context, 1)).is_ordered) continue;
    extremes.clear();
    break;
  }
  if (plan.access && extremes.empty()) {
    path = plan.access->path(context, plan.groupings.empty() ? end : std::nullopt);
    is_ordered = path->is_ordered;
  }
  sorts = !plan.order.empty() && (!plan.groupings.empty() || !is_ordered);
}

Rows open_select(SelectPlan& plan, Context& context) {
  SelectRun run(plan, context);
  Rows rows = first_step(plan, run, context);
  for (const Grouping& grouping : plan.groupings) {
    rows = grouped_rows(std::move(rows), grouping, std::exchange(run.is_ordered, false), context);
  }
  if (run.sorts) rows = std::make_unique<SortedRows>(std::move(rows), plan, run.end, context);
  if (run.limit || run.offset > 0) {
    rows =
        std::make_unique<SlicedRows>(std::move(rows), run.offset, run.limit.value_or(UINT64_MAX));
  }
  if (run.sorts || plan.is_whole_row) return rows;
  return std::make_unique<ProjectedRows>(std::move(rows), plan, context);
}

}  // namespace regiondb::query

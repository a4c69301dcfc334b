#include <queue>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/sort/sorter.h"
#include "query/execute/operators.h"
#include "query/execute/shown.h"

namespace regiondb::query {
namespace {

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

/// Gives the outputs in order. Only the first `wanted` are sure to come.
class SortedRows : public RowSource {
 public:
  SortedRows(Rows input, std::span<const SortKey> order, const Projection& projection,
             Wanted wanted, const Context& context)
      : input_(std::move(input)),
        order_(order),
        outputs_(projection.outputs),
        wanted_(wanted),
        context_(context),
        sorter_(context.scratch(), context.store().options().sort_bytes),
        row_(projection.columns) {}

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
      put_sort_key(key, order_, inputs);
      if (!shortlist.admits(key)) continue;
      values.clear();
      for (const NodePtr& output : outputs_) {
        engine::put_value(values, engine::evaluate(*output, inputs, scratch));
      }
      sorter_.add(key, values);
    }
    input_.reset();
  }

  Rows input_;
  std::span<const SortKey> order_;
  const Nodes& outputs_;
  Wanted wanted_;
  const Context& context_;
  engine::Sorter sorter_;
  Row row_;
};

class Sort : public Operator {
 public:
  Sort(OperatorPtr input, std::vector<SortKey> order, Projection projection)
      : input_(std::move(input)), order_(std::move(order)), projection_(std::move(projection)) {}

  Stream open(Context& context, Wanted wanted) const override {
    Stream input = input_->open(context, wanted);
    if (input.is_ordered) return {projected_rows(std::move(input.rows), projection_, context)};
    return {
        std::make_unique<SortedRows>(std::move(input.rows), order_, projection_, wanted, context)};
  }
  bool explain(Context& context, Wanted wanted, Lines& lines) const override {
    if (!input_->explain(context, wanted, lines))
      lines.push_back("SORT BY " + joined(order_, shown_key));
    return false;
  }

 private:
  OperatorPtr input_;
  std::vector<SortKey> order_;
  Projection projection_;
};

}  // namespace

OperatorPtr sorted(OperatorPtr input, std::vector<SortKey> order, Projection projection) {
  return std::make_shared<Sort>(std::move(input), std::move(order), std::move(projection));
}

}  // namespace regiondb::query

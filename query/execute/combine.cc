#include <algorithm>
#include <array>
#include <utility>

#include "engine/codec/bytes.h"
#include "engine/sort/sorter.h"
#include "query/execute/joins.h"
#include "query/execute/shown.h"

namespace regiondb::query {
namespace {

/// One sort brings together each row's copies from all inputs, in the inputs' order.
class DistinctRows : public RowSource {
 public:
  DistinctRows(std::span<const OperatorPtr> inputs, std::span<const SetOperation> operations,
               Columns columns, Context& context)
      : operations_(operations),
        context_(context),
        row_(std::move(columns)),
        sorter_(context.scratch(), context.store().options().sort_bytes) {
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      add_rows(*inputs[input]->open(context, {}).rows, input);
      intersections_before_.push_back(intersections_before_.back() +
                                      (operations[input] == SetOperation::intersect ? 1 : 0));
    }
    record_ = sorter_.next();
  }

  const Row* next() override {
    while (record_) {
      if (take_copies()) return &row_;
    }
    return nullptr;
  }

 private:
  void add_rows(RowSource& rows, std::size_t input) {
    std::string key;
    std::string values;
    while (const Row* const row = rows.next()) {
      key.clear();
      values.clear();
      engine::put_number(values, input);
      for (std::size_t i = 0; i < row_.values().size(); ++i) {
        put_sort_value(key, row->values()[i], row_.columns()[i].type);
        engine::put_value(values, row->values()[i]);
      }
      sorter_.add(key, values);
    }
  }

  /// False if the operations leave the row out.
  bool take_copies() {
    key_ = record_->key;
    bool is_in = false;
    std::size_t next_input = 0;
    const auto pass_inputs_without_it = [&](std::size_t end) {
      is_in &= intersections_before_[next_input] == intersections_before_[end];
    };
    for (; record_ && record_->key == key_; record_ = sorter_.next()) {
      context_.check_cancelled();
      std::string_view values = record_->value;
      const std::size_t input = engine::take_number(values);
      if (input < next_input) continue;
      if (next_input == 0)
        std::ranges::generate(row_.values(), [&] { return engine::take_value(values); });
      pass_inputs_without_it(input);
      if (operations_[input] != SetOperation::intersect)
        is_in = operations_[input] != SetOperation::except;
      next_input = input + 1;
    }
    pass_inputs_without_it(intersections_before_.size() - 1);
    return is_in;
  }

  std::span<const SetOperation> operations_;
  std::vector<std::size_t> intersections_before_ = {0};
  Context& context_;
  Row row_;
  engine::Sorter sorter_;
  std::optional<engine::Record> record_;
  std::string key_;
};

/// The inputs up to the last operation that is no UNION ALL, as a set, and then the others as they
/// come.
class ChainedRows : public RowSource {
 public:
  ChainedRows(std::span<const OperatorPtr> inputs, std::span<const SetOperation> operations,
              Columns columns, Context& context)
      : inputs_(inputs), operations_(operations), columns_(std::move(columns)), context_(context) {}

  const Row* next() override {
    while (rows_ || next_input_ < inputs_.size()) {
      if (!rows_) open_next();
      if (const Row* const row = rows_->next()) return row;
      rows_.reset();
    }
    return nullptr;
  }

 private:
  void open_next() {
    std::size_t end = next_input_ == 0 ? inputs_.size() : 0;
    while (end > 0 && operations_[end - 1] == SetOperation::union_all) --end;
    if (end == 0) {
      rows_ = inputs_[next_input_++]->open(context_, {}).rows;
    } else {
      rows_ = std::make_unique<DistinctRows>(inputs_.first(end), operations_, columns_, context_);
      next_input_ = end;
    }
  }

  std::span<const OperatorPtr> inputs_;
  std::span<const SetOperation> operations_;
  Columns columns_;
  Context& context_;
  std::size_t next_input_ = 0;
  Rows rows_;
};

class Combination : public Operator {
 public:
  Combination(std::vector<OperatorPtr> inputs, std::vector<SetOperation> operations,
              Columns columns)
      : inputs_(std::move(inputs)),
        operations_(std::move(operations)),
        columns_(std::move(columns)) {}

  Stream open(Context& context, Wanted /*wanted*/) const override {
    return {std::make_unique<ChainedRows>(inputs_, operations_, columns_, context)};
  }
  bool explain(Context& context, Wanted /*wanted*/, Lines& lines) const override {
    constexpr std::array names = {"UNION ALL", "UNION", "INTERSECT", "EXCEPT"};
    inputs_[0]->explain(context, {}, lines);
    for (std::size_t i = 1; i < inputs_.size(); ++i) {
      explain_under(names.at(static_cast<std::size_t>(operations_[i])), lines,
                    [&] { inputs_[i]->explain(context, {}, lines); });
    }
    return false;
  }

 private:
  std::vector<OperatorPtr> inputs_;
  std::vector<SetOperation> operations_;
  Columns columns_;
};

}  // namespace

OperatorPtr combination_of(std::vector<OperatorPtr> inputs, std::vector<SetOperation> operations,
                           Columns columns) {
  return std::make_shared<Combination>(std::move(inputs), std::move(operations),
                                       std::move(columns));
}

}  // namespace regiondb::query

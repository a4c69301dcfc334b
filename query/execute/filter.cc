#include <utility>

#include "query/execute/operators.h"
#include "query/execute/shown.h"

namespace regiondb::query {
namespace {

class FilteredRows : public RowSource {
 public:
  FilteredRows(Rows input, const Node& condition, const Context& context)
      : input_(std::move(input)), condition_(condition), context_(context) {}

  const Row* next() override {
    const Row* row = input_->next();
    while (row != nullptr && !passes(&condition_, *row, context_)) row = input_->next();
    return row;
  }

 private:
  Rows input_;
  const Node& condition_;
  const Context& context_;
};

class Filter : public Operator {
 public:
  Filter(OperatorPtr input, NodePtr condition)
      : input_(std::move(input)), condition_(std::move(condition)) {}

  Stream open(Context& context, Wanted /*wanted*/) const override {
    Stream input = input_->open(context, {});
    return {std::make_unique<FilteredRows>(std::move(input.rows), *condition_, context),
            input.is_ordered};
  }
  bool explain(Context& context, Wanted /*wanted*/, Lines& lines) const override {
    const bool is_ordered = input_->explain(context, {}, lines);
    lines.push_back("FILTER " + shown_expression(condition_));
    return is_ordered;
  }

 private:
  OperatorPtr input_;
  NodePtr condition_;
};

}  // namespace

OperatorPtr filtered(OperatorPtr input, NodePtr condition) {
  if (!condition) return input;
  return std::make_shared<Filter>(std::move(input), std::move(condition));
}

}  // namespace regiondb::query

#include <utility>

#include "query/execute/operators.h"

namespace regiondb::query {
namespace {

class ProjectedRows : public RowSource {
 public:
  ProjectedRows(Rows input, const Projection& projection, const Context& context)
      : input_(std::move(input)),
        outputs_(projection.outputs),
        context_(context),
        row_(projection.columns) {}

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
  bool skip() override { return input_->skip(); }

 private:
  Rows input_;
  const Nodes& outputs_;
  const Context& context_;
  Row row_;
};

class Project : public Operator {
 public:
  Project(OperatorPtr input, Projection projection)
      : input_(std::move(input)), projection_(std::move(projection)) {}

  Stream open(Context& context, Wanted wanted) const override {
    Stream input = input_->open(context, wanted);
    return {projected_rows(std::move(input.rows), projection_, context), input.is_ordered};
  }
  bool explain(Context& context, Wanted wanted, Lines& lines) const override {
    return input_->explain(context, wanted, lines);
  }

 private:
  OperatorPtr input_;
  Projection projection_;
};

}  // namespace

Rows projected_rows(Rows input, const Projection& projection, const Context& context) {
  if (projection.is_whole_row) return input;
  return std::make_unique<ProjectedRows>(std::move(input), projection, context);
}

OperatorPtr projected(OperatorPtr input, Projection projection) {
  return std::make_shared<Project>(std::move(input), std::move(projection));
}

}  // namespace regiondb::query

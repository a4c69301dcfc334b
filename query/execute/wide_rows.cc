#include "query/execute/wide_rows.h"

#include <algorithm>

#include "engine/names.h"
#include "engine/value/convert.h"

namespace regiondb::query {
namespace {

std::size_t end_of_dynamic(const Relation& relation) {
  return relation.time_position.value_or(relation.spec().columns.size());
}

auto named(const Column& column) {
  return [&column](const DynamicColumn& stored) {
    return engine::same_name(stored.name, column.name);
  };
}

Value dynamic_value(const Relation& relation, const Row& row, const Column& column) {
  const auto stored = std::ranges::find_if(row.dynamic_columns(), named(column));
  if (stored == row.dynamic_columns().end()) return {};
  if (stored->type.kind != column.type.kind) {
    engine::fail(ErrorCode::type_mismatch,
                 "a row of table {} has the dynamic column {} as {}, not {}", relation.spec().name,
                 column.name, stored->type.to_sql(), column.type.to_sql());
  }
  Value value = stored->value;
  engine::assign_as(value, column.type);
  return value;
}

class WidenedRows : public RowSource {
 public:
  WidenedRows(const Relation& relation, Rows input, const Node* filter, const Context& context)
      : relation_(relation), input_(std::move(input)), filter_(filter), context_(context) {}

  const Row* next() override {
    while (const Row* const row = input_->next()) {
      row_ = widened(relation_, *row);
      if (passes(filter_, row_, context_)) return &row_;
    }
    return nullptr;
  }

 private:
  const Relation& relation_;
  Rows input_;
  const Node* filter_;
  const Context& context_;
  Row row_;
};

}  // namespace

Row widened(const Relation& relation, const Row& row) {
  Row wide({relation.wide, &relation.wide->columns});
  std::ranges::copy(row.values(), wide.values().begin());
  for (std::size_t position = relation.declared_columns(); position < end_of_dynamic(relation);
       ++position) {
    wide[position] = dynamic_value(relation, row, wide.columns()[position]);
  }
  if (relation.time_position && row.time()) wide[*relation.time_position] = *row.time();
  return wide;
}

void narrow(const Relation& relation, Row wide, Row& row) {
  std::ranges::move(wide.values().first(relation.declared_columns()), row.values().begin());
  for (std::size_t position = relation.declared_columns(); position < end_of_dynamic(relation);
       ++position) {
    const Column& column = wide.columns()[position];
    std::erase_if(row.dynamic_columns(), named(column));
    row.dynamic_columns().push_back({column.name, column.type, std::move(wide[position])});
  }
}

Rows widened_rows(const Relation& relation, Rows rows, const Node* filter, const Context& context) {
  return std::make_unique<WidenedRows>(relation, std::move(rows), filter, context);
}

}  // namespace regiondb::query

#include "query/bind/bind_query.h"
#include "query/plan/planner.h"
#include "query/statements/statements.h"

namespace regiondb::query {
namespace {

class CappedRows : public RowSource {
 public:
  CappedRows(Rows input, std::uint64_t most) : input_(std::move(input)), most_(most) {}

  const Row* next() override {
    const Row* row = input_->next();
    if (row != nullptr && ++given_ > most_) {
      engine::fail(ErrorCode::limit_exceeded,
                   "the result has more rows than max_result_rows, {}; add a LIMIT", most_);
    }
    return row;
  }

 private:
  Rows input_;
  std::uint64_t most_;
  std::uint64_t given_ = 0;
};

class QueryPlan : public Plan {
 public:
  explicit QueryPlan(SelectPlan select) : select_(std::move(select)) {}

  Outcome run(Context& context) override {
    const std::uint64_t most = context.store().options().max_result_rows;
    if (most == 0) return {select_.query->columns, select_.root->open(context, {}).rows};
    if (const auto limit = count_of(select_.query->limit, context); limit > most) {
      engine::fail_at(select_.query->limit->place, ErrorCode::limit_exceeded,
                      "LIMIT {} is above max_result_rows, {}", *limit, most);
    }
    return {select_.query->columns,
            std::make_unique<CappedRows>(select_.root->open(context, {}).rows, most)};
  }

  void explain(Context& context, Lines& lines) override {
    select_.root->explain(context, {}, lines);
  }
  [[nodiscard]] bool needs_snapshot() const override { return true; }

 private:
  SelectPlan select_;
};

}  // namespace

SelectPlan plan_select(const Select& select, Planning& planning) {
  const BoundQueryPtr query = bind_query(select, planning);
  return {query, plan_rows(*query, demand_for_all(*query), planning)};
}

std::shared_ptr<Plan> plan_query(const Select& select, Planning& planning) {
  return std::make_shared<QueryPlan>(plan_select(select, planning));
}

Outcome listed_outcome(std::vector<Column> columns, std::vector<Key> rows) {
  const auto shared = std::make_shared<const std::vector<Column>>(std::move(columns));
  return {shared, listed_rows(shared, std::move(rows))};
}

}  // namespace regiondb::query

#include <utility>

#include "query/execute/group.h"
#include "query/execute/operators.h"
#include "query/execute/shown.h"

namespace regiondb::query {
namespace {

void explain_grouping(const Grouping& grouping, bool is_ordered, Lines& lines) {
  if (!grouping.keys.empty()) {
    lines.push_back(fmt::format("{} {}{}", grouping.is_distinct ? "DISTINCT" : "GROUP BY",
                                joined(grouping.keys, shown_key),
                                is_ordered ? " (streaming)" : ""));
  }
  if (!grouping.aggregates.empty()) {
    lines.push_back("AGGREGATE " + joined(grouping.aggregates, shown_expression));
  }
  if (grouping.having) lines.push_back("HAVING " + shown_expression(grouping.having));
}

class GroupBy : public Operator {
 public:
  GroupBy(OperatorPtr input, Grouping grouping)
      : input_(std::move(input)), grouping_(std::move(grouping)) {}

  Stream open(Context& context, Wanted /*wanted*/) const override {
    Stream input = input_->open(context, {});
    return {grouped_rows(std::move(input.rows), grouping_, input.is_ordered, context)};
  }
  bool explain(Context& context, Wanted /*wanted*/, Lines& lines) const override {
    explain_grouping(grouping_, input_->explain(context, {}, lines), lines);
    return false;
  }

 private:
  OperatorPtr input_;
  Grouping grouping_;
};

}  // namespace

OperatorPtr grouped(OperatorPtr input, Grouping grouping) {
  return std::make_shared<GroupBy>(std::move(input), std::move(grouping));
}

}  // namespace regiondb::query

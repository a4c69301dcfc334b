#include "query/schema/expressions.h"

#include "engine/expression/formula.h"
#include "query/syntax/statement.h"

namespace regiondb {

Expression query::detached(const NodePtr& node) {
  std::string bytes;
  engine::put_expression(bytes, Expression(node));
  std::string_view in = bytes;
  return engine::take_expression(in);
}

Result<Expression> parse_expression(std::string_view sql) {
  return engine::guarded([&] {
    const query::ParsedStatement parsed =
        query::parse(fmt::format("CREATE TABLE t (CHECK (\n{}\n))", sql));
    const auto& table = std::get<query::CreateTable>(std::get<query::Definition>(parsed.body));
    if (table.checks.size() > 1 || !table.columns.empty() || !table.key.empty() ||
        !table.options.empty() || !table.split_points.empty())
      engine::fail(ErrorCode::syntax, "the text is more than one expression");
    return query::detached(table.checks[0].condition);
  });
}

}  // namespace regiondb

// The input is a script. Any statement in it may be refused, but with an error that has a place.

#include <string>
#include <vector>

#include "engine/expression/formula.h"
#include "query/syntax/statement.h"
#include "regiondb/session.h"
#include "tests/fuzz/fuzzer.h"

namespace regiondb::fuzz {
namespace {

std::vector<std::string> statements_of(std::string_view text, std::size_t cut) {
  Script script;
  script.append(text.substr(0, cut));
  script.append(text.substr(cut));
  script.finish();
  std::vector<std::string> statements;
  while (const auto piece = script.next().value()) statements.push_back(piece->sql);
  return statements;
}

/// What could be an index's key is shown by SHOW CREATE TABLE, and must then mean the same.
void check_printing(const Expression& expression) {
  static const std::vector<Column> columns = {{"i", Type::integer()},     {"f", Type::float64()},
                                              {"n", Type::decimal(9, 2)}, {"s", Type::varchar()},
                                              {"y", Type::varbinary()},   {"b", Type::boolean()},
                                              {"d", Type::date()},        {"t", Type::timestamp()}};
  static const std::vector<Value> row = {-7,           0.5,  Decimal{150, 2}, "Größe",
                                         Bytes{"\1z"}, true, Date(),          nullptr};
  const auto evaluate = [](const Expression& what) {
    return engine::guarded([&] { return engine::Formula(what, columns).evaluate(row).to_sql(); });
  };
  const Result<std::string> value = evaluate(expression);
  if (!value.ok()) return;
  const auto printed =
      engine::guarded([&] { return query::parse("SELECT " + expression.to_sql()); });
  // Printing may add brackets, and so pass the limit on depth.
  if (!printed.ok() && printed.error().code == ErrorCode::limit_exceeded) return;
  const Expression again(std::get<query::Select>(printed.value().body).items.at(0).expression);
  require(evaluate(again).value() == value.value(), "a printed expression gives the same value");
}

void check_statement(std::string_view sql) {
  const auto parsed = engine::guarded([&] { return query::parse(sql); });
  if (!parsed.ok()) {
    require(parsed.error().line > 0 && parsed.error().column > 0, "an error has a place");
  } else if (const auto* const select = std::get_if<query::Select>(&parsed.value().body)) {
    for (const query::SelectItem& item : select->items) {
      if (item.expression) check_printing(Expression(item.expression));
    }
  }
}

}  // namespace

void run(std::string_view input) {
  const std::vector<std::string> statements = statements_of(input, 0);
  require(statements == statements_of(input, input.size() / 2), "a script may arrive in parts");
  if (statements.size() != 1 || statements.front() != input) check_statement(input);
  for (const std::string& sql : statements) check_statement(sql);
}

}  // namespace regiondb::fuzz

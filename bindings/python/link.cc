#include "bindings/python/link.h"

#include <algorithm>
#include <utility>

namespace regiondb::python {
namespace {

Page read_page(Reply& reply, std::uint64_t query) {
  constexpr int most_rows = 100;
  constexpr std::size_t most_bytes = std::size_t{1} << 20;
  Page page;
  std::size_t bytes = 0;
  for (int rows = 0; rows < most_rows && bytes < most_bytes; ++rows) {
    const Row* const row = reply.next().value();
    if (row == nullptr) return page;
    page.values.insert(page.values.end(), row->values().begin(), row->values().end());
    for (const Value& value : row->values()) bytes += bytes_of(value);
  }
  page.rest = query;
  return page;
}

bool is_described_alike(const Column& a, const Column& b) {
  return a.name == b.name && a.type == b.type;
}

}  // namespace

std::size_t bytes_of(const Value& value) {
  if (value.is<std::string>()) return sizeof(Value) + value.as<std::string>().size();
  return sizeof(Value) + (value.is<Bytes>() ? value.as<Bytes>().data.size() : 0);
}

Link::Prepared& Link::prepare(std::string_view sql) {
  constexpr std::size_t most_statements = 256;
  constexpr std::size_t most_bytes = std::size_t{1} << 20;
  if (const auto found = prepared_.find(sql); found != prepared_.end()) return found->second;
  if (prepared_.size() == most_statements || prepared_bytes_ > most_bytes) {
    prepared_.clear();
    prepared_bytes_ = 0;
  }
  Prepared prepared{session.prepare(sql).value()};
  prepared_bytes_ += sql.size();
  return prepared_.emplace(sql, std::move(prepared)).first->second;
}

Answer Link::execute(std::string_view sql, const std::vector<Value>& parameters) {
  auto& [statement, columns] = prepare(sql);
  const Statement::Kind kind = statement.kind();
  if (kind == Statement::Kind::definition) {
    commit();
  } else if (kind != Statement::Kind::control && !autocommit) {
    begin();
  }
  Reply reply = statement.execute(parameters).value();

  Answer answer;
  if (kind == Statement::Kind::write) answer.changed = static_cast<std::int64_t>(reply.changed());
  const std::span<const Column> present = reply.columns();
  if (present.empty()) return answer;
  if (!columns || !std::ranges::equal(*columns, present, is_described_alike)) {
    columns = std::make_shared<const std::vector<Column>>(present.begin(), present.end());
  }
  answer.columns = columns;
  answer.page = read_page(reply, ++last_query_);
  if (answer.page.rest != 0) queries_.emplace(answer.page.rest, std::move(reply));
  return answer;
}

std::uint64_t Link::execute_many(std::string_view sql, std::span<const std::vector<Value>> sets) {
  Statement& statement = prepare(sql).statement;
  if (!autocommit && statement.kind() == Statement::Kind::write) begin();
  return statement.execute_many(sets).value();
}

Page Link::read_on(std::uint64_t query) {
  // One that fails stays, so that reading on fails again and does not pass for the end.
  Page page = read_page(queries_.at(query), query);
  if (page.rest == 0) abandon(query);
  return page;
}

void Link::begin() {
  if (!session.in_transaction()) begin_.execute().value();
}

void Link::commit() {
  if (session.in_transaction()) commit_.execute().value();
}

void Link::rollback() {
  if (session.in_transaction()) rollback_.execute().value();
}

}  // namespace regiondb::python

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <vector>

#include "bindings/c/boundary.h"
#include "bindings/c/connection.h"
#include "bindings/decimal_text.h"
#include "regiondb/limits.h"

using namespace regiondb;
using namespace regiondb::c;

struct regiondb_statement {
  regiondb_connection& connection;
  Statement prepared;
  std::vector<Value> parameters = std::vector<Value>(prepared.parameter_count());
  std::vector<bool> is_bound = std::vector<bool>(prepared.parameter_count());
  /// Of the run under way, or else of the last.
  std::optional<Reply> reply{};
  /// Null unless a run is under way.
  const Row* row = nullptr;
  /// The row's values that have been read as text and are none, by column.
  std::map<int, std::string> spellings{};
};

namespace {

/// In the order of Value's alternatives, and of regiondb_type.
constexpr std::array type_names = {"NULL",   "a BOOLEAN",   "an integer", "a DOUBLE",   "a DECIMAL",
                                   "a DATE", "a TIMESTAMP", "a VARCHAR",  "a VARBINARY"};
static_assert(type_names.size() == std::variant_size_v<Value::Variant>);

template <typename Handle>
Handle& checked(Handle* statement) {
  return *required(statement, "the statement");
}

void check_position(const std::string& what, int position, int first, std::size_t count) {
  if (position >= first && std::cmp_less(position - first, count)) return;
  fail(ErrorCode::invalid_argument, "there is no " + what + " " + std::to_string(position) +
                                        ": the statement has " + std::to_string(count) +
                                        ", counted from " + std::to_string(first));
}

template <typename Make>
regiondb_status bind_made(regiondb_statement* handle, int position, const Make& make) {
  return guarded([&] {
    regiondb_statement& statement = checked(handle);
    check_position("parameter", position, 1, statement.parameters.size());
    if (statement.row != nullptr) {
      fail(ErrorCode::refused, "the statement's rows are being read; reset it before binding");
    }
    statement.parameters[position - 1] = make();
    statement.is_bound[position - 1] = true;
  });
}

std::string copy_of(const void* data, std::size_t size) {
  if (size > limits::row_bytes) {
    fail(ErrorCode::limit_exceeded, "a value of " + std::to_string(size) + " bytes is more than " +
                                        std::to_string(limits::row_bytes));
  }
  if (size == 0) return {};
  return {static_cast<const char*>(required(data, "the value")), size};
}

void start_run(regiondb_statement& statement) {
  statement.reply.reset();
  const auto& bound = statement.is_bound;
  if (const auto missing = std::find(bound.begin(), bound.end(), false); missing != bound.end()) {
    fail(ErrorCode::invalid_argument,
         "no value is bound to parameter " + std::to_string(missing - bound.begin() + 1));
  }
  statement.reply = statement.prepared.execute(statement.parameters).value();
}

const Reply& reply_of(const regiondb_statement* statement) {
  if (!checked(statement).reply) fail(ErrorCode::refused, "the statement has not run; step first");
  return *statement->reply;
}

const Value& value_at(const regiondb_statement* statement, int column) {
  const Row* const row = checked(statement).row;
  if (row == nullptr) fail(ErrorCode::refused, "the statement is at no row; step first");
  check_position("column", column, 0, row->values().size());
  return row->values()[column];
}

template <typename T>
const T& value_as(const regiondb_statement* statement, int column) {
  const Value& value = value_at(statement, column);
  if (value.is<T>()) return value.as<T>();
  fail(ErrorCode::type_mismatch, "column " + statement->row->columns()[column].name + " holds " +
                                     type_names[value.variant().index()] + ", not " +
                                     type_names[Value::Variant(T()).index()]);
}

}  // namespace

regiondb_status regiondb_prepare(regiondb_connection* connection, const char* sql,
                                 regiondb_statement** statement) {
  return guarded([&] {
    result(statement) = nullptr;
    Session& session = required(connection, "the connection")->session;
    Statement prepared = session.prepare(required(sql, "the SQL")).value();
    *statement = new regiondb_statement{*connection, std::move(prepared)};
    ++connection->statements;
  });
}

void regiondb_finalize(regiondb_statement* statement) {
  if (statement != nullptr) --statement->connection.statements;
  delete statement;
}

regiondb_status regiondb_parameter_count(const regiondb_statement* statement, int* count) {
  return guarded([&] { result(count) = static_cast<int>(checked(statement).parameters.size()); });
}

regiondb_status regiondb_bind_null(regiondb_statement* statement, int position) {
  return bind_made(statement, position, [] { return Value(); });
}

regiondb_status regiondb_bind_boolean(regiondb_statement* statement, int position, bool value) {
  return bind_made(statement, position, [&] { return value; });
}

regiondb_status regiondb_bind_int64(regiondb_statement* statement, int position, int64_t value) {
  return bind_made(statement, position, [&] { return value; });
}

regiondb_status regiondb_bind_double(regiondb_statement* statement, int position, double value) {
  return bind_made(statement, position, [&] { return value; });
}

regiondb_status regiondb_bind_decimal(regiondb_statement* statement, int position,
                                      const char* digits) {
  return bind_made(statement, position,
                   [&] { return bindings::parse_decimal(required(digits, "the value")); });
}

regiondb_status regiondb_bind_date(regiondb_statement* statement, int position, int32_t days) {
  return bind_made(statement, position, [&] { return Date(Date::duration(days)); });
}

regiondb_status regiondb_bind_timestamp(regiondb_statement* statement, int position,
                                        int64_t microseconds) {
  return bind_made(statement, position,
                   [&] { return Timestamp(Timestamp::duration(microseconds)); });
}

regiondb_status regiondb_bind_text(regiondb_statement* statement, int position, const char* text,
                                   size_t size) {
  return bind_made(statement, position, [&] { return copy_of(text, size); });
}

regiondb_status regiondb_bind_bytes(regiondb_statement* statement, int position, const void* bytes,
                                    size_t size) {
  return bind_made(statement, position, [&] { return Bytes{copy_of(bytes, size)}; });
}

regiondb_status regiondb_step(regiondb_statement* statement) {
  const regiondb_status status = guarded([&] {
    checked(statement).spellings.clear();
    if (std::exchange(statement->row, nullptr) == nullptr) start_run(*statement);
    statement->row = statement->reply->next().value();
  });
  return status == REGIONDB_OK && statement->row != nullptr ? REGIONDB_ROW : status;
}

regiondb_status regiondb_reset(regiondb_statement* statement) {
  return guarded([&] {
    checked(statement).row = nullptr;
    statement->reply.reset();
  });
}

regiondb_status regiondb_changed(const regiondb_statement* statement, uint64_t* rows) {
  return guarded([&] { result(rows) = reply_of(statement).changed(); });
}

regiondb_status regiondb_column_count(const regiondb_statement* statement, int* count) {
  return guarded([&] { result(count) = static_cast<int>(reply_of(statement).columns().size()); });
}

regiondb_status regiondb_column_name(const regiondb_statement* statement, int column,
                                     const char** name) {
  return guarded([&] {
    const std::span<const Column> columns = reply_of(statement).columns();
    check_position("column", column, 0, columns.size());
    result(name) = columns[column].name.c_str();
  });
}

regiondb_status regiondb_column_type(const regiondb_statement* statement, int column,
                                     regiondb_type* type) {
  return guarded([&] {
    result(type) = static_cast<regiondb_type>(value_at(statement, column).variant().index());
  });
}

regiondb_status regiondb_column_boolean(const regiondb_statement* statement, int column,
                                        bool* value) {
  return guarded([&] { result(value) = value_as<bool>(statement, column); });
}

regiondb_status regiondb_column_int64(const regiondb_statement* statement, int column,
                                      int64_t* value) {
  return guarded([&] { result(value) = value_as<std::int64_t>(statement, column); });
}

regiondb_status regiondb_column_double(const regiondb_statement* statement, int column,
                                       double* value) {
  return guarded([&] { result(value) = value_as<double>(statement, column); });
}

regiondb_status regiondb_column_date(const regiondb_statement* statement, int column,
                                     int32_t* days) {
  return guarded([&] {
    result(days) =
        static_cast<int32_t>(value_as<Date>(statement, column).time_since_epoch().count());
  });
}

regiondb_status regiondb_column_timestamp(const regiondb_statement* statement, int column,
                                          int64_t* microseconds) {
  return guarded([&] {
    result(microseconds) = value_as<Timestamp>(statement, column).time_since_epoch().count();
  });
}

regiondb_status regiondb_column_bytes(const regiondb_statement* statement, int column,
                                      const void** bytes, size_t* size) {
  return guarded([&] {
    const std::string& data = value_as<Bytes>(statement, column).data;
    result(size) = data.size();
    result(bytes) = data.data();
  });
}

regiondb_status regiondb_column_text(regiondb_statement* statement, int column, const char** text,
                                     size_t* size) {
  return guarded([&] {
    const Value& value = value_at(statement, column);
    const std::string* spelled = std::get_if<std::string>(&value.variant());
    if (spelled == nullptr && !value.is_null()) {
      spelled = &statement->spellings.try_emplace(column, value.to_string()).first->second;
    }
    result(text) = spelled != nullptr ? spelled->c_str() : nullptr;
    if (size != nullptr) *size = spelled != nullptr ? spelled->size() : 0;
  });
}

// A line is a whole batch, so that neither a reader's saved position nor a cut in the stream can
// fall inside one.

#include <fmt/format.h>

#include <utility>

#include "region/feed/text/parts.h"
#include "regiondb/feed_text.h"

namespace regiondb::feed_text {
namespace {

/// A member to follow others, or nothing if the row has no dynamic columns.
std::string dynamic_member(std::string_view name, const std::optional<Row>& row) {
  if (!row || row->dynamic_columns().empty()) return "";
  const auto column_json = [](const DynamicColumn& column) {
    return fmt::format(R"({{"name":{},"type":"{}","value":{}}})", string_json(column.name),
                       column.type.to_sql(), value_json(column.value));
  };
  return fmt::format(R"(,"{}":[{}])", name, joined_json(row->dynamic_columns(), column_json));
}

std::string row_change_json(const RowChange& change) {
  const std::string_view operation = !change.before ? "insert" : change.after ? "update" : "delete";
  return fmt::format(R"({{"op":"{}","table":{},"key":{},"old":{},"new":{}{}{}}})", operation,
                     string_json(change.table), key_json(change.key),
                     change.before ? row_json(*change.before) : "null",
                     change.after ? row_json(*change.after) : "null",
                     dynamic_member("old_dynamic", change.before),
                     dynamic_member("new_dynamic", change.after));
}

std::string column_json(const Column& column) {
  return fmt::format(R"({{"name":{},"type":"{}","nullable":{},"default":{},"family":{}}})",
                     string_json(column.name), column.type.to_sql(), column.nullable,
                     value_json(column.default_value), string_json(column.family));
}

std::string key_column_json(const KeyColumn& part) {
  return fmt::format(R"({{"name":{},"descending":{}}})", string_json(part.name),
                     part.direction == Direction::descending);
}

/// A member to follow others, or nothing for the default.
std::string retention_member(const Retention& retention) {
  if (retention == Retention()) return "";
  return fmt::format(R"(,"retention":{{"ttl":{},"ttl_column":{},"versions":{},"keep_deleted":{}}})",
                     retention.ttl ? std::to_string(retention.ttl->count()) : "null",
                     retention.ttl_column.empty() ? "null" : string_json(retention.ttl_column),
                     retention.versions, retention.keep_deleted);
}

/// Members to follow others, for what differs from the defaults.
std::string rule_members(const TableSpec& table) {
  const auto check_json = [](const Check& check) {
    return fmt::format(R"({{"name":{},"condition":{}}})", string_json(check.name),
                       string_json(check.condition.to_sql()));
  };
  std::string json;
  if (!table.checks.empty()) json += R"(,"checks":[)" + joined_json(table.checks, check_json) + ']';
  if (!table.identity_column.empty())
    json += R"(,"identity_column":)" + string_json(table.identity_column);
  if (table.hides_key) json += R"(,"hides_key":true)";
  if (table.is_internal) json += R"(,"internal":true)";
  return json;
}

std::string table_change_json(const TableChange& change) {
  const TableSpec& table = change.table;
  std::string details;
  if (!change.column.empty()) details = R"(,"column":)" + string_json(change.column);
  if (!change.old_name.empty()) details += R"(,"old_name":)" + string_json(change.old_name);
  if (change.kind == TableChange::Kind::start_feed) {
    details = fmt::format(R"(,"had_rows":{})", change.had_rows);
  }
  if (change.kind == TableChange::Kind::truncate) {
    details = fmt::format(R"(,"start":{},"end":{})", key_json(change.start), key_json(change.end));
  }
  return fmt::format(R"({{"op":"{}","table":{}{},"definition":{{"columns":[{}],"key":[{}],)"
                     R"("salt_buckets":{},"multi_tenant":{},"max_region_bytes":{}{}}}}})",
                     table_operations.at(static_cast<std::size_t>(change.kind)),
                     string_json(table.name), details, joined_json(table.columns, column_json),
                     joined_json(table.key, key_column_json), table.salt_buckets,
                     table.multi_tenant, table.max_region_bytes,
                     retention_member(table.retention) + rule_members(table));
}

}  // namespace
}  // namespace regiondb::feed_text

std::string regiondb::to_json_line(const ChangeBatch& batch) {
  using namespace feed_text;
  std::string line = fmt::format(R"({{"position":"{}",{}"changes":[)", batch.position.to_string(),
                                 batch.time ? R"("time":)" + value_json(*batch.time) + ',' : "");
  if (batch.table) line += table_change_json(*batch.table);
  std::string_view separator;
  for (const RowChange& change : batch.rows) {
    line += std::exchange(separator, ",");
    line += row_change_json(change);
  }
  line += "]}\n";
  return line;
}

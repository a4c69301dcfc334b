#include <boost/json/value.hpp>

#include <algorithm>
#include <charconv>

#include "cli/failure.h"
#include "cli/feed/change_lines.h"
#include "cli/output/text.h"
#include "region/feed/text/parts.h"

namespace regiondb::cli {
namespace {

using feed_text::table_operations;
using Json = boost::json::value;

const Json& member_of(const Json& object, std::string_view name) {
  const Json* const member = object.is_object() ? object.get_object().if_contains(name) : nullptr;
  if (member == nullptr) fail(ErrorCode::invalid_argument, "{} is missing", excerpt(name));
  return *member;
}

/// `member` is what one of Json's `if_` functions gave.
template <typename T>
const T& required_as(const T* member, std::string_view name, std::string_view kind) {
  if (member == nullptr) fail(ErrorCode::invalid_argument, "{} is not {}", excerpt(name), kind);
  return *member;
}

std::string text_member(const Json& object, std::string_view name) {
  return std::string(required_as(member_of(object, name).if_string(), name, "a string"));
}

bool flag_member(const Json& object, std::string_view name) {
  return required_as(member_of(object, name).if_bool(), name, "true or false");
}

const boost::json::array& list_member(const Json& object, std::string_view name) {
  return required_as(member_of(object, name).if_array(), name, "an array");
}

template <typename Number>
Number number_member(const Json& object, std::string_view name) {
  const std::string digits = text_member(object, name);
  Number number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return required_as(std::to_string(number) == digits ? &number : nullptr, name, "a count");
}

bool has_member(const Json& object, std::string_view name) {
  return object.is_object() && object.get_object().contains(name) &&
         !member_of(object, name).is_null();
}

Value value_of(const Json& member, std::string_view name, Type type) {
  if (member.is_null()) return {};
  if (type.kind == Type::Kind::boolean) return required_as(member.if_bool(), name, "true or false");
  Result<Value> value = Value::parse(required_as(member.if_string(), name, type.to_sql()), type);
  if (!value.ok()) fail(value.error().code, "{}: {}", excerpt(name), value.error().message);
  return std::move(value).value();
}

Value value_member(const Json& object, std::string_view name, Type type) {
  return value_of(member_of(object, name), name, type);
}

/// The reverse of `Type::to_sql`.
Type type_named(std::string_view sql) {
  const auto number_after = [&]<typename Number>(char sign, Number number) {
    const std::size_t at = sql.find(sign);
    if (at != std::string_view::npos) std::from_chars(sql.begin() + at + 1, sql.end(), number);
    return number;
  };
  const std::uint32_t length = number_after('(', std::uint32_t{0});
  for (const Type type :
       {Type::boolean(), Type::integer(), Type::bigint(), Type::float64(), Type::date(),
        Type::timestamp(), Type::varchar(length), Type::varbinary(length),
        Type::decimal(number_after('(', std::uint8_t{0}), number_after(',', std::uint8_t{0}))}) {
    if (type.to_sql() == sql) return type;
  }
  fail(ErrorCode::invalid_argument, "{} is not a type", excerpt(sql));
}

Retention retention_of(const Json& json) {
  Retention retention{.versions = number_member<std::uint32_t>(json, "versions"),
                      .keep_deleted = flag_member(json, "keep_deleted")};
  if (has_member(json, "ttl"))
    retention.ttl = std::chrono::seconds(number_member<std::int64_t>(json, "ttl"));
  if (has_member(json, "ttl_column")) retention.ttl_column = text_member(json, "ttl_column");
  return retention;
}

TableSpec table_spec_of(const Json& change) {
  const Json& definition = member_of(change, "definition");
  TableSpec spec{.name = text_member(change, "table"),
                 .salt_buckets = number_member<std::uint32_t>(definition, "salt_buckets"),
                 .multi_tenant = flag_member(definition, "multi_tenant"),
                 .max_region_bytes = number_member<std::uint64_t>(definition, "max_region_bytes")};
  for (const Json& column : list_member(definition, "columns")) {
    const Type type = type_named(text_member(column, "type"));
    spec.columns.push_back({text_member(column, "name"), type, flag_member(column, "nullable"),
                            value_member(column, "default", type), text_member(column, "family")});
  }
  for (const Json& part : list_member(definition, "key")) {
    spec.key.emplace_back(text_member(part, "name"), flag_member(part, "descending")
                                                         ? Direction::descending
                                                         : Direction::ascending);
  }
  if (has_member(definition, "retention"))
    spec.retention = retention_of(member_of(definition, "retention"));
  if (has_member(definition, "checks")) {
    for (const Json& check : list_member(definition, "checks"))
      spec.checks.push_back(
          {parse_expression(text_member(check, "condition")).value(), text_member(check, "name")});
  }
  if (has_member(definition, "identity_column"))
    spec.identity_column = text_member(definition, "identity_column");
  spec.hides_key = has_member(definition, "hides_key") && flag_member(definition, "hides_key");
  spec.is_internal = has_member(definition, "internal") && flag_member(definition, "internal");
  return spec;
}

Key point_member(const Json& change, std::string_view name, const TableSpec& table) {
  std::vector<Type> types;
  if (table.salt_buckets > 0) types.push_back(Type::integer());
  for (const KeyColumn& part : table.key) {
    if (const auto position = table.find_column(part.name))
      types.push_back(table.columns[*position].type);
  }
  Key point;
  for (const Json& part : list_member(change, name)) {
    if (point.size() == types.size())
      fail(ErrorCode::invalid_argument, "{} has too many parts", excerpt(name));
    point.push_back(value_of(part, name, types[point.size()]));
  }
  return point;
}

TableChange table_change_of(const Json& change, std::string_view operation) {
  using Kind = TableChange::Kind;
  const auto* const known = std::ranges::find(table_operations, operation);
  if (known == table_operations.end()) {
    fail(ErrorCode::unsupported, "{} is not a kind of change", excerpt(operation));
  }
  const auto kind = static_cast<Kind>(known - table_operations.begin());
  const bool of_column =
      kind == Kind::add_column || kind == Kind::drop_column || kind == Kind::rename_column;
  TableChange parsed{kind, table_spec_of(change), of_column ? text_member(change, "column") : "",
                     kind == Kind::start_feed && flag_member(change, "had_rows")};
  if (kind >= Kind::rename_table) parsed.old_name = text_member(change, "old_name");
  if (kind != Kind::truncate) return parsed;
  parsed.start = point_member(change, "start", parsed.table);
  parsed.end = point_member(change, "end", parsed.table);
  return parsed;
}

Row row_member(const Json& change, std::string_view name,
               const std::shared_ptr<const Schema>& schema) {
  const Json& fields = member_of(change, name);
  Row row({schema, &schema->table.columns});
  if (required_as(fields.if_object(), name, "an object").size() != row.columns().size()) {
    fail(ErrorCode::precondition_failed, "table {} has other columns in this store",
         schema->table.name);
  }
  std::ranges::transform(row.columns(), row.values().begin(), [&](const Column& column) {
    return value_member(fields, column.name, column.type);
  });
  const std::string dynamic = std::string(name) + "_dynamic";
  if (!has_member(change, dynamic)) return row;
  for (const Json& column : list_member(change, dynamic)) {
    const Type type = type_named(text_member(column, "type"));
    row.dynamic_columns().push_back(
        {text_member(column, "name"), type, value_member(column, "value", type)});
  }
  return row;
}

RowChange row_change_of(const Json& json, std::string_view operation,
                        const std::shared_ptr<const Schema>& schema) {
  RowChange change{schema->table.name};
  if (operation != "insert") change.before = row_member(json, "old", schema);
  if (operation != "delete") change.after = row_member(json, "new", schema);
  const Row& row = change.after ? *change.after : *change.before;
  for (const KeyColumn& part : schema->table.key) change.key.push_back(row[part.name]);
  return change;
}

}  // namespace

FeedPosition position_of_line(const Json& line) {
  return FeedPosition::parse(text_member(line, "position")).value();
}

ChangeBatch batch_of_line(const Json& line, const Store& store) {
  ChangeBatch batch{position_of_line(line)};
  if (has_member(line, "time"))
    batch.time = value_member(line, "time", Type::timestamp()).as<Timestamp>();
  const boost::json::array& changes = list_member(line, "changes");
  std::shared_ptr<const Schema> schema;
  for (const Json& change : changes) {
    const std::string operation = text_member(change, "op");
    if (operation != "insert" && operation != "update" && operation != "delete") {
      batch.table = table_change_of(change, operation);
      if (changes.size() > 1) fail(ErrorCode::invalid_argument, "{} must stand alone", operation);
      continue;
    }
    const std::string table = text_member(change, "table");
    if (!schema || schema->table.name != table) {
      schema = store.table(table).value().schema().value();
    }
    batch.rows.push_back(row_change_of(change, operation, schema));
  }
  return batch;
}

}  // namespace regiondb::cli

#include "query/syntax/definition_builder.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/expression/bind.h"
#include "engine/names.h"
#include "engine/value/convert.h"
#include "engine/value/decimal.h"

namespace regiondb::query {
namespace {

constexpr Type plain_decimal = Type::decimal(engine::max_decimal_digits, 10);

constexpr auto named_types = std::to_array<std::pair<std::string_view, Type>>({
    {"VARCHAR", Type::varchar()},
    {"CHAR", Type::varchar()},
    {"TEXT", Type::varchar()},
    {"VARBINARY", Type::varbinary()},
    {"BINARY", Type::varbinary()},
    {"BOOLEAN", Type::boolean()},
    {"INTEGER", Type::integer()},
    {"INT", Type::integer()},
    {"TINYINT", Type::integer()},
    {"SMALLINT", Type::integer()},
    {"BIGINT", Type::bigint()},
    {"DOUBLE", Type::float64()},
    {"FLOAT", Type::float64()},
    {"REAL", Type::float64()},
    {"DECIMAL", plain_decimal},
    {"NUMERIC", plain_decimal},
    {"DATE", Type::date()},
    {"TIMESTAMP", Type::timestamp()},
    {"TIME", Type::timestamp()},
    {"UNSIGNED_TINYINT", Type::integer()},
    {"UNSIGNED_SMALLINT", Type::integer()},
    {"UNSIGNED_INT", Type::integer()},
    {"UNSIGNED_LONG", Type::bigint()},
    {"UNSIGNED_FLOAT", Type::float64()},
    {"UNSIGNED_DOUBLE", Type::float64()},
    {"UNSIGNED_DATE", Type::date()},
    {"UNSIGNED_TIME", Type::timestamp()},
    {"UNSIGNED_TIMESTAMP", Type::timestamp()},
});

/// Times count from 1970.
Value zero_of(Type type) {
  if (!engine::is_time(type)) return 0;
  return type == Type::date() ? Value(Date()) : Value(Timestamp());
}

template <typename Size>
Size size_in(const Span& span, Size least) {
  Size size = 0;
  const char* const end = span.text.data() + span.text.size();
  const auto [stop, error] = std::from_chars(span.text.data(), end, size);
  if (error != std::errc() || stop != end || size < least) {
    engine::fail_at(span.place, ErrorCode::invalid_argument, "a type cannot have the size {}",
                    span.text);
  }
  return size;
}

}  // namespace

void DefinitionBuilder::set_key(std::vector<SortKey> key, const Span& span) {
  if (!table.key.empty()) {
    engine::fail_at(span.place, ErrorCode::invalid_argument,
                    "a table has one PRIMARY KEY; write one of several columns as "
                    "PRIMARY KEY (a, b)");
  }
  table.key = std::move(key);
}

void DefinitionBuilder::add_column(Column column, Place place, const Span& type) {
  constexpr std::string_view prefix = "UNSIGNED_";
  if (engine::same_name(type.text.substr(0, prefix.size()), prefix)) {
    const NodePtr value =
        engine::make_node({.operation = Operation::column, .place = place, .name = column.name});
    table.checks.push_back(
        {engine::make_node({.operation = Operation::greater_or_equal,
                            .operands = {value, engine::bound_constant(zero_of(column.type))},
                            .place = type.place})});
  }
  table.columns.push_back({std::move(column), place});
}

void DefinitionBuilder::set_once(NodePtr& clause, NodePtr value, const Span& span) {
  if (clause) engine::fail_at(span.place, ErrorCode::syntax, "{} is given twice", span.text);
  clause = std::move(value);
}

NodePtr DefinitionBuilder::sequence_value(const Name& name, bool is_next, const Span& span,
                                          std::uint32_t count) {
  uses_sequences = true;
  return engine::make_node({.operation = Operation::sequence_value,
                            .place = span.place,
                            .value = is_next,
                            .name = name.text,
                            .slot = count});
}

AddColumns DefinitionBuilder::added_columns(Name name, bool if_not_exists,
                                            std::vector<Option> options, const Span& span) {
  if (!table.key.empty())
    engine::fail_at(span.place, ErrorCode::unsupported, "a key column cannot be added");
  for (const ColumnDefinition& column : table.columns) {
    if (column.is_identity)
      engine::fail_at(column.place, ErrorCode::unsupported, "an identity column cannot be added");
  }
  return {std::move(name), std::move(table.columns), std::move(table.checks), if_not_exists,
          std::move(options)};
}

Type type_named(const Span& name, const std::vector<Span>& sizes) {
  const auto* const found = std::ranges::find_if(
      named_types, [&](const auto& named) { return engine::same_name(named.first, name.text); });
  if (found == named_types.end()) {
    const auto names = type_names();
    engine::fail_at(
        name.place, ErrorCode::unsupported, "the type {} is not supported{}", name.text,
        engine::suggestion(name.text, std::vector<std::string>(names.begin(), names.end())));
  }
  Type type = found->second;
  if (sizes.empty()) return type;
  if (type.kind == Type::Kind::decimal) {
    type.precision = size_in<std::uint8_t>(sizes[0], 1);
    type.scale = sizes.size() > 1 ? size_in<std::uint8_t>(sizes[1], 0) : 0;
  } else if (sizes.size() == 1 && (type == Type::varchar() || type == Type::varbinary())) {
    type.length = size_in<std::uint32_t>(sizes[0], 1);
  } else {
    engine::fail_at(sizes.back().place, ErrorCode::invalid_argument, "{} takes no such size",
                    found->first);
  }
  engine::at(name.place, [&] { engine::check_type(type); });
  return type;
}

std::vector<std::string_view> type_names() {
  std::vector<std::string_view> names;
  names.reserve(named_types.size());
  for (const auto& [name, type] : named_types) names.push_back(name);
  return names;
}

std::uint32_t value_count(const Span& number) {
  const auto count = engine::guarded([&] { return size_in<std::uint32_t>(number, 1); });
  if (count.ok()) return count.value();
  engine::fail_at(number.place, ErrorCode::out_of_range, "NEXT takes from 1 to {} values, not {}",
                  UINT32_MAX, number.text);
}

UpdateStatistics statistics_of(const Name& word, Name table) {
  if (engine::same_name(word.text, "STATISTICS")) return {std::move(table)};
  engine::fail_at(table.place, ErrorCode::syntax, "unexpected {}; expected SET", table.text);
}

void refuse_feature(const Span& span, std::string_view features) {
  engine::fail_at(span.place, ErrorCode::unsupported, "{} are not supported", features);
}

}  // namespace regiondb::query

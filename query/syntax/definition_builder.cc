#include "query/syntax/definition_builder.h"

#include <algorithm>
#include <array>
#include <charconv>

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
});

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

}  // namespace regiondb::query

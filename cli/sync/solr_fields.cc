#include "cli/sync/solr_fields.h"

#include <fmt/format.h>

#include "region/feed/text/parts.h"

namespace regiondb::cli::solr {
namespace {

bool is_rounded(const Value& value, const Type& type) {
  constexpr int digits_of_a_double = 15;
  if (value.is<Decimal>()) return type.precision > digits_of_a_double;
  return value.is<Timestamp>() && value.as<Timestamp>().time_since_epoch().count() % 1000 != 0;
}

}  // namespace

FieldType type_for(const Type& type) {
  switch (type.kind) {
    case Type::Kind::boolean:
      return {"boolean", R"("class":"solr.BoolField","docValues":true)"};
    case Type::Kind::integer:
      return {"int", R"("class":"solr.IntPointField","docValues":true)"};
    case Type::Kind::bigint:
      return {"long", R"("class":"solr.LongPointField","docValues":true)"};
    case Type::Kind::float64:
    case Type::Kind::decimal:
      return {"double", R"("class":"solr.DoublePointField","docValues":true)"};
    case Type::Kind::date:
    case Type::Kind::timestamp:
      return {"date", R"("class":"solr.DatePointField","docValues":true)"};
    case Type::Kind::varbinary:
      // A StrField would refuse a value that is too long for a term.
      return {"hex", R"("class":"solr.TextField","analyzer":{"tokenizer":{"name":"keyword"},)"
                     R"("filters":[{"name":"length","min":"0","max":"32766"}]})"};
    default:
      return {"text",
              R"("class":"solr.SortableTextField","analyzer":{"tokenizer":{"name":"standard"},)"
              R"("filters":[{"name":"lowercase"}]})"};
  }
}

std::string field_for(std::string_view column, std::string_view unique_key) {
  std::string field;
  for (std::size_t i = 0; i < column.size(); ++i) {
    const char byte = column[i];
    // Solr keeps names such as `_version_` for itself.
    const bool plain =
        (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
        (byte >= '0' && byte <= '9' && i > 0) ||
        (byte == '_' && !column.substr(i).starts_with("_0x") && (i > 0 || !column.ends_with('_')));
    field += plain ? std::string(1, byte) : fmt::format("_0x{:02x}", std::uint8_t(byte));
  }
  const bool is_like_key = field.starts_with(unique_key) &&
                           field.find_first_not_of('_', unique_key.size()) == std::string::npos;
  return is_like_key ? field + '_' : field;
}

std::string id_for(const Key& key) {
  constexpr std::size_t longest = 512;
  if (key.size() > 1) return feed_text::document_id_for(key);
  const std::string text = key.front().to_string();
  const bool fits = !text.empty() && text.size() <= longest && !text.starts_with("%%");
  return fits ? text : "%%" + feed_text::uuid_of(text);
}

std::string members_for(const Row& row, std::string_view unique_key) {
  std::string json;
  const Column* next = row.columns().data();
  for (const Value& value : row.values()) {
    const Column& column = *next++;
    if (value.is_null()) continue;
    const std::string field = field_for(column.name, unique_key);
    // Solr reads every type from a string, and JSON has no number for NaN.
    const std::string text =
        feed_text::string_json(value.to_string() + (value.is<Date>() ? "T00:00:00Z" : ""));
    json += fmt::format(R"(,"{}":{})", field, text);
    if (is_rounded(value, column.type))
      json += fmt::format(R"(,"{}{}":{})", field, exact_suffix, text);
  }
  return json;
}

}  // namespace regiondb::cli::solr

#include <fmt/format.h>

#include <cmath>

#include "region/feed/text/parts.h"

namespace regiondb::feed_text {

// Boost.JSON would be one more library for each program that embeds the store.
std::string string_json(std::string_view text) {
  constexpr std::string_view named = "\"\\\b\f\n\r\t";
  std::string json = "\"";
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) >= 0x20 && byte != '"' && byte != '\\') {
      json += byte;
    } else if (const std::size_t place = named.find(byte); place < named.size()) {
      json += {'\\', R"("\bfnrt)"[place]};
    } else {
      json += fmt::format("\\u{:04x}", static_cast<int>(byte));
    }
  }
  json += '"';
  return json;
}

std::string value_json(const Value& value) {
  if (value.is_null()) return "null";
  const bool is_native = value.is<bool>() || value.is<std::int64_t>() ||
                         (value.is<double>() && std::isfinite(value.as<double>()));
  return is_native ? value.to_string() : string_json(value.to_string());
}

std::string key_json(const Key& key) { return '[' + joined_json(key, value_json) + ']'; }

std::string row_json(const Row& row) {
  const Value* value = row.values().data();
  const auto field = [&](const Column& column) {
    return string_json(column.name) + ':' + value_json(*value++);
  };
  return '{' + joined_json(row.columns(), field) + '}';
}

}  // namespace regiondb::feed_text

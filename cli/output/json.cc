#include "cli/output/json.h"

#include <boost/json/serialize.hpp>

#include <cmath>

#include "cli/output/text.h"

namespace regiondb::cli {

std::string json_string(std::string_view text) {
  if (!is_utf8(text)) return json_string(repaired_utf8(text));
  return boost::json::serialize(boost::json::string_view(text));
}

void append_json(std::string& json, const Value& value) {
  if (value.is_null()) {
    json += "null";
  } else if (value.is<bool>() || value.is<std::int64_t>() ||
             (value.is<double>() && std::isfinite(value.as<double>()))) {
    json += value.to_string();
  } else {
    json += json_string(value.to_string());
  }
}

void JsonLineWriter::add_member(std::string_view name, std::size_t position) {
  members_.emplace_back((members_.empty() ? "" : ",") + json_string(name) + ':', position);
}

std::string JsonLineWriter::line(std::span<const Value> row) const {
  std::string json = "{";
  for (const auto& [label, position] : members_) append_json(json += label, row[position]);
  json += "}\n";
  return json;
}

}  // namespace regiondb::cli

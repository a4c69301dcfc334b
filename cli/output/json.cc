#include "cli/output/json.h"

#include "cli/output/text.h"
#include "region/feed/text/parts.h"

namespace regiondb::cli {

std::string json_string(std::string_view text) {
  return feed_text::string_json(is_utf8(text) ? text : repaired_utf8(text));
}

void append_json(std::string& json, const Value& value) { json += feed_text::value_json(value); }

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

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "regiondb/value.h"

namespace regiondb::cli {

/// In quotes and escaped. It is valid JSON even if `text` is not UTF-8.
std::string json_string(std::string_view text);

/// NULL, booleans, integers and finite doubles are JSON's own. All else is a string.
void append_json(std::string& json, const Value& value);

/// Writes rows as JSON Lines.
class JsonLineWriter {
 public:
  /// Each object is to have the row's value at `position` under this name.
  void add_member(std::string_view name, std::size_t position);
  /// With its line end.
  [[nodiscard]] std::string line(std::span<const Value> row) const;

 private:
  /// What stands before each value, and its position.
  std::vector<std::pair<std::string, std::size_t>> members_;
};

}  // namespace regiondb::cli

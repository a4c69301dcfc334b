#pragma once

#include <string>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::cli {

/// In quotes and escaped. It is valid JSON even if `text` is not UTF-8.
std::string json_string(std::string_view text);

/// NULL, booleans, integers and finite doubles are JSON's own. All else is a string.
void append_json(std::string& json, const Value& value);

}  // namespace regiondb::cli

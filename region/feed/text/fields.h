#pragma once

#include <span>
#include <string>
#include <vector>

#include "regiondb/schema.h"

namespace regiondb::feed_text {

/// OpenSearch's field for each column. A column that is added at the end renames no other.
std::vector<std::string> field_names(std::span<const Column> columns);

}  // namespace regiondb::feed_text

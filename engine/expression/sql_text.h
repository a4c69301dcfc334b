#pragma once

#include <string>
#include <string_view>

#include "engine/expression/node.h"

namespace regiondb::engine {

/// SQL that reads back as the same tree, bound or not, with no needless brackets.
std::string to_sql(const Node& node);

/// The name, in double quotes if SQL needs them.
std::string sql_name(std::string_view name);

}  // namespace regiondb::engine

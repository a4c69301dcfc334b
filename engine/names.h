#pragma once

#include <span>
#include <string>
#include <string_view>

namespace regiondb::engine {

/// Equal but for letter case, in any script. Quick when both are ASCII.
bool same_name(std::string_view a, std::string_view b);
/// The spelling shared by all names that are `same_name`, as a key for maps.
std::string folded_name(std::string_view name);
/// Fails on a name that is empty, too long or not UTF-8. `what` is "table", "column" or "index".
void check_name(std::string_view what, std::string_view name);
/// "; did you mean NAME?" if one of `known` is a slip away from `name`, and otherwise "".
std::string suggestion(std::string_view name, std::span<const std::string> known);

}  // namespace regiondb::engine

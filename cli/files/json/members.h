#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/files/values/form.h"
#include "regiondb/result.h"

namespace regiondb::cli {

struct Member {
  std::string name{};
  Form form = Form::null;
  /// A string's contents, or else compact JSON, with numbers just as they were written.
  std::string text{};
};

/// All that a JSON object has, also under a repeated name; or why the line is no object.
Result<std::vector<Member>> members_of(std::string_view line);

}  // namespace regiondb::cli

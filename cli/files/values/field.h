#pragma once

#include <functional>
#include <string_view>

#include "cli/files/values/evidence.h"
#include "cli/files/values/form.h"
#include "regiondb/value.h"

namespace regiondb::cli {

/// The value that a field's text has in a column of `type`. An error if it has none, or
/// could have two. `evidence` is called only for an ambiguous text, so it may be slow at first.
Result<Value> read_field(std::string_view text, Form form, Type type,
                         const Conventions& conventions, const std::function<Evidence()>& evidence);

/// Adds what the text shows, in a column of `type`, to `evidence`.
void observe_field(std::string_view text, Type type, Evidence& evidence);

}  // namespace regiondb::cli

#pragma once

#include <chrono>

#include "query/statements/statements.h"

namespace regiondb::query {

/// These append the steps in the order in which rows pass through them.
void explain_path(const Access& access, const Path& path, Lines& lines);
void explain_select(SelectPlan& plan, Context& context, Lines& lines);

/// EXPLAIN of a statement that `planning` has just planned. With `analyze` it is also run.
Outcome run_explain(Plan& plan, const Planning& planning, bool analyze,
                    std::chrono::steady_clock::time_point started);

}  // namespace regiondb::query

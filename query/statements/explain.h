#pragma once

#include <chrono>

#include "query/statements/statements.h"

namespace regiondb::query {

/// EXPLAIN of a statement that `planning` has just planned. With `analyze` it is also run.
Outcome run_explain(Plan& plan, const Planning& planning, bool analyze,
                    std::chrono::steady_clock::time_point started);

inline std::vector<Column> explain_columns() { return {{"plan", Type::varchar()}}; }

}  // namespace regiondb::query

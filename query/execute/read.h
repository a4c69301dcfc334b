#pragma once

#include "query/execute/row_source.h"
#include "query/plan/access.h"

namespace regiondb::query {

/// The table's rows that `path`, which came from `access`, leads to and lets through.
Rows read_rows(Access& access, Path path, Context& context);

}  // namespace regiondb::query

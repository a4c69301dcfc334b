#pragma once

#include "query/bind/grouping.h"
#include "query/execute/row_source.h"

namespace regiondb::query {

/// With `is_ordered`, the input comes in the order of the keys, and each group goes out as it ends.
Rows grouped_rows(Rows input, const Grouping& grouping, bool is_ordered, Context& context);

}  // namespace regiondb::query

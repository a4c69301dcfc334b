#pragma once

// Reads back what `to_json_line` writes.

#include "regiondb/store.h"

namespace boost::json {
class value;
}

namespace regiondb::cli {

/// These take what JsonLines has read. Values get the types that their columns have in `store`.
FeedPosition position_of_line(const boost::json::value& line);
ChangeBatch batch_of_line(const boost::json::value& line, const Store& store);

}  // namespace regiondb::cli

#pragma once

// PostgreSQL's `numeric`. Each value keeps the scale that it was written with.

#include <string>
#include <string_view>

#include "regiondb/value.h"
#include "server/wire.h"

namespace regiondb::server {

Result<Value> parse_numeric(std::string_view text);

// The binary form has digits in base 10,000, aligned at the point.
std::string encode_numeric(Decimal number);
Value read_numeric(WireReader& reader);

}  // namespace regiondb::server

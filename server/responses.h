#pragma once

// The server's longer messages.

#include <span>
#include <string_view>

#include "regiondb/schema.h"
#include "server/requests.h"
#include "server/wire.h"

namespace regiondb::server {

/// The fault's place, if it has one, is in `sql`.
Response error_response(const Fault& fault, std::string_view sql = {});
Response notice_response(std::string_view notice);
/// NoData if there are no columns.
Response row_description(std::span<const Column> columns, const Formats& formats);
Response data_row(std::span<const Value> values, std::span<const Column> columns,
                  const Formats& formats);

}  // namespace regiondb::server

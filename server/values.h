#pragma once

// Our types and values as PostgreSQL's.

#include <cstdint>
#include <string>
#include <string_view>

#include "regiondb/value.h"
#include "server/requests.h"

namespace regiondb::server {

struct WireType {
  std::uint32_t oid;
  /// These two are -1 for none.
  std::int16_t bytes;
  std::int64_t modifier = -1;
};

WireType wire_type(Type type);
/// `Kind::null` if the client has left it open. Fails on a type that we lack.
Type type_of_oid(std::uint32_t oid);

/// Of a value that is not NULL, in a column of that type.
std::string encode_value(const Value& value, Type type, Format format);
Value decode_value(std::string_view bytes, std::uint32_t oid, Format format);

}  // namespace regiondb::server

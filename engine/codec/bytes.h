#pragma once

// The building blocks of stored records. A `take_` function consumes the front of `in`, and fails
// with `corruption` on bytes that its `put_` twin could not have written.

#include <cstdint>
#include <string>
#include <string_view>

#include "regiondb/value.h"

namespace regiondb::engine {

/// One byte below 240, at most nine. Byte order is number order, and none is a prefix of another.
void put_number(std::string& out, std::uint64_t number);
std::uint64_t take_number(std::string_view& in);

/// A length, then the bytes.
void put_string(std::string& out, std::string_view bytes);
std::string_view take_string(std::string_view& in);

/// Escaped and terminated: order is kept, and none is a prefix of another. The terminator is the
/// only 00 byte; 00 becomes 01 01, and 01 becomes 01 02.
void put_escaped(std::string& out, std::string_view bytes);
std::string take_escaped(std::string_view& in);

void put_type(std::string& out, Type type);
Type take_type(std::string_view& in);

/// Any value, with its type in front. Not order-preserving. A double keeps its every bit.
void put_value(std::string& out, const Value& value);
Value take_value(std::string_view& in);

/// The smallest string above all that start with `prefix`; empty if there is none.
std::string prefix_end(std::string_view prefix);

/// XXH3, which is fixed for good: salts and HASH() are stored.
std::uint64_t hash_bytes(std::string_view bytes);

}  // namespace regiondb::engine

#pragma once

// Keys whose byte order is their value order. Every part starts with a tag, which is never 00 or FF
// in either direction, and no part is a prefix of another.

#include <string>
#include <string_view>

#include "regiondb/schema.h"
#include "regiondb/value.h"

namespace regiondb::engine {

struct KeyPart {
  Type type;
  Direction direction = Direction::ascending;
};

/// `value` is NULL or of the part's kind, a decimal with the part's scale; lengths do not matter.
/// Values that compare equal get the same bytes, so -0.0 is stored as 0.0, and all NaNs as one.
void put_key_part(std::string& out, const Value& value, KeyPart part);

/// These consume the front of `in`, and fail with `corruption`. `into` keeps its text's memory.
void take_key_part(std::string_view& in, KeyPart part, Value& into);
void skip_key_part(std::string_view& in, KeyPart part);

}  // namespace regiondb::engine

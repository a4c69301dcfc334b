#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/codec/bytes.h"

namespace regiondb::engine {

struct Record {
  std::string_view key;
  std::string_view value;
};

/// At least what `put_record` appends.
inline std::size_t record_bytes(Record record) {
  const auto with_length = [](std::size_t size) {
    return size + (size < first_two_byte_tag ? 1 : 9);
  };
  return with_length(record.key.size()) + with_length(record.value.size());
}

inline void put_record(std::string& out, Record record) {
  put_string(out, record.key);
  put_string(out, record.value);
}

inline Record take_record(std::string_view& in) {
  const std::string_view key = take_string(in);
  return {key, take_string(in)};
}

}  // namespace regiondb::engine

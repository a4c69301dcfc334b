#pragma once

// The protocol's numbers and strings.

#include <boost/endian/conversion.hpp>

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "server/fault.h"

namespace regiondb::server {

template <std::integral Integer>
std::string big_endian(Integer number) {
  boost::endian::native_to_big_inplace(number);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// Takes fields off the front of some bytes, and throws `cause` if they do not fit.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes, const Cause& cause = cause::broken_protocol)
      : rest_(bytes), cause_(cause) {}

  std::string_view bytes(std::size_t count) {
    if (count > rest_.size()) refuse(cause_, "a message or value ends too soon");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  template <std::integral Integer>
  Integer number() {
    return boost::endian::endian_load<Integer, sizeof(Integer), boost::endian::order::big>(
        reinterpret_cast<const unsigned char*>(bytes(sizeof(Integer)).data()));
  }
  /// Ended by NUL.
  std::string_view text() {
    const std::string_view taken = bytes(rest_.find('\0'));
    rest_.remove_prefix(1);
    return taken;
  }
  void finish() const {
    if (!rest_.empty()) refuse(cause_, "a message or value has {} bytes too many", rest_.size());
  }

 private:
  std::string_view rest_;
  Cause cause_;
};

/// A message to the client.
struct Response {
  char type;
  std::string body{};

  Response& int16(std::integral auto number) {
    return bytes(big_endian(static_cast<std::int16_t>(number)));
  }
  Response& int32(std::integral auto number) {
    return bytes(big_endian(static_cast<std::int32_t>(number)));
  }
  Response& bytes(std::string_view bytes) {
    body += bytes;
    return *this;
  }
  /// A NUL inside would end it early, so it is spelled out.
  Response& text(std::string_view text) {
    for (const char& c : text) body += c == '\0' ? "\\0" : std::string_view(&c, 1);
    body += '\0';
    return *this;
  }
};

}  // namespace regiondb::server

#include "server/requests.h"

#include "server/wire.h"

namespace regiondb::server {
namespace {

Formats read_formats(WireReader& reader) {
  Formats formats;
  for (auto left = reader.number<std::uint16_t>(); left > 0; --left) {
    const auto code = reader.number<std::uint16_t>();
    if (code > 1) refuse(cause::broken_protocol, "there is no format {}", code);
    formats.given.push_back(static_cast<Format>(code));
  }
  return formats;
}

request::Parse read_parse(WireReader& reader) {
  request::Parse parse{reader.text(), reader.text()};
  for (auto left = reader.number<std::uint16_t>(); left > 0; --left) {
    parse.types.push_back(reader.number<std::uint32_t>());
  }
  return parse;
}

request::Bind read_bind(WireReader& reader) {
  request::Bind bind{reader.text(), reader.text(), read_formats(reader)};
  for (auto left = reader.number<std::uint16_t>(); left > 0; --left) {
    auto& parameter = bind.parameters.emplace_back();
    const auto length = reader.number<std::uint32_t>();
    if (length != UINT32_MAX) parameter = reader.bytes(length);
  }
  bind.result_formats = read_formats(reader);
  return bind;
}

request::Target read_target(WireReader& reader) {
  const std::string_view kind = reader.bytes(1);
  if (kind != "S" && kind != "P")
    refuse(cause::broken_protocol, "a message names neither a statement nor a portal");
  return {kind == "P", reader.text()};
}

Request read_request(char type, WireReader& reader) {
  switch (type) {
    case 'Q':
      return request::Query{reader.text()};
    case 'P':
      return read_parse(reader);
    case 'B':
      return read_bind(reader);
    case 'D':
      return request::Describe{read_target(reader)};
    case 'C':
      return request::Close{read_target(reader)};
    case 'E':
      return request::Execute{reader.text(), reader.number<std::int32_t>()};
    case 'H':
      return request::Flush();
    case 'S':
      return request::Sync();
    case 'X':
      return request::Terminate();
    default:
      refuse(cause::broken_protocol, "messages of type {} are not supported",
             static_cast<int>(static_cast<unsigned char>(type)));
  }
}

Greeting read_greeting(WireReader& reader) {
  constexpr std::uint16_t special = 1234;
  constexpr std::uint16_t cancel = 5678;
  constexpr std::uint16_t tls = 5679;
  constexpr std::uint16_t gss = 5680;
  const auto major = reader.number<std::uint16_t>();
  const auto minor = reader.number<std::uint16_t>();
  if (major == special && minor == cancel)
    return CancelKey{reader.number<std::uint32_t>(), reader.number<std::uint32_t>()};
  if (major == special && (minor == tls || minor == gss)) return request::Encryption();
  if (major != 3)
    refuse(cause::broken_protocol, "the server speaks protocol 3.0, not {}.{}", major, minor);
  request::Startup startup{minor};
  for (std::string_view name = reader.text(); !name.empty(); name = reader.text()) {
    startup.parameters.emplace_back(name, reader.text());
  }
  return startup;
}

}  // namespace

std::size_t parse_body_length(std::string_view header, std::size_t most_bytes) {
  const auto length = WireReader(header).number<std::uint32_t>();
  if (length < sizeof length) refuse(cause::broken_protocol, "a message's length is {}", length);
  if (length > most_bytes)
    refuse(cause::long_message, "a message has {} bytes, and the limit is {}", length, most_bytes);
  return length - sizeof length;
}

Greeting parse_greeting(std::string_view body) {
  WireReader reader(body);
  Greeting greeting = read_greeting(reader);
  reader.finish();
  return greeting;
}

Request parse_request(char type, std::string_view body) {
  WireReader reader(body);
  Request request = read_request(type, reader);
  reader.finish();
  return request;
}

}  // namespace regiondb::server

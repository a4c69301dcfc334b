#pragma once

// What clients send. The parsers throw `broken_protocol`, and their results refer to their input.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace regiondb::server {

/// Names a connection in a cancel request.
struct CancelKey {
  std::uint32_t id = 0;
  std::uint32_t secret = 0;
};

enum class Format : std::uint8_t { text, binary };

/// None stands for all text, and one for all alike.
struct Formats {
  std::vector<Format> given{};

  [[nodiscard]] bool suit(std::size_t count) const {
    return given.size() <= 1 || given.size() == count;
  }
  Format operator[](std::size_t position) const {
    return given.empty() ? Format::text : given[given.size() == 1 ? 0 : position];
  }
};

namespace request {

struct Encryption {};
struct Startup {
  std::uint16_t minor_version = 0;
  std::vector<std::pair<std::string_view, std::string_view>> parameters{};
};

struct Query {
  std::string_view sql;
};
struct Parse {
  std::string_view statement;
  std::string_view sql;
  std::vector<std::uint32_t> types{};
};
struct Bind {
  std::string_view portal;
  std::string_view statement;
  Formats parameter_formats{};
  std::vector<std::optional<std::string_view>> parameters{};
  Formats result_formats{};
};
struct Target {
  bool is_portal;
  std::string_view name;
};
struct Describe : Target {};
struct Close : Target {};
struct Execute {
  std::string_view portal;
  /// Not positive for all.
  std::int32_t most_rows;
};
struct Flush {};
struct Sync {};
struct Terminate {};

}  // namespace request

/// A connection's first message, which has no type.
using Greeting = std::variant<request::Startup, request::Encryption, CancelKey>;
using Request =
    std::variant<request::Query, request::Parse, request::Bind, request::Describe, request::Close,
                 request::Execute, request::Flush, request::Sync, request::Terminate>;

/// From the four bytes in front of a body.
std::size_t parse_body_length(std::string_view header, std::size_t most_bytes);
Greeting parse_greeting(std::string_view body);
Request parse_request(char type, std::string_view body);

}  // namespace regiondb::server

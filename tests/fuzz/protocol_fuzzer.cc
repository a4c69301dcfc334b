// All that the server makes of a client's bytes before they reach SQL. The first byte chooses what
// the rest is taken for.

#include <tuple>

#include "server/intent.h"
#include "server/requests.h"
#include "server/scram.h"
#include "server/settings.h"
#include "server/values.h"
#include "tests/fuzz/fuzzer.h"

namespace regiondb {

/// The library's own lies with the storage, which no fuzzer links.
std::string version() { return "0"; }

namespace fuzz {
namespace {

using server::Format;

void check_value(std::string_view bytes, Type type, Format format) {
  const std::uint32_t oid = server::wire_type(type).oid;
  const Value value = server::decode_value(bytes, oid, format);
  for (const Format other : {Format::text, Format::binary}) {
    const Result<Value> again = engine::guarded(
        [&] { return server::decode_value(server::encode_value(value, type, other), oid, other); });
    require(again.ok() && again.value().to_string() == value.to_string(),
            "a value comes back as it was sent");
  }
}

void take(char choice, std::string_view rest) {
  const auto number = static_cast<unsigned char>(choice);
  if (number < 2 * column_types.size()) {
    check_value(rest, column_types[number / 2], static_cast<Format>(number % 2));
  } else if (choice == 'g') {
    const server::Greeting greeting = server::parse_greeting(rest);
    if (const auto* startup = std::get_if<server::request::Startup>(&greeting))
      std::ignore = server::Settings(*startup);
  } else if (choice == 'i') {
    server::intent_of(rest);
  } else if (choice == 'l') {
    require(server::parse_body_length(rest, 100) <= 100, "a length is within its limit");
  } else if (choice == 'p') {
    static const server::ScramSecret secret("password");
    server::Scram scram(secret);
    const std::string challenge = scram.challenge(rest.substr(0, rest.find('\n')));
    std::ignore = scram.verify("c=biws," + challenge.substr(0, challenge.find(',')) +
                               std::string(rest.substr(rest.find('\n') + 1)));
    require(false, "no proof passes without the password");
  } else {
    server::parse_request(choice, rest);
  }
}

}  // namespace

void run(std::string_view input) {
  if (!input.empty()) std::ignore = engine::guarded([&] { take(input[0], input.substr(1)); });
}

}  // namespace fuzz
}  // namespace regiondb

#include "server/connection.h"

#include <sys/socket.h>
#include <unistd.h>

#include "server/conversation.h"
#include "server/responses.h"

namespace regiondb::server {
namespace {

// Until a client has been let in.
constexpr std::size_t max_greeting_bytes = 10'000;
constexpr std::chrono::seconds greeting_time{30};

enum class Authentication : std::uint8_t { ok = 0, sasl = 10, sasl_continue = 11, sasl_final = 12 };

Response authentication(Authentication step, std::string_view data = {}) {
  return Response{'R'}.int32(static_cast<int>(step)).bytes(data);
}

Fault no_room(const Service& service) {
  return {cause::too_many_connections,
          fmt::format("the server has {} connections already", service.options.max_connections)};
}

/// One of the `max_connections`.
class Seat {
 public:
  explicit Seat(Service& service) : taken_(service.admitted) {
    if (++taken_ <= service.options.max_connections) return;
    --taken_;
    throw no_room(service);
  }
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;
  ~Seat() { --taken_; }

 private:
  std::atomic<std::size_t>& taken_;
};

Greeting receive_greeting(Channel& channel) {
  // It may ask once for each of GSSAPI and TLS.
  for (int asked = 0; asked <= 2; ++asked) {
    Greeting greeting = parse_greeting(channel.read_body(max_greeting_bytes));
    if (!std::holds_alternative<request::Encryption>(greeting)) return greeting;
    channel.send_byte('N');
    channel.flush();
  }
  refuse(cause::broken_protocol, "the server has no encryption");
}

void negotiate_version(Channel& channel, const request::Startup& startup) {
  Response unknown{};
  std::size_t count = 0;
  for (const auto& [name, value] : startup.parameters) {
    if (!name.starts_with("_pq_.")) continue;
    unknown.text(name);
    ++count;
  }
  constexpr int version_3_0 = 3 << 16;
  if (startup.minor_version > 0 || count > 0)
    channel.send(Response{'v'}.int32(version_3_0).int32(count).bytes(unknown.body));
}

/// The socket's mode keeps others out too, but root passes that, and it can be changed.
void check_same_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != ::geteuid())
    refuse(cause::wrong_user, "only the user who runs the server may use its socket");
}

void check_password(Channel& channel, const ScramSecret& secret) {
  const auto ask = [&](Authentication step, std::string_view data) {
    channel.send(authentication(step, data));
    channel.flush();
    if (channel.read_type() != 'p') refuse(cause::broken_protocol, "a password was expected");
    return channel.read_body(max_greeting_bytes);
  };
  WireReader first(ask(Authentication::sasl, Response{}.text(Scram::mechanism).text("").body));
  if (first.text() != Scram::mechanism)
    refuse(cause::broken_protocol, "the server takes only {}", Scram::mechanism);
  Scram scram(secret);
  const std::string challenge = scram.challenge(first.bytes(first.number<std::uint32_t>()));
  const std::string proof = scram.verify(ask(Authentication::sasl_continue, challenge));
  channel.send(authentication(Authentication::sasl_final, proof));
}

void converse(Service& service, const Peer& peer, Canceller& canceller, Channel& channel,
              const request::Startup& startup) {
  if (peer.is_local) check_same_user(peer.socket);
  negotiate_version(channel, startup);
  Settings settings(startup);
  if (!peer.is_local) check_password(channel, *service.secret);
  const Seat seat(service);
  channel.deadline.reset();
  Backend backend(service.store, std::move(settings), peer.key.id, peer.is_local);
  channel.send(authentication(Authentication::ok));
  channel.send(Response{'K'}.int32(peer.key.id).int32(peer.key.secret));
  Conversation(channel, backend, canceller)
      .run(service.options.max_message_bytes, service.closing.get_token());
}

/// Only if the socket has room for it.
void send_last_words(Channel& channel, Fault fault) {
  fault.ends_connection = true;
  channel.deadline = Channel::Clock::now();
  try {
    channel.send(error_response(fault));
    channel.flush();
  } catch (const Disconnected&) {
    return;
  }
}

}  // namespace

std::optional<CancelKey> serve_connection(Service& service, const Peer& peer,
                                          Canceller& canceller) {
  Channel channel(peer.socket, service.options.idle_limit);
  channel.deadline = Channel::Clock::now() + greeting_time;
  try {
    const Greeting greeting = receive_greeting(channel);
    if (const auto* key = std::get_if<CancelKey>(&greeting)) return *key;
    converse(service, peer, canceller, channel, std::get<request::Startup>(greeting));
  } catch (const Disconnected&) {
    if (!service.closing.stop_requested()) return std::nullopt;
  } catch (const std::exception& exception) {
    send_last_words(channel, Fault::of(exception));
    return std::nullopt;
  }
  if (service.closing.stop_requested())
    send_last_words(channel, {cause::shutdown, "the server is shutting down"});
  return std::nullopt;
}

void turn_away(const Service& service, int socket) {
  Channel channel(socket, {});
  send_last_words(channel, no_room(service));
}

}  // namespace regiondb::server

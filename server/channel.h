#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "server/wire.h"

namespace regiondb::server {

/// Ends a connection whose client can be told nothing more. It is no std::exception, so that
/// nothing takes it for a statement's error.
struct Disconnected {};

/// Buffered messages on a socket, for one thread. No wait on the client is without a bound, except
/// in `await`.
class Channel {
 public:
  using Clock = std::chrono::steady_clock;

  /// The caller keeps the socket. Each wait may take `patience`, or for ever if that is 0.
  Channel(int socket, std::chrono::milliseconds patience) : socket_(socket), patience_(patience) {}

  /// Waits, however long, for something to read.
  void await();
  char read_type();
  /// Valid until the next read.
  std::string_view read_body(std::size_t most_bytes);

  void send(const Response& response);
  void send_byte(char byte) { out_ += byte; }
  void flush();

  /// While it is set, it takes the place of the patience.
  std::optional<Clock::time_point> deadline;

 private:
  std::string_view read(std::size_t count);
  [[nodiscard]] std::optional<Clock::time_point> end_of_wait() const;
  /// False if the time has come first.
  [[nodiscard]] bool wait_for(short event, std::optional<Clock::time_point> end) const;

  int socket_;
  std::chrono::milliseconds patience_;
  std::string in_;
  std::size_t taken_ = 0;
  std::string out_;
};

}  // namespace regiondb::server

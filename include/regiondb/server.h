#pragma once

// Link regiondb::server to use this.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "regiondb/result.h"
#include "regiondb/store.h"

namespace regiondb {

struct ServerOptions {
  /// A loopback address for TCP, such as "127.0.0.1:5433" or "[::1]:5433"; empty for none. Port 0
  /// takes a free one.
  std::string listen{};
  /// What clients over TCP must know. `listen` needs one.
  std::string password{};
  std::size_t max_connections = 100;
  /// A client that sends a longer message is disconnected.
  std::size_t max_message_bytes = std::size_t{128} << 20;
  /// So is one that for so long is silent in a transaction or in a message, or leaves its results
  /// unread. 0 for no limit.
  std::chrono::milliseconds idle_limit = std::chrono::minutes(10);
};

/// Serves a store by PostgreSQL's protocol, on threads of its own, until it is destroyed. Each
/// connection is a Session. The program may go on using the store meanwhile.
class Server {
 public:
  /// Listens on the socket `.s.PGSQL.5432` in `directory`, which is usually the store's, for this
  /// process's user alone. Fails with `in_use` if another server answers there or has the port.
  static Result<Server> start(Store store, const std::filesystem::path& directory,
                              const ServerOptions& options = {});

  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  /// Cancels the statements under way, rolls back open transactions and removes the socket.
  ~Server();

  /// 0 without `listen`.
  [[nodiscard]] std::uint16_t port() const;

 private:
  class State;
  explicit Server(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace regiondb

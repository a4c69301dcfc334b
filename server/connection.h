#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <stop_token>

#include "regiondb/server.h"
#include "server/canceller.h"
#include "server/requests.h"
#include "server/scram.h"

namespace regiondb::server {

/// What a server's connections share.
struct Service {
  const Store store;
  const ServerOptions options;
  /// Empty without TCP.
  const std::optional<ScramSecret> secret;
  std::stop_source closing{};
  /// Clients that have been let in.
  std::atomic<std::size_t> admitted = 0;
};

struct Peer {
  int socket = -1;
  /// It came through the store's socket, and not by TCP.
  bool is_local = false;
  CancelKey key{};
};

/// Serves a client to the end, on the calling thread. If it came only to cancel another's
/// statement, gives that one's key.
std::optional<CancelKey> serve_connection(Service& service, const Peer& peer, Canceller& canceller);

/// Tells a client that there is no room for it, without waiting for it.
void turn_away(const Service& service, int socket);

}  // namespace regiondb::server

// One thread accepts clients, watches them and owns their list. Each client has a thread of its
// own besides, because statements block.

#include "regiondb/server.h"

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>

#include <charconv>
#include <map>
#include <thread>

#include "server/connection.h"
#include "server/socket_file.h"
#include "server/wire.h"

namespace regiondb {
namespace {

namespace asio = boost::asio;
using AnySocket = asio::generic::stream_protocol::socket;
using server::refuse;

constexpr std::chrono::milliseconds watch_interval{100};

/// For each way in. The store stops writing if it finds no descriptor, so half stay its own.
std::size_t most_sockets() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur / 4;
}

asio::ip::tcp::endpoint loopback_endpoint(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  boost::system::error_code bad_host;
  const asio::ip::address address = asio::ip::make_address(std::string(host), bad_host);
  std::uint16_t port = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, bad_port] = std::from_chars(text.data() + (colon + 1), end, port);
  if (bad_host || bad_port != std::errc() || stop != end) {
    refuse(ErrorCode::invalid_argument, "'{}' is not an address and a port, like 127.0.0.1:5433",
           text);
  }
  if (!address.is_loopback()) {
    refuse(ErrorCode::invalid_argument,
           "{} is not a loopback address, and the server does not encrypt", host);
  }
  return {address, port};
}

std::optional<server::ScramSecret> secret_for(const ServerOptions& options) {
  if (options.listen.empty()) return std::nullopt;
  if (options.password.empty()) refuse(ErrorCode::invalid_argument, "TCP needs a password");
  return server::ScramSecret(options.password);
}

/// A child of the host program must not keep a connection or a port open.
void close_on_exec(int descriptor) { ::fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

bool has_hung_up(int socket) {
  pollfd watched{socket, POLLRDHUP, 0};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace

class Server::State {
 public:
  State(Store store, const std::filesystem::path& directory, const ServerOptions& options)
      : service_{std::move(store), options, secret_for(options)} {
    if (!options.listen.empty()) listen_on_tcp();
    socket_file_.emplace(io_, directory);
    accept(socket_file_->acceptor);
    watch();
    thread_ = std::thread([this] { io_.run(); });
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    service_.closing.request_stop();
    thread_.join();
  }

  std::uint16_t port = 0;

 private:
  struct Client {
    explicit Client(AnySocket socket) : socket(std::move(socket)) {}

    AnySocket socket;
    server::Peer peer;
    server::Canceller canceller;
    std::jthread thread;
  };

  void listen_on_tcp() {
    const std::string& address = service_.options.listen;
    try {
      tcp_.emplace(io_, loopback_endpoint(address));
    } catch (const boost::system::system_error& failure) {
      refuse(failure.code() == asio::error::address_in_use ? ErrorCode::in_use : ErrorCode::io,
             "cannot listen on {}: {}", address, failure.code().message());
    }
    // Accepted sockets inherit it.
    tcp_->set_option(asio::ip::tcp::no_delay(true));
    port = tcp_->local_endpoint().port();
    accept(*tcp_);
  }

  template <typename Acceptor>
  void accept(Acceptor& acceptor) {
    close_on_exec(acceptor.native_handle());
    acceptor.async_accept([this, &acceptor](boost::system::error_code failure, auto socket) {
      if (service_.closing.stop_requested()) return;
      if (!failure) {
        admit(std::move(socket), !std::is_same_v<Acceptor, asio::ip::tcp::acceptor>);
        return accept(acceptor);
      }
      // Out of descriptors, most likely, so trying again at once would only spin.
      const auto pause = std::make_shared<asio::steady_timer>(io_, watch_interval);
      pause->async_wait([this, &acceptor, pause](auto) {
        if (!service_.closing.stop_requested()) accept(acceptor);
      });
    });
  }

  void admit(AnySocket socket, bool is_local) {
    // Room for cancel requests, and for clients that have yet to log in. Each way in has its own,
    // so that strangers on the port cannot keep the owner from the socket.
    constexpr std::size_t spare = 64;
    const std::size_t alike = std::ranges::count_if(
        clients_, [&](const auto& entry) { return entry.second.peer.is_local == is_local; });
    const int handle = socket.native_handle();
    close_on_exec(handle);
    if (alike >= most_sockets() ||
        (alike >= spare && alike - spare >= service_.options.max_connections))
      return server::turn_away(service_, handle);

    do {
      last_id_ = last_id_ % INT32_MAX + 1;
    } while (clients_.contains(last_id_));
    Client& client = clients_.try_emplace(last_id_, std::move(socket)).first->second;
    try {
      const auto secret = server::WireReader(server::random_bytes(4)).number<std::uint32_t>();
      client.peer = {handle, is_local, {last_id_, secret}};
      client.thread = std::jthread([this, &client] {
        const auto target = server::serve_connection(service_, client.peer, client.canceller);
        asio::post(io_, [this, target, id = client.peer.key.id] { part_with(id, target); });
      });
    } catch (const std::exception&) {
      server::turn_away(service_, handle);
      clients_.erase(last_id_);
    }
  }

  /// A client that asks to cancel takes the end of its connection to mean that this is done.
  void part_with(std::uint32_t id, std::optional<server::CancelKey> target) {
    const auto found = target ? clients_.find(target->id) : clients_.end();
    if (found != clients_.end() && found->second.peer.key.secret == target->secret)
      found->second.canceller.cancel();
    clients_.erase(id);
    if (clients_.empty() && service_.closing.stop_requested()) timer_.cancel();
  }

  /// A thread that is in a statement sees neither its client go nor the server close.
  void watch() {
    const bool is_closing = service_.closing.stop_requested();
    if (is_closing) {
      socket_file_.reset();
      tcp_.reset();
      if (clients_.empty()) return;
    }
    // By then each has had time for its last answer, and may be stuck on a client that is not
    // reading.
    constexpr int rounds_of_grace = 10;
    const bool is_overdue = is_closing && ++rounds_closing_ > rounds_of_grace;
    for (auto& [id, client] : clients_) {
      if (is_closing) ::shutdown(client.peer.socket, is_overdue ? SHUT_RDWR : SHUT_RD);
      if (is_closing || has_hung_up(client.peer.socket)) client.canceller.cancel();
    }
    timer_.expires_after(watch_interval);
    timer_.async_wait([this](auto) { watch(); });
  }

  server::Service service_;
  asio::io_context io_;
  std::optional<asio::ip::tcp::acceptor> tcp_;
  std::optional<server::SocketFile> socket_file_;
  asio::steady_timer timer_{io_};
  std::map<std::uint32_t, Client> clients_;
  std::uint32_t last_id_ = 0;
  int rounds_closing_ = 0;
  std::thread thread_;
};

Result<Server> Server::start(Store store, const std::filesystem::path& directory,
                             const ServerOptions& options) {
  try {
    return Server(std::make_unique<State>(std::move(store), directory, options));
  } catch (const std::exception& exception) {
    return server::Fault::of(exception).error();
  }
}

Server::Server(std::unique_ptr<State> state) : state_(std::move(state)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

std::uint16_t Server::port() const { return state_->port; }

}  // namespace regiondb

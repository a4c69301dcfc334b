#include <future>

#include "cli/command.h"
#include "cli/failure.h"
#include "cli/held_signals.h"
#include "cli/new_store.h"
#include "cli/open_store.h"
#include "cli/output/console.h"
#include "cli/password.h"
#include "regiondb/server.h"

namespace regiondb::cli {
namespace {

ServerOptions server_options(const Arguments& arguments) {
  if (arguments.has("listen") != arguments.has("password-file"))
    fail_usage("--listen and --password-file go together");
  ServerOptions options;
  if (const auto count = arguments.number("max-connections", 1, 10'000))
    options.max_connections = *count;
  if (const auto seconds = arguments.number("idle-limit", 0, 1'000'000'000))
    options.idle_limit = std::chrono::seconds(*seconds);
  if (arguments.has("listen")) {
    options.listen = arguments["listen"];
    if (options.listen.empty()) fail_usage("--listen takes an address and a port");
    options.password = password_in(arguments["password-file"]);
  }
  return options;
}

Exit run_serve(const Arguments& arguments) {
  const ServerOptions options = server_options(arguments);
  const std::string& directory = arguments["STORE"];
  if (is_cluster_address(directory))
    fail(ErrorCode::unsupported,
         "serve needs a directory; any number of processes may open a cluster's store themselves");
  const HeldSignals signals({SIGINT, SIGTERM});
  std::promise<void> ending;
  const std::jthread watcher = signals.watch([&ending, is_first = true](int) mutable {
    if (std::exchange(is_first, false)) ending.set_value();
  });
  with_store(directory, store_options(arguments), [&](const Store& store) {
    const Server server = Server::start(store, directory, options).value();
    const std::string host = options.listen.substr(0, options.listen.rfind(':'));
    tell(fmt::format("serving {}{}", directory,
                     host.empty() ? "" : fmt::format(", also on {}:{}", host, server.port())));
    ending.get_future().wait();
    return true;
  });
  return Exit::done;
}

const Registration serve_command({
    .name = "serve",
    .summary = "Let other processes use a store, by PostgreSQL's protocol",
    .positionals = {{"STORE"}},
    .options = {{"listen", "ADDRESS:PORT", "also listen on this loopback address, by TCP"},
                {"password-file", "FILE", "its first line is the password for TCP"},
                {"max-connections", "N", "refuse further clients; 100 by default"},
                {"idle-limit", "SECONDS",
                 "drop a client that is silent in a transaction, or does not read, for so long; "
                 "600 by default, 0 for never"},
                set_option},
    .example = "regiondb serve shop.db\n"
               "regiondb serve shop.db --listen 127.0.0.1:5433 --password-file password.txt",
    .run = run_serve,
});

}  // namespace

}  // namespace regiondb::cli

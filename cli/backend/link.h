#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cli/backend/socket.h"
#include "server/admin_wire.h"

struct pg_cancel;
struct pg_conn;
struct pg_result;

namespace regiondb::cli {

namespace wire = server::wire;

/// A connection to a store's server, for the requests of server/admin_wire.h. Its calls throw what
/// the request fails with, or Disconnected.
class Link {
 public:
  using Progress = std::function<void(double)>;

  /// Null if the store is not being served. No other thread may be reading the environment.
  static std::unique_ptr<Link> open(const std::string& store);
  explicit Link(const std::string& store);

  /// Gives up what is left of the last answer.
  void send(std::string_view request, std::string_view arguments, Progress progress = {});
  /// The answer's next value, or none at its end.
  template <typename T>
  std::optional<T> next() {
    return reach_value() ? std::optional<T>(items_.take<T>()) : std::nullopt;
  }
  /// One that must be there.
  template <typename T>
  T take() {
    reach_value();
    return items_.take<T>();
  }
  /// Waits for the end of an answer that has no more values.
  void finish() { reach_value(); }

  /// Asks the server to stop the request under way. Any thread may call it.
  void cancel() const;

 private:
  template <typename T>
  using Owned = std::unique_ptr<T, void (*)(T*)>;

  void send_statement(std::string_view request, std::string_view arguments);
  bool reach_value();
  bool fetch_row();
  void drain();
  [[noreturn]] void fail_for_result();

  std::string store_;
  StoreSocket socket_;
  Owned<pg_conn> connection_;
  Owned<pg_cancel> canceller_;
  Owned<pg_result> row_;
  /// What is left of `row_`.
  wire::Unpacker items_;
  bool answering_ = false;
  Progress progress_;
};

}  // namespace regiondb::cli

#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "server/backend.h"
#include "server/canceller.h"
#include "server/channel.h"
#include "server/requests.h"

namespace regiondb::server {

/// The simple and the extended query protocol, for a client that has been let in.
class Conversation {
 public:
  Conversation(Channel& channel, Backend& backend, Canceller& canceller)
      : channel_(channel), backend_(backend), canceller_(canceller) {}
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation() { canceller_.finish(); }

  /// Until the client says goodbye or the server is `closing`. Throws what ends the connection.
  void run(std::size_t max_message_bytes, const std::stop_token& closing);

 private:
  /// A statement with its parameters, and how far it has run.
  struct Portal {
    std::shared_ptr<Parsed> parsed;
    std::vector<Value> parameters{};
    Formats formats{};
    std::optional<Answer> answer{};
    /// What the client takes the columns to be.
    std::optional<std::vector<Column>> told_columns{};
    bool has_failed = false;
  };

  void handle(const request::Query& query);
  void handle(const request::Parse& parse);
  void handle(const request::Bind& bind);
  void handle(const request::Describe& describe);
  void handle(const request::Close& close);
  void handle(const request::Execute& execute);
  void handle(request::Flush flush);
  void handle(request::Sync /*sync*/) { become_ready(); }
  void handle(request::Terminate /*terminate*/) {}

  void run_simply(std::string_view sql);
  void run_whole(Portal portal);
  void run_piece(const Script::Piece& piece);
  std::vector<Value> decode_parameters(const request::Bind& bind, Parsed& parsed);
  Portal& portal_named(std::string_view name);
  Answer& started(Portal& portal);
  void send_rows(Portal& portal, std::int32_t most_rows);
  void check_cancelled() const;
  void become_ready();

  Channel& channel_;
  Backend& backend_;
  Canceller& canceller_;
  std::map<std::string, Portal, std::less<>> portals_;
  /// Empty from ReadyForQuery until the next request.
  std::optional<std::stop_token> stop_;
  /// The text that an error's place would be in, and what keeps it.
  std::string_view sql_;
  std::shared_ptr<Parsed> current_;
};

}  // namespace regiondb::server

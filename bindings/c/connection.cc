#include "bindings/c/connection.h"

#include "bindings/c/boundary.h"

using namespace regiondb;
using namespace regiondb::c;

namespace {

StoreOptions parse_options(const char* const* settings) {
  StoreOptions options;
  for (; settings != nullptr && *settings != nullptr; ++settings) {
    const std::string_view setting = *settings;
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      fail(ErrorCode::invalid_argument, "an option is NAME=VALUE, not " + std::string(setting));
    }
    options.set(setting.substr(0, equals), setting.substr(equals + 1)).value();
  }
  return options;
}

void run_to_end(Session& session, const Script::Piece& piece) try {
  Reply reply = session.execute(piece.sql).value();
  while (reply.next().value() != nullptr) {
  }
} catch (const Exception& exception) {
  // Its place is in the piece, and the caller knows only the whole text.
  Error error = exception.error();
  if (error.line == 1) error.column += piece.column - 1;
  if (error.line > 0) error.line += piece.line - 1;
  throw Exception(error);
}

}  // namespace

const char* regiondb_version() { return REGIONDB_VERSION; }

regiondb_status regiondb_open(const char* directory, const char* const* options,
                              regiondb_connection** connection) {
  return guarded([&] {
    result(connection) = nullptr;
    Store store = Store::open(required(directory, "the directory"), parse_options(options)).value();
    *connection = new regiondb_connection(
        std::make_shared<regiondb_connection::SharedStore>(std::move(store)));
  });
}

regiondb_status regiondb_open_another(const regiondb_connection* existing,
                                      regiondb_connection** connection) {
  return guarded([&] {
    result(connection) = nullptr;
    *connection = new regiondb_connection(required(existing, "the connection")->shared);
  });
}

regiondb_status regiondb_close(regiondb_connection* connection) {
  return guarded([&] {
    if (connection == nullptr) return;
    if (connection->statements > 0) {
      fail(ErrorCode::refused, "the connection stays open, as it has statements to finalize: " +
                                   std::to_string(connection->statements));
    }
    const auto shared = connection->shared;
    delete connection;
    if (--shared->connections == 0) shared->store.close().value();
  });
}

regiondb_status regiondb_cancel(regiondb_connection* connection) {
  return guarded([&] { required(connection, "the connection")->session.cancel(); });
}

regiondb_status regiondb_execute(regiondb_connection* connection, const char* sql) {
  return guarded([&] {
    Session& session = required(connection, "the connection")->session;
    Script script;
    script.append(required(sql, "the SQL"));
    script.finish();
    while (const auto piece = script.next().value()) run_to_end(session, *piece);
  });
}

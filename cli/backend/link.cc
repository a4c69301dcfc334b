#include "cli/backend/link.h"

#include <libpq-fe.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "cli/failure.h"

namespace regiondb::cli {
namespace {

/// PGHOSTADDR, PGSERVICE, PGOPTIONS and their like are meant for other servers. Some have no value
/// that turns them off, and each release of libpq adds more.
void forget_libpq_variables() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("PG")) names.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

PGconn* connect_to(const StoreSocket& socket) {
  forget_libpq_variables();
  const std::string host = socket.directory();
  // The server ignores the user and the password. They keep libpq from looking for its own.
  const std::array<const char*, 6> names = {"host", "port", "user", "password", "connect_timeout"};
  const std::array<const char*, 6> values = {host.c_str(), StoreSocket::port, "regiondb", "-",
                                             "60"};
  return PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/0);
}

/// The first line of libpq's message, without the socket's passing name.
std::string_view cause_in(std::string_view message) {
  for (const std::string_view lead : {"\" failed: ", "FATAL:  "}) {
    const std::size_t start = message.find(lead);
    if (start != std::string_view::npos) message.remove_prefix(start + lead.size());
  }
  return message.substr(0, message.find('\n'));
}

/// The server starts this field with the code's spelling.
ErrorCode code_in(const PGresult* result) {
  const char* const field = PQresultErrorField(result, PG_DIAG_SOURCE_FUNCTION);
  const std::string_view text = field == nullptr ? "" : field;
  for (int number = 0; number <= static_cast<int>(ErrorCode::unknown_outcome); ++number) {
    const auto code = static_cast<ErrorCode>(number);
    if (text.substr(0, text.find(' ')) == to_string(code)) return code;
  }
  return ErrorCode::io;
}

}  // namespace

Link::Link(const std::string& store)
    : store_(store),
      socket_(store),
      connection_(connect_to(socket_), PQfinish),
      canceller_(PQgetCancel(connection_.get()), PQfreeCancel),
      row_(nullptr, PQclear) {}

std::unique_ptr<Link> Link::open(const std::string& store) {
  auto link = std::make_unique<Link>(store);
  if (PQstatus(link->connection_.get()) == CONNECTION_OK) return link;
  if (!link->socket_.is_served()) return nullptr;
  fail(ErrorCode::in_use, "the store {} is in use, and its server cannot be reached: {}", store,
       cause_in(PQerrorMessage(link->connection_.get())));
}

void Link::send(std::string_view request, std::string_view arguments, Progress progress) {
  if (answering_) {
    cancel();
    drain();
  }
  progress_ = std::move(progress);
  for (; arguments.size() > wire::part_bytes; arguments.remove_prefix(wire::part_bytes)) {
    send_statement("part", arguments.substr(0, wire::part_bytes));
    finish();
  }
  send_statement(request, arguments);
}

void Link::send_statement(std::string_view request, std::string_view arguments) {
  constexpr Oid bytea = 17;
  constexpr int binary = 1;
  const std::string statement = fmt::format("{}{}", wire::request_prefix, request);
  const char* const bytes = arguments.empty() ? "" : arguments.data();
  const auto size = static_cast<int>(arguments.size());
  if (PQsendQueryParams(connection_.get(), statement.c_str(), 1, &bytea, &bytes, &size, &binary,
                        binary) == 0) {
    row_.reset();
    fail_for_result();
  }
  PQsetSingleRowMode(connection_.get());
  answering_ = true;
}

bool Link::reach_value() {
  while (!items_.empty() || fetch_row()) {
    const auto item = items_.take<wire::Item>();
    if (item == wire::Item::value) return true;
    if (item == wire::Item::failure) {
      auto error = items_.take<Error>();
      drain();
      throw Exception(std::move(error));
    }
    const auto done = items_.take<double>();
    if (progress_) progress_(done);
  }
  return false;
}

bool Link::fetch_row() {
  if (!answering_) return false;
  row_.reset(PQgetResult(connection_.get()));
  const ExecStatusType status = PQresultStatus(row_.get());
  if (status == PGRES_SINGLE_TUPLE) {
    const auto size = static_cast<std::size_t>(PQgetlength(row_.get(), 0, 0));
    items_ = wire::Unpacker({PQgetvalue(row_.get(), 0, 0), size});
    return true;
  }
  if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) fail_for_result();
  drain();
  return false;
}

void Link::drain() {
  items_ = wire::Unpacker();
  answering_ = false;
  while (PGresult* const result = PQgetResult(connection_.get())) PQclear(result);
}

void Link::fail_for_result() {
  const char* const message = PQresultErrorField(row_.get(), PG_DIAG_MESSAGE_PRIMARY);
  const std::string cause(message != nullptr ? message
                                             : cause_in(PQerrorMessage(connection_.get())));
  drain();
  if (PQstatus(connection_.get()) == CONNECTION_OK) throw Exception({code_in(row_.get()), cause});
  throw Disconnected(
      {ErrorCode::io, fmt::format("lost the connection to the server of {}: {}", store_, cause)});
}

void Link::cancel() const {
  // If it fails, the server is gone, and the answer says so.
  std::array<char, 256> ignored{};
  PQcancel(canceller_.get(), ignored.data(), ignored.size());
}

}  // namespace regiondb::cli

#include "cluster/mongodb/link.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "engine/failure.h"

namespace regiondb::cluster {
namespace {

// MongoDB's numbers, from its error_codes.yml.

/// A node is down, or is becoming or ceasing to be a primary, or a chunk is moving.
constexpr auto passing_codes =
    std::to_array<std::uint32_t>({6, 7, 46, 64, 89, 91, 117, 133, 134, 175, 189, 202, 262, 9001,
                                  10107, 11600, 11602, 13435, 13436});
/// LockTimeout, WriteConflict, SnapshotUnavailable, MigrationConflict and StaleConfig.
constexpr auto contended_codes = std::to_array<std::uint32_t>({24, 112, 246, 272, 13388});
/// SnapshotTooOld and StaleChunkHistory.
constexpr auto too_old_codes = std::to_array<std::uint32_t>({239, 250});
/// NoSuchTransaction, which is what becomes of one that outlives its limit,
/// TransactionExceededLifetimeLimitSeconds and TransactionTooLargeForCache.
constexpr auto too_large_codes = std::to_array<std::uint32_t>({251, 290, 388});

using Uri = Owned<mongoc_uri_t, mongoc_uri_destroy>;

/// No message may quote an address that is wrong, as any part of it may be the password.
Uri parse_address(const std::string& address) {
  bson_error_t unused;
  Uri uri(mongoc_uri_new_with_error(address.c_str(), &unused));
  const std::size_t hosts_end = address.find_first_of("/?", address.find("//") + 2);
  const std::size_t at = address.find('@');
  const bool is_plain =
      at == std::string::npos || (at < hosts_end && address.find('@', at + 1) == std::string::npos);
  if (uri && is_plain && mongoc_uri_get_database(uri.get()) != nullptr) return uri;
  engine::fail(ErrorCode::invalid_argument,
               "the address of a store on a cluster is mongodb://HOST:PORT/DATABASE, perhaps with "
               "USER:PASSWORD@ before the host and ?OPTIONS at the end; write any of @ : / ? % in "
               "those as %40 %3A %2F %3F %25");
}

}  // namespace

Link::Link(const std::string& address) {
  static std::once_flag started;
  std::call_once(started, [] {
    // Its messages may quote the address.
    mongoc_log_set_handler(nullptr, nullptr);
    mongoc_init();
  });
  const Uri uri = parse_address(address);
  database_ = mongoc_uri_get_database(uri.get());
  const char* const service = mongoc_uri_get_srv_hostname(uri.get());
  name_ = service != nullptr
              ? fmt::format("mongodb+srv://{}/{}", service, database_)
              : fmt::format("mongodb://{}/{}", mongoc_uri_get_hosts(uri.get())->host_and_port,
                            database_);

  const std::int32_t patience =
      mongoc_uri_get_option_as_int32(uri.get(), MONGOC_URI_SERVERSELECTIONTIMEOUTMS, 30'000);
  patience_ = std::chrono::milliseconds(patience);
  mongoc_uri_set_option_as_int32(uri.get(), MONGOC_URI_SERVERSELECTIONTIMEOUTMS,
                                 std::min(patience, 3000));
  // A thread with a transaction open may need a second connection, and so must never wait for one.
  mongoc_uri_set_option_as_int32(uri.get(), MONGOC_URI_MAXPOOLSIZE, INT32_MAX);
  call([&](bson_t* reply, bson_error_t* error) {
    bson_init(reply);
    pool_.reset(mongoc_client_pool_new_with_error(uri.get(), error));
    return pool_ != nullptr;
  });
  mongoc_client_pool_set_error_api(pool_.get(), MONGOC_ERROR_API_VERSION_2);

  if (send(*client(), {"hello", 1}, "admin")["msg"].bytes() != "isdbgrid") {
    engine::fail(ErrorCode::unsupported, "{} is no router (mongos) of a sharded cluster", name_);
  }
}

Link::Client Link::client() const {
  return {mongoc_client_pool_pop(pool_.get()),
          [this](mongoc_client_t* client) { mongoc_client_pool_push(pool_.get(), client); }};
}

Document Link::run(const Document& command, const std::string& database) const {
  for (Retries tries = retries();;) {
    try {
      return send(*client(), command, database);
    } catch (const Fault& fault) {
      if (!fault.is_passing) throw;
      // Outside a transaction nothing is a conflict, so these too may try our patience.
      tries.after({ErrorCode::io, fault.error().message});
    }
  }
}

Document Link::send(mongoc_client_t& client, const Document& command, const std::string& database,
                    const Document& options) const {
  Document reply = call([&](bson_t* into, bson_error_t* error) {
    return mongoc_client_command_with_opts(&client, database.c_str(), command.get(), nullptr,
                                           options.get(), into, error);
  });
  // A write's errors come in a reply that says "ok".
  const Field problem =
      reply["writeErrors"] ? reply["writeErrors"]["0"] : reply["writeConcernError"];
  if (!problem) return reply;
  bson_error_t error;
  bson_set_error(&error, MONGOC_ERROR_SERVER, static_cast<std::uint32_t>(problem["code"].number()),
                 "%s", std::string(problem["errmsg"].bytes()).c_str());
  fail(error, reply);
}

Document Link::call(const std::function<bool(bson_t*, bson_error_t*)>& request) const {
  bson_t filled;
  bson_error_t error{};
  const bool succeeded = request(&filled, &error);
  const Owned<bson_t, bson_destroy> owned(&filled);
  Document reply(filled);
  if (!succeeded) fail(error, reply);
  return reply;
}

void Link::fail(const bson_error_t& error, const Document& reply) const {
  const bool is_of_server =
      error.domain == MONGOC_ERROR_SERVER || error.domain == MONGOC_ERROR_WRITE_CONCERN;
  const auto is_among = [&](const auto& codes) {
    return is_of_server && std::ranges::count(codes, error.code) > 0;
  };
  const bool is_undone = mongoc_error_has_label(reply.get(), "TransientTransactionError") &&
                         !mongoc_error_has_label(reply.get(), "UnknownTransactionCommitResult");
  const bool is_passing = is_among(passing_codes) || is_among(contended_codes) ||
                          error.domain == MONGOC_ERROR_STREAM ||
                          error.domain == MONGOC_ERROR_SERVER_SELECTION;
  Error told{ErrorCode::io, fmt::format("the cluster at {} failed: {}", name_, error.message)};
  if (is_undone && (is_among(contended_codes) || is_among(too_old_codes))) {
    told.code = ErrorCode::conflict;
  } else if (is_among(too_old_codes)) {
    told = {ErrorCode::conflict,
            fmt::format("the snapshot is older than the cluster at {} keeps them; run this again, "
                        "or raise its minSnapshotHistoryWindowInSeconds",
                        name_)};
  } else if (is_among(too_large_codes)) {
    told = {ErrorCode::limit_exceeded, fmt::format("the commit is too long or too large for the "
                                                   "cluster at {}; write fewer rows at a time: {}",
                                                   name_, error.message)};
  } else if (error.domain == MONGOC_ERROR_CLIENT &&
             error.code == MONGOC_ERROR_CLIENT_AUTHENTICATE) {
    told = {ErrorCode::refused,
            fmt::format("the cluster at {} does not accept the user and the password", name_)};
  }
  throw Fault(std::move(told), is_passing, is_undone);
}

}  // namespace regiondb::cluster

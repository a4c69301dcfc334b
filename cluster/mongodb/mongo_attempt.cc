#include "cluster/mongodb/mongo_attempt.h"

#include <utility>

namespace regiondb::cluster {
namespace {

/// Null on failure.
auto start_transaction(mongoc_client_t& client, bson_error_t* error) {
  const Owned<mongoc_read_concern_t, mongoc_read_concern_destroy> snapshot(
      mongoc_read_concern_new());
  mongoc_read_concern_set_level(snapshot.get(), MONGOC_READ_CONCERN_LEVEL_SNAPSHOT);
  const Owned<mongoc_write_concern_t, mongoc_write_concern_destroy> majority(
      mongoc_write_concern_new());
  mongoc_write_concern_set_wmajority(majority.get(), 10'000);
  const Owned<mongoc_read_prefs_t, mongoc_read_prefs_destroy> primary(
      mongoc_read_prefs_new(MONGOC_READ_PRIMARY));
  const Owned<mongoc_transaction_opt_t, mongoc_transaction_opts_destroy> options(
      mongoc_transaction_opts_new());
  mongoc_transaction_opts_set_read_concern(options.get(), snapshot.get());
  mongoc_transaction_opts_set_write_concern(options.get(), majority.get());
  mongoc_transaction_opts_set_read_prefs(options.get(), primary.get());

  Owned<mongoc_client_session_t, mongoc_client_session_destroy> session(
      mongoc_client_start_session(&client, nullptr, error));
  if (session && !mongoc_client_session_start_transaction(session.get(), options.get(), error))
    session.reset();
  return session;
}

}  // namespace

MongoAttempt::MongoAttempt(const Link& link, Erasures& erasures, bool is_read_only)
    : link_(link), erasures_(erasures), is_read_only_(is_read_only), client_(link.client()) {}

Document MongoAttempt::inside(const std::function<Document(Document&)>& request) const try {
  Document options;
  link_.call([&](bson_t* reply, bson_error_t* error) {
    bson_init(reply);
    if (!session_) session_ = start_transaction(*client_, error);
    return session_ && mongoc_client_session_append(session_.get(), options.get(), error);
  });
  return request(options);
} catch (const Fault& fault) {
  // Nothing is applied before the commit.
  may_be_repeated_ = fault.is_undone || fault.is_passing;
  throw;
}

Document MongoAttempt::send(const Document& command) const {
  return inside([&](const Document& options) {
    return link_.send(*client_, command, link_.database(), options);
  });
}

bool MongoAttempt::lock(std::span<const std::string> keys, std::string_view at_most) {
  return std::ranges::all_of(guard_lists(keys), [&](const std::vector<std::string>& ids) {
    Document update("q",
                    Document("_id", Document("$in", ids), "v", Document("$lte", Binary{at_most})),
                    "u", Document("$inc", Document("locks", 1)), "multi", true);
    return send({"update", regions_collection, "updates", list_of(std::move(update))})["n"]
               .number() == std::ssize(ids);
  });
}

void MongoAttempt::commit(Storage::Batch& batch) {
  const auto& body = static_cast<const MongoBatch&>(batch.body());
  if (is_read_only_) engine::fail(ErrorCode::refused, "the store was opened read-only");
  // The catalog first: a lost lease or a rival shows there, before much has been sent.
  for (const char* const collection : {catalog_collection, regions_collection, global_collection})
    write(collection, body);
  if (session_) finish();
  if (body.has_erasures) erasures_.note_new();
}

void MongoAttempt::write(const char* collection, const MongoBatch& batch) const {
  std::vector<const decltype(batch.values)::value_type*> puts;
  std::vector<std::string> deletes;
  for (const auto& change : batch.values) {
    if (collection_of(change.first) != std::string_view(collection)) continue;
    change.second ? puts.push_back(&change) : deletes.push_back(change.first);
  }
  for (const std::vector<std::string>& ids : in_lists(std::move(deletes)))
    send({"delete", collection, "deletes",
          list_of(Document("q", Document("_id", Document("$in", ids)), "limit", 0))});

  constexpr std::size_t most_command_bytes = std::size_t{512} << 10;
  for (auto next = puts.begin(); next != puts.end();) {
    std::vector<Document> updates;
    // A large value goes alone, so that no command outgrows a document.
    for (std::size_t bytes = 0; next != puts.end(); ++next) {
      const auto& [id, value] = **next;
      bytes += id.size() + value->size() + 64;
      if (!updates.empty() && bytes > most_command_bytes) break;
      updates.emplace_back("q", Document("_id", id), "u", Document("v", Binary{*value}), "upsert",
                           true);
    }
    send({"update", collection, "updates", updates, "ordered", false});
  }
}

/// Asking again for a commit does not apply it again.
void MongoAttempt::finish() {
  // MongoDB forgets a transaction after 30 minutes, and then reports it as undone whatever it was.
  const auto trusted_until = std::chrono::system_clock::now() + std::chrono::minutes(10);
  for (Retries tries = link_.retries();;) {
    try {
      link_.call([&](bson_t* reply, bson_error_t* error) {
        return mongoc_client_session_commit_transaction(session_.get(), reply, error);
      });
      return;
    } catch (const Fault& fault) {
      may_be_repeated_ = fault.is_undone && std::chrono::system_clock::now() < trusted_until;
      if (may_be_repeated_) throw;
      tries.after({ErrorCode::unknown_outcome,
                   "the outcome of the commit is unknown: it is applied whole or not at all, so "
                   "look before you run it again; " +
                       fault.error().message});
    }
  }
}

}  // namespace regiondb::cluster

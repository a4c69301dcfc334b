#pragma once

#include <mongoc/mongoc.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "cluster/mongodb/document.h"
#include "cluster/shared_storage.h"

namespace regiondb::cluster {

/// What the cluster or the driver has reported.
class Fault : public Exception {
 public:
  Fault(Error error, bool is_passing, bool is_undone)
      : Exception(std::move(error)), is_passing(is_passing), is_undone(is_undone) {}

  /// The same request may succeed later.
  bool is_passing;
  /// Its transaction has applied nothing, and may be made again.
  bool is_undone;
};

/// The connections to a cluster's routers. Any thread may use it.
class Link {
 public:
  /// A connection, which one thread has for as long as this lives.
  using Client = std::unique_ptr<mongoc_client_t, std::function<void(mongoc_client_t*)>>;

  /// Fails soon if no router answers.
  explicit Link(const std::string& address);

  /// The address without its user, password and options.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& database() const { return database_; }
  [[nodiscard]] Retries retries() const { return Retries(patience_); }
  [[nodiscard]] Client client() const;

  /// Runs a command that may be run twice, again and again while its faults are passing.
  Document run(const Document& command, const std::string& database) const;
  Document run(const Document& command) const { return run(command, database_); }
  /// Once. `options` are the driver's, and may name a session.
  Document send(mongoc_client_t& client, const Document& command, const std::string& database,
                const Document& options = {}) const;
  /// For one of the driver's calls, which fills in a reply and an error, and says if it succeeded.
  Document call(const std::function<bool(bson_t*, bson_error_t*)>& request) const;

 private:
  [[noreturn]] void fail(const bson_error_t& error, const Document& reply) const;

  std::string name_;
  std::string database_;
  std::chrono::milliseconds patience_{};
  Owned<mongoc_client_pool_t, mongoc_client_pool_destroy> pool_;
};

inline Document on_a_majority() { return {"w", "majority", "wtimeout", 30'000}; }

}  // namespace regiondb::cluster

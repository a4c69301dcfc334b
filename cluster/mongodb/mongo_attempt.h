#pragma once

#include "cluster/mongodb/moment.h"
#include "cluster/mongodb/mongo_batch.h"

namespace regiondb::cluster {

class MongoAttempt final : public Attempt, MongoMoment {
 public:
  MongoAttempt(const Link& link, Erasures& erasures, bool is_read_only);

  [[nodiscard]] Storage::Snapshot snapshot() const override {
    return {Storage::Snapshot(), static_cast<const MongoMoment*>(this)};
  }
  bool lock(std::span<const std::string> keys, std::string_view at_most) override;
  void commit(Storage::Batch& batch) override;

 private:
  [[nodiscard]] Document read(Document command) const override { return send(command); }
  void tell(const Document& command) const override { send(command); }

  /// Makes a request in the transaction, with the driver's options for that.
  Document inside(const std::function<Document(Document& options)>& request) const;
  Document send(const Document& command) const;
  void write(const char* collection, const MongoBatch& batch) const;
  void finish();

  const Link& link_;
  Erasures& erasures_;
  bool is_read_only_;
  Link::Client client_;
  /// Destroying it aborts the transaction.
  mutable Owned<mongoc_client_session_t, mongoc_client_session_destroy> session_;
};

}  // namespace regiondb::cluster

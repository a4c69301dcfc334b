#include "cluster/mongodb/mongo_storage.h"
#include "cluster/shared_arbiter.h"
#include "cluster/shared_peers.h"
#include "region/api/foundation.h"

namespace regiondb::region {

void regiondb_open_cluster(const std::string& address, const StoreOptions& options,
                           const std::stop_token& closing, Foundation& foundation) {
  if (!options.rocksdb.empty())
    engine::fail(ErrorCode::unsupported,
                 "a store on a cluster has no RocksDB, so the option rocksdb cannot be set");
  if (options.filter_bytes != 0 && options.filter_bytes != StoreOptions().filter_bytes) {
    engine::fail(
        ErrorCode::unsupported,
        "a store on a cluster has no region filters, so the option filter_bytes cannot be set");
  }
  auto storage = std::make_unique<cluster::MongoStorage>(address, options.read_only);
  auto catalog = std::make_unique<cluster::SharedCatalog>(*storage, options, closing);
  foundation.arbiter = std::make_unique<cluster::SharedArbiter>(*catalog);
  foundation.peers = std::make_unique<cluster::SharedPeers>(*catalog);
  foundation.storage = std::move(storage);
  foundation.catalog = std::move(catalog);
}

}  // namespace regiondb::region

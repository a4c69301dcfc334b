// A backup is what a crash at one moment would have left, so whatever was under way is finished or
// dropped at its next open, in the usual way.

#include "region/jobs/backup.h"

#include "engine/storage/rocksdb/checkpoint.h"
#include "region/catalog/stored_catalog.h"
#include "region/feed/stored_feed.h"

namespace regiondb::region {
namespace {

/// Opens only the storage, so that no build or split starts in the copy.
FeedPosition mark_as_copy(const std::filesystem::path& directory, StoreOptions options) {
  options.create_if_missing = options.read_only = false;
  engine::RocksStorage storage(directory, options);
  std::ignore = load_tables(storage);
  FeedState feed = load_feed_state(storage);
  feed.role = Role::copy;
  Storage::Batch batch(storage);
  store_feed_state(feed, batch);
  storage.write(batch, /*sync=*/true);
  return feed.position();
}

}  // namespace

FeedPosition back_up(Storage& storage, const StoreOptions& options,
                     const std::filesystem::path& destination) {
  auto* const files = dynamic_cast<engine::RocksStorage*>(&storage);
  if (files == nullptr) {
    engine::fail(ErrorCode::unsupported,
                 "a store on a cluster has no backup; use the cluster's own, or export its tables");
  }
  engine::Checkpoint checkpoint(*files, destination);
  const FeedPosition position = mark_as_copy(checkpoint.path(), options);
  checkpoint.finish();
  return position;
}

}  // namespace regiondb::region

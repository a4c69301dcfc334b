#include "tests/storage/contract.h"

#include "cluster/mongodb/mongo_storage.h"
#include "tests/support/place.h"

namespace regiondb::test {
namespace {

std::unique_ptr<engine::Storage> open_mongo(const std::filesystem::path& directory) {
  auto storage =
      std::make_unique<cluster::MongoStorage>(place_for(directory), /*is_read_only=*/false);
  storage->prepare();
  // So that batches and ranges span both shards.
  const std::vector<std::vector<engine::KeyRange>> halves = {{{engine::Family::rows, "\x01", "a"}},
                                                             {{engine::Family::rows, "a"}}};
  storage->spread(halves);
  return storage;
}

INSTANTIATE_TEST_SUITE_P(Cluster, StorageContract, testing::Values(BackEnd{"MongoDB", open_mongo}));

}  // namespace
}  // namespace regiondb::test

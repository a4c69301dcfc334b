#include "tests/storage/contract.h"

#include "engine/storage/rocksdb/rocks_storage.h"

namespace regiondb::test {
namespace {

std::unique_ptr<engine::Storage> open_rocks(const std::filesystem::path& directory) {
  return std::make_unique<engine::RocksStorage>(directory, StoreOptions());
}

INSTANTIATE_TEST_SUITE_P(Local, StorageContract, testing::Values(BackEnd{"RocksDB", open_rocks}));

}  // namespace
}  // namespace regiondb::test

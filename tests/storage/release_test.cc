// What must hold under every release of RocksDB.

#include <gtest/gtest.h>
#include <rocksdb/version.h>

#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/faults/driver/faulty_disk.h"
#include "tests/storage/keys.h"
#include "tests/support/store_test.h"

namespace regiondb::test {
namespace {

TEST(AnyRocksDb, WritesTableFormat5) {
  FaultyDisk disk;
  RocksStorage storage(disk.path(), {.rocksdb = "block_based_table_factory={block_size=512}"},
                       disk.env());
  put_keys(storage, 0, 10);
  storage.compact();
  put_keys(storage, 0, 10);
  storage.flush();
  ingest_keys(storage, 10, 200'000);

  int tables = 0;
  for (const auto& [name, bytes] : disk.image(Crash::kill)) {
    if (!name.ends_with(".sst")) continue;
    ++tables;
    // The version comes before the last eight bytes.
    EXPECT_EQ(bytes.at(bytes.size() - 12), 5) << name;
  }
  EXPECT_GE(tables, 3);
}

TEST(AnyRocksDb, RefusesLaterFormatsAndOptionsByName) {
  const TemporaryDirectory folder;
  for (const auto& [setting, name] : std::map<std::string, std::string>{
           {"async_wal_precreate=true", "async_wal_precreate"},
           {"compression=kZSTD; reuse_manifest_on_open = true", "reuse_manifest_on_open"},
           {"{track_and_verify_wals=true}", "track_and_verify_wals"},
           {"block_based_table_factory={format_version=6}", "format_version"},
           {"block_based_table_factory={separate_key_value_in_data_block=true}", "separate_key"},
           {"block_based_table_factory.uniform_cv_threshold=0.2", "uniform_cv_threshold"},
           {"table_factory={id=BlockBasedTable;format_version=5;uniform_cv_threshold=0.2}",
            "uniform_cv_threshold"}}) {
    EXPECT_TRUE(
        fails(Store::open(folder.path(), {.rocksdb = setting}), ErrorCode::invalid_argument, name))
        << setting;
  }
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(AnyRocksDb, TakesSafeOptions) {
  std::vector<std::string> settings = {
      "compression=kZSTD;compression_opts={level=1;max_dict_bytes=4096};max_open_files=-1",
      "compression_per_level=kNoCompression:kLZ4Compression;db_host_id={a=b}",
      "allow_mmap_reads=true;compression=kNoCompression;",
      "block_based_table_factory={index_type=kBinarySearch;filter_policy=ribbonfilter:10}",
      "block_based_table_factory={partition_filters=false;block_cache={capacity=1M}}",
      "block_based_table_factory={cache_index_and_filter_blocks=false;format_version=4}",
      "block_based_table_factory.block_size=512"};
  if (ROCKSDB_MAJOR >= 9) settings.emplace_back("block_protection_bytes_per_key=1");

  for (const std::string& setting : settings) {
    SCOPED_TRACE(setting);
    FaultyDisk disk;
    RocksStorage storage(disk.path(), {.rocksdb = setting}, disk.env());
    put_keys(storage, 0, 3000);
    storage.compact();
    EXPECT_TRUE(has_key(storage, 1234));
    EXPECT_EQ(count_keys(storage), 3000);
  }
}

TEST(AnyRocksDb, LeavesLevel0InAnOrderThatAnyOtherAccepts) {
  const TemporaryDirectory folder;
  {
    RocksStorage storage(folder.path(), {});
    ingest_keys(storage, 0, 300'000);
    // This write is older than the files, and is flushed after they have been merged.
    put_keys(storage, 400'000, 400'001);
    for (int file = 0; file < 8; ++file) {
      engine::SortedRun run(storage, Family::rows);
      run.add(numbered_key(file), numbered_key(file));
      storage.ingest({&run, 1});
    }
    while (!storage.settled()) std::this_thread::yield();
    put_keys(storage, 400'001, 400'002);
    storage.stop_reclaiming();
  }
  // The system's ldb, which may be older than our RocksDB.
  const std::string command =
      fmt::format("ldb --db='{}' --try_load_options=false --column_family=rows get {}",
                  folder.path().string(), numbered_key(400'000));
  // NOLINTNEXTLINE(bugprone-command-processor): the command is our own.
  EXPECT_EQ(std::system(command.c_str()), 0);
}

}  // namespace
}  // namespace regiondb::test

#include <fmt/format.h>
#include <gflags/gflags.h>
#include <sqlite3.h>
#include <wiredtiger.h>

#include <stdexcept>

#include "bench/measure.h"
#include "regiondb/store.h"

DEFINE_uint64(rows, 2'000'000, "The usual number of rows; some parts use a share or a multiple");
DEFINE_uint64(row_bytes, 200, "The size of a row");
DEFINE_uint64(indexes, 3, "The number of indexes, from 0 to 10");
DEFINE_string(keys, "random", "The order of primary keys: random or time");
DEFINE_string(cache_bytes, "64MB", "regiondb's and RocksDB's cache");
DEFINE_string(write_buffer_bytes, "128MB",
              "Their write buffers. The other engines get the sum of both");
DEFINE_string(rocksdb, "", "RocksDB options for regiondb and RocksDB, as name=value;...");

namespace regiondb::bench {
namespace {

Setup setup_from_flags() {
  Setup setup{{FLAGS_rows, FLAGS_row_bytes, FLAGS_indexes, FLAGS_keys == "time"},
              {.sync = false, .rocksdb = FLAGS_rocksdb}};
  setup.options.set("cache_bytes", FLAGS_cache_bytes).value();
  setup.options.set("write_buffer_bytes", FLAGS_write_buffer_bytes).value();
  const std::pair<bool, const char*> rules[] = {
      {FLAGS_rows >= 2000, "--rows must be at least 2000"},
      {FLAGS_row_bytes >= 40 && FLAGS_row_bytes <= 1'000'000,
       "--row_bytes must be from 40 to 1000000"},
      {FLAGS_indexes <= most_indexes, "--indexes must be from 0 to 10"},
      {FLAGS_row_bytes > setup.workload.number_bytes(), "--row_bytes is too small for --indexes"},
      {FLAGS_keys == "random" || FLAGS_keys == "time", "--keys must be random or time"},
  };
  for (const auto& [kept, rule] : rules) {
    if (!kept) throw std::invalid_argument(rule);
  }
  return setup;
}

void run_benchmarks(const Setup& setup) {
  benchmark::AddCustomContext(
      "versions", fmt::format("regiondb {}, RocksDB {}, SQLite {}, WiredTiger {}.{}.{}", version(),
                              rocksdb_version(), sqlite3_libversion(), WIREDTIGER_VERSION_MAJOR,
                              WIREDTIGER_VERSION_MINOR, WIREDTIGER_VERSION_PATCH));
  add_writes(setup);
  add_amplification(setup);
  add_search(setup);
  add_dead_rows(setup);
  add_retention(setup);
  add_queries(setup);
  if (setup.workload.indexes > 0) {
    add_reads(setup);
    add_split(setup);
    add_growth(setup);
    add_transactions(setup);
    add_mixes(setup);
    add_scale(setup);
  }
  benchmark::RunSpecifiedBenchmarks();
}

void print_help() {
  gflags::ShowUsageWithFlagsRestrict("regiondb_bench", "bench/main.cc");
  benchmark::PrintDefaultHelp();
}

}  // namespace
}  // namespace regiondb::bench

int main(int argc, char** argv) {
  int status = 0;
  try {
    gflags::SetUsageMessage("measures regiondb beside its peers, in folders under TMPDIR");
    benchmark::Initialize(&argc, argv, regiondb::bench::print_help);
    gflags::ParseCommandLineFlags(&argc, &argv, /*remove_flags=*/true);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
    regiondb::bench::run_benchmarks(regiondb::bench::setup_from_flags());
  } catch (const std::exception& failure) {
    fmt::print(stderr, "regiondb_bench: {}\n", failure.what());
    status = 1;
  }
  // The cases hold open stores, which must close before RocksDB's own statics go.
  benchmark::ClearRegisteredBenchmarks();
  return status;
}

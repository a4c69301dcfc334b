// New rows into an empty table with its indexes, beside the peers.

#include <fmt/format.h>

#include "bench/measure.h"

namespace regiondb::bench {
namespace {

/// `fill` returns its seconds. Bytes include the work that it left for later, and its time does
/// not.
void add_filling(std::string_view work, const char* name, const Setup& setup,
                 const std::function<double(Engine&, Counters&)>& fill) {
  add_job(fmt::format("writes/{}/{}", work, name), setup.workload, [=](Counters& counters) {
    const std::unique_ptr<Engine> engine = open_engine(name, setup);
    const double before = bytes_written();
    const double seconds = fill(*engine, counters);
    counters["settle_seconds"] = seconds_of([&] { engine->settle(); });
    counters["written"] = (bytes_written() - before) / setup.workload.bytes();
    counters["space"] = engine->folder.bytes() / setup.workload.bytes();
    expect_rows(*engine);
    return seconds;
  });
}

void add_batches(std::string_view work, const Setup& setup, std::size_t batch_rows,
                 std::initializer_list<const char*> engines) {
  for (const char* const name : engines) {
    add_filling(work, name, setup, [=](Engine& engine, Counters& counters) {
      Timings timings = write_rows(engine, batch_rows);
      counters["p99_ms"] = 1000 * timings.quantile(0.99);
      counters["longest_ms"] = 1000 * timings.quantile(1);
      return timings.total();
    });
  }
}

}  // namespace

void add_writes(const Setup& setup) {
  add_batches("batches of 100", setup, 100,
              {"regiondb", "RocksDB", "RocksDB hand-kept", "SQLite", "WiredTiger B-tree",
               "WiredTiger LSM", "WiredTiger LSM large cache"});
  add_batches("single rows", setup, 1,
              {"regiondb", "regiondb SQL", "RocksDB", "RocksDB hand-kept", "SQLite",
               "WiredTiger B-tree", "WiredTiger LSM"});

  // The disk sets the pace of these, so fewer rows do.
  Setup synced = setup;
  synced.options.sync = true;
  const auto durable = {"regiondb", "RocksDB hand-kept", "SQLite", "WiredTiger B-tree"};
  synced.workload.rows = setup.workload.rows / 20;
  add_batches("synced batches of 100", synced, 100, durable);
  synced.workload.rows = setup.workload.rows / 1000;
  add_batches("synced single rows", synced, 1, durable);

  for (const char* const name : {"regiondb", "SQLite"}) {
    add_filling("bulk load", name, setup, [](Engine& engine, Counters& /*counters*/) {
      return seconds_of([&] { engine.load(); });
    });
  }
}

}  // namespace regiondb::bench

// New rows into an empty table with its indexes, beside the peers.

#include <fmt/format.h>

#include "bench/measure.h"

namespace regiondb::bench {
namespace {

/// Time and bytes run until the store has settled.
void add_filling(std::string_view work, const char* name, const Setup& setup,
                 const std::function<void(Engine&, Counters&)>& fill) {
  add_job(fmt::format("writes/{}/{}", work, name), setup.workload, [=](Counters& counters) {
    const std::unique_ptr<Engine> engine = open_engine(name, setup);
    const double bytes_before = bytes_written();
    const double processor_before = processor_seconds();
    const double writing = seconds_of([&] { fill(*engine, counters); });
    const double settling = seconds_of([&] { engine->settle(); });
    counters["settle_seconds"] = settling;
    counters["processor_us"] =
        1e6 * (processor_seconds() - processor_before) / static_cast<double>(setup.workload.rows);
    counters["written"] = (bytes_written() - bytes_before) / setup.workload.bytes();
    counters["space"] = engine->folder.bytes() / setup.workload.bytes();
    expect_rows(*engine);
    return writing + settling;
  });
}

void add_batches(std::string_view work, const Setup& setup, std::size_t batch_rows,
                 std::initializer_list<const char*> engines, int threads = 1) {
  for (const char* const name : engines) {
    add_filling(work, name, setup, [=](Engine& engine, Counters& counters) {
      Timings timings = write_rows(engine, batch_rows, threads);
      counters["writing_seconds"] = timings.total();
      counters["p99_ms"] = 1000 * timings.quantile(0.99);
      counters["longest_ms"] = 1000 * timings.quantile(1);
    });
  }
}

}  // namespace

void add_writes(const Setup& setup) {
  add_batches("batches of 100", setup, 100,
              {"regiondb", "RocksDB", "RocksDB hand-kept", "SQLite", "WiredTiger B-tree",
               "WiredTiger LSM"});
  add_batches("single rows", setup, 1,
              {"regiondb", "regiondb SQL", "RocksDB", "RocksDB hand-kept", "SQLite",
               "WiredTiger B-tree", "WiredTiger LSM"});

  for (const int threads : {2, 8}) {
    add_batches(fmt::format("batches of 100, {} threads", threads), setup, 100, {"regiondb"},
                threads);
    add_batches(fmt::format("single rows, {} threads", threads), setup, 1, {"regiondb"}, threads);
  }

  // The disk sets the pace of these, so fewer rows do.
  Setup synced = setup;
  synced.options.sync = true;
  const auto durable = {"regiondb", "RocksDB hand-kept", "SQLite", "WiredTiger B-tree"};
  synced.workload.rows = setup.workload.rows / 20;
  add_batches("synced batches of 100", synced, 100, durable);
  synced.workload.rows = setup.workload.rows / 1000;
  add_batches("synced single rows", synced, 1, durable);

  for (const char* const name : {"regiondb bulk loaded", "SQLite", "SQLite without rowid"}) {
    add_filling("bulk load", name, setup,
                [](Engine& engine, Counters& /*counters*/) { engine.load(); });
  }
}

}  // namespace regiondb::bench

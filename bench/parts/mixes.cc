// Mixes like YCSB's workloads A, B and E, on rows that have ten times the bytes of the cache.

#include <fmt/format.h>

#include <algorithm>

#include "bench/measure.h"

namespace regiondb::bench {
namespace {

struct Mix {
  const char* name;
  std::uint64_t updates_in_100;
  /// A read takes this many rows from an index; 0 for one row by its key.
  std::size_t range_rows;
};

void run_mix(benchmark::State& state, const Mix& mix, Engine& engine, const Model& model) {
  const Workload& workload = engine.setup.workload;
  const std::unique_ptr<Client> client = engine.connect();
  for ([[maybe_unused]] const auto step : state) {
    const Record record = workload.record(skewed_below(workload.rows, random_bits()));
    if (random_bits() % 100 < mix.updates_in_100) {
      client->update(record.id, static_cast<std::int64_t>(random_bits()));
    } else if (mix.range_rows == 0) {
      expect(client->get(record.id).rows == 1, mix.name);
    } else {
      const Question question = model.ask(random_bits(), mix.range_rows);
      expect(client->rows_between(question.min, question.max).rows == mix.range_rows, mix.name);
    }
  }
}

}  // namespace

void add_mixes(Setup setup) {
  setup.workload.rows /= 2;
  setup.options.cache_bytes =
      std::max<std::uint64_t>(setup.workload.rows * setup.workload.row_bytes / 10, 4 << 20);
  for (const bool sync : {false, true}) {
    setup.options.sync = sync;
    const auto loaded = std::make_shared<LoadedEngines>(setup);
    for (const Mix mix : {Mix{"A", 50, 0}, Mix{"B", 5, 0}, Mix{"E", 5, 10}}) {
      for (const int threads : {1, 2, 8}) {
        for (const char* const name : {"regiondb", "SQLite", "WiredTiger B-tree"}) {
          const std::string title = fmt::format("mixes/{}{}, {} thread{}/{}", sync ? "synced " : "",
                                                mix.name, threads, threads > 1 ? "s" : "", name);
          add_loop(title, setup.workload, [=](benchmark::State& state) {
            run_mix(state, mix, loaded->named(name), loaded->model());
          })->Threads(threads);
        }
      }
    }
  }
}

}  // namespace regiondb::bench

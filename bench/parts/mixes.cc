// Mixes like YCSB's workloads A, B and E, with keys chosen by Zipf's law.

#include <fmt/format.h>

#include "bench/measure.h"

namespace regiondb::bench {
namespace {

struct Mix {
  const char* name;
  std::uint64_t updates_in_100;
  /// A read takes this many rows from an index; 0 for one row by its key.
  std::size_t range_rows;
};

void run_mix(benchmark::State& state, const Mix& mix, LoadedEngines& loaded,
             const std::string& name) {
  const Workload& workload = loaded.named(name).setup.workload;
  Client& client = loaded.client(name, state.thread_index(), state.threads());
  const Model& model = loaded.model();
  const auto call = [&] {
    const std::uint64_t number = skewed_below(workload.rows, random_bits());
    if (random_bits() % 100 < mix.updates_in_100) {
      client.update(workload.record(number).id, static_cast<std::int64_t>(random_bits()));
    } else if (mix.range_rows == 0) {
      expect(client.get(workload.record(number).id).rows == 1, mix.name);
    } else {
      const Question question = model.ask(scatter(number), mix.range_rows);
      expect(client.rows_between(question.min, question.max).rows == mix.range_rows, mix.name);
    }
  };
  loaded.warm_up(name, client, mix.name, call);
  for ([[maybe_unused]] const auto step : state) call();
}

}  // namespace

void add_mixes(Setup setup) {
  for (const bool sync : {false, true}) {
    setup.options.sync = sync;
    const auto loaded = std::make_shared<LoadedEngines>(setup);
    for (const Mix mix : {Mix{"A", 50, 0}, Mix{"B", 5, 0}, Mix{"E", 5, 10}}) {
      for (const int threads : {1, 2, 8}) {
        for (const char* const name : {"regiondb", "SQLite", "WiredTiger B-tree"}) {
          const std::string title = fmt::format("mixes/{}{}, {} thread{}/{}", sync ? "synced " : "",
                                                mix.name, threads, threads > 1 ? "s" : "", name);
          add_loop(title, setup.workload, [=](benchmark::State& state) {
            run_mix(state, mix, *loaded, name);
          })->Threads(threads);
        }
      }
    }
  }
}

}  // namespace regiondb::bench

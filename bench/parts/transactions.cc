// Transfers between random rows, and statements in a store of many tables.

#include <fmt/format.h>

#include "bench/engines/regiondb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

void run_transfers(benchmark::State& state, LoadedEngines& loaded, const std::string& name) {
  const Workload& workload = loaded.named(name).setup.workload;
  Client& client = loaded.client(name, state.thread_index(), state.threads());
  const auto id = [&](std::uint64_t number) { return workload.record(number % workload.rows).id; };
  const auto transfer = [&] {
    const std::uint64_t from = random_bits() % workload.rows;
    client.transfer(id(from), id(from + 1 + random_bits() % (workload.rows - 1)));
  };
  loaded.warm_up(name, client, "transfer", transfer);
  for ([[maybe_unused]] const auto step : state) transfer();
  if (state.threads() > 1) return;
  const auto [first, second] = client.transfer(id(0), id(1));
  expect(client.transfer(id(0), id(1)) == Balances{first - 1, second + 1}, "transfer");
}

void add_statements(const Setup& setup, std::uint64_t tables) {
  const auto engine = std::make_shared<std::optional<Regiondb>>();
  add_loop(
      fmt::format("transactions/unprepared statement/{} tables", tables), setup.workload,
      [=](benchmark::State& state) {
        const bool is_new = !engine->has_value();
        Session session((is_new ? engine->emplace(setup) : engine->value()).store);
        for (std::uint64_t table = 0; is_new && table < tables; ++table) {
          session.execute(fmt::format("CREATE TABLE t{} (id BIGINT PRIMARY KEY)", table)).value();
        }
        for ([[maybe_unused]] const auto step : state) {
          const std::string sql = fmt::format("UPSERT INTO t{} VALUES (1)", random_bits() % tables);
          expect(session.execute(sql).value().changed() == 1, sql);
        }
      });
}

}  // namespace

void add_transactions(const Setup& setup) {
  const auto loaded = std::make_shared<LoadedEngines>(setup);
  for (const int threads : {1, 2}) {
    for (const char* const name : {"regiondb", "regiondb SQL", "SQLite"}) {
      add_loop(fmt::format("transactions/transfer{}/{}", threads > 1 ? ", 2 threads" : "", name),
               setup.workload,
               [=](benchmark::State& state) { run_transfers(state, *loaded, name); })
          ->Threads(threads);
    }
  }
  for (const std::uint64_t tables : {100, 5000}) add_statements(setup, tables);
}

}  // namespace regiondb::bench

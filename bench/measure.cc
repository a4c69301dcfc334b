#include "bench/measure.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "bench/engines/regiondb.h"

namespace regiondb::bench {

void add_job(const std::string& name, const Workload& workload,
             const std::function<double(Counters&)>& job) {
  const auto run = [rows = static_cast<double>(workload.rows), job](benchmark::State& state) {
    for ([[maybe_unused]] const auto once : state) {
      const double seconds = job(state.counters);
      state.SetIterationTime(seconds);
      state.counters["rows"] = rows;
      state.counters["rate"] = rows / seconds;
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->MeasureProcessCPUTime()
      ->Unit(benchmark::kSecond);
}

benchmark::internal::Benchmark* add_loop(const std::string& name, const Workload& workload,
                                         const std::function<void(benchmark::State&)>& loop) {
  const auto run = [rows = static_cast<double>(workload.rows), loop](benchmark::State& state) {
    loop(state);
    state.counters["rows"] = {rows, benchmark::Counter::kAvgThreads};
    state.counters["rate"] = {static_cast<double>(state.iterations()), benchmark::Counter::kIsRate};
  };
  return benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

double Timings::total() const { return std::reduce(seconds_.begin(), seconds_.end()); }

double Timings::quantile(double share) {
  const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(count() - 1));
  std::ranges::nth_element(seconds_, seconds_.begin() + rank);
  return seconds_[rank];
}

Timings write_rows(Engine& engine, std::size_t batch_rows, int threads) {
  const Workload& workload = engine.setup.workload;
  std::atomic<std::uint64_t> next_row = 0;
  const auto write = [&] {
    const std::unique_ptr<Client> client = engine.connect();
    client->share_memory(threads);
    Timings timings;
    std::vector<Record> batch;
    for (std::uint64_t row = 0; (row = next_row.fetch_add(batch_rows)) < workload.rows;
         batch.clear()) {
      while (batch.size() < batch_rows && row < workload.rows)
        batch.push_back(workload.record(row++));
      timings.time([&] { client->write(batch); });
    }
    return timings;
  };
  std::vector<std::future<Timings>> others(threads - 1);
  for (auto& other : others) other = std::async(std::launch::async, write);
  Timings timings = write();
  for (auto& other : others) timings.add(other.get());
  return timings;
}

void expect(bool right, std::string_view what) {
  if (!right) throw std::runtime_error("wrong answer: " + std::string(what));
}

void expect_rows(Engine& engine) {
  const Workload& workload = engine.setup.workload;
  const std::unique_ptr<Client> client = engine.connect();
  for (std::uint64_t number = 0; number < workload.rows; number += 1 + workload.rows / 1000) {
    const Record record = workload.record(number);
    expect(client->get(record.id) == Digest::of(record), "a row by its key");
    if (workload.indexes == 0) continue;
    expect(client->rows_between(record.values[0], record.values[0]) == Digest::of(record),
           "a row by its index");
  }
}

Engine& LoadedEngines::named(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Engine>& engine = engines_[name];
  if (!engine) {
    engine = open_engine(name, setup_);
    engine->load();
    engine->pack();
    engine->settle();
  }
  return *engine;
}

Client& LoadedEngines::client(const std::string& name, int number, int clients) {
  Engine& engine = named(name);
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Client>& client = clients_[{name, number, clients}];
  if (!client) {
    client = engine.connect();
    client->share_memory(clients);
  }
  return *client;
}

void LoadedEngines::warm_up(const std::string& name, Client& client, const std::string& work,
                            const std::function<void()>& call) {
  if (const std::scoped_lock lock(mutex_); std::exchange(last_work_[&client], work) == work) return;
  const auto* const ours = dynamic_cast<Regiondb*>(&named(name));
  const double half = 1.5e-6 * static_cast<double>(setup_.workload.rows);
  for (double seconds = 0; seconds < half;) seconds += seconds_of(call);
  if (ours != nullptr) ours->store.settle().value();
  for (double seconds = 0; seconds < half;) seconds += seconds_of(call);
}

const Model& LoadedEngines::model() {
  const std::scoped_lock lock(mutex_);
  return model_ ? *model_ : model_.emplace(setup_.workload);
}

std::uint64_t random_bits() {
  static std::atomic<std::uint64_t> threads;
  thread_local std::uint64_t count = ++threads << 40;
  return scatter(++count);
}

}  // namespace regiondb::bench

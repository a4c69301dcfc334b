#pragma once

// What the parts share. Each result is named "part/case/engine", and has the counters `rows`, the
// size of its table, and `rate`, what it did in a second.

#include <benchmark/benchmark.h>

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "bench/engines/engine.h"

namespace regiondb::bench {

void add_amplification(const Setup& setup);
void add_dead_rows(const Setup& setup);
void add_growth(Setup setup);
void add_mixes(Setup setup);
void add_queries(const Setup& setup);
void add_reads(const Setup& setup);
void add_retention(const Setup& setup);
void add_scale(const Setup& setup);
void add_search(Setup setup);
void add_split(Setup setup);
void add_transactions(const Setup& setup);
void add_writes(const Setup& setup);

using Counters = benchmark::UserCounters;

/// For work that is done once a repetition. It returns the seconds that count.
void add_job(const std::string& name, const Workload& workload,
             const std::function<double(Counters&)>& job);
/// For a short step, which is repeated until its rate is steady. `loop` loops over the state.
benchmark::internal::Benchmark* add_loop(const std::string& name, const Workload& workload,
                                         const std::function<void(benchmark::State&)>& loop);

/// The seconds that each of many calls took.
class Timings {
 public:
  void time(const auto& call) { seconds_.push_back(seconds_of(call)); }
  [[nodiscard]] std::size_t count() const { return seconds_.size(); }
  void add(const Timings& more) {
    seconds_.insert(seconds_.end(), more.seconds_.begin(), more.seconds_.end());
  }
  [[nodiscard]] double total() const;
  /// The time that this share of them kept within.
  double quantile(double share);

 private:
  std::vector<double> seconds_;
};

/// Writes the workload's rows.
Timings write_rows(Engine& engine, std::size_t batch_rows, int threads = 1);

/// Throws unless the answer is right.
void expect(bool right, std::string_view what);
/// Checks a sample of the workload's rows, by key and by index.
void expect_rows(Engine& engine);

/// Loads each engine when it is first asked for, and keeps it for other cases. Any thread may ask.
class LoadedEngines {
 public:
  explicit LoadedEngines(Setup setup) : setup_(std::move(setup)) {}
  Engine& named(const std::string& name);
  /// That one of so many. It is kept too, and with it any cache of its own.
  Client& client(const std::string& name, int number, int clients);
  /// Unless the client's last `work` was the same, repeats `call` until the caches suit it, and
  /// lets the engine do what the reads have called for.
  void warm_up(const std::string& name, Client& client, const std::string& work,
               const std::function<void()>& call);
  const Model& model();

 private:
  Setup setup_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Engine>> engines_;
  std::map<std::tuple<std::string, int, int>, std::unique_ptr<Client>> clients_;
  std::map<const Client*, std::string> last_work_;
  std::optional<Model> model_;
};

/// Other bits at each call, so that no repetition finds its answers in a cache.
std::uint64_t random_bits();

}  // namespace regiondb::bench

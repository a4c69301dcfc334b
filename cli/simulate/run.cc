#include "cli/simulate/run.h"

#include <algorithm>
#include <future>
#include <utility>

#include "cli/failure.h"
#include "cli/simulate/ageing.h"
#include "cli/simulate/rewrite_counter.h"
#include "cli/simulate/workload.h"
#include "regiondb/store.h"

namespace regiondb::cli::simulate {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t max_steps = 120;
/// Fewer would make a step's percentiles and shares mostly noise.
constexpr std::uint64_t min_step_operations = 200;
/// At most about this many in a step, from all threads.
constexpr std::uint64_t sampled_ids = 4096;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// One thread's share of the run.
class Client {
 public:
  Client(const Settings& settings, std::uint64_t thread, Table table)
      : settings_(settings),
        table_(std::move(table)),
        workload_(settings, thread),
        next_number_(thread) {}

  /// Does those of its operations whose numbers are below `end`.
  Tally run_until(std::uint64_t end, const std::stop_token& stop) {
    Tally tally;
    some_ids_.clear();
    const std::uint64_t stride = (end - std::min(end, next_number_)) / sampled_ids + 1;
    for (; next_number_ < end; next_number_ += settings_.threads) {
      if (stop.stop_requested()) fail(ErrorCode::cancelled, "the simulation was stopped");
      const Operation operation = workload_.next(next_number_);
      ++tally.actions[static_cast<std::size_t>(operation.action)];
      if (operation.action != Action::lookup) {
        if (tally.writes.count() % stride == 0)
          some_ids_.push_back(static_cast<std::int64_t>(operation.id));
        tally.writes.add(write(operation));
      } else if (settings_.indexes == 0) {
        get(operation, tally);
      } else {
        look_up(operation, tally);
      }
    }
    return tally;
  }

  [[nodiscard]] const Workload& workload() const { return workload_; }
  Model& model() { return workload_.model(); }
  /// A sample of the rows written by the last `run_until`.
  [[nodiscard]] const std::vector<std::int64_t>& some_ids() const { return some_ids_; }

 private:
  Clock::duration write(const Operation& operation) {
    const bool erases = operation.action == Action::erase;
    const Fields row = erases ? Fields() : model().maker().row(operation.id, operation.version);
    const auto start = Clock::now();
    if (erases) {
      table_.erase({operation.id}).value();
    } else {
      (operation.action == Action::insert ? table_.insert(row) : table_.upsert(row)).value();
    }
    return Clock::now() - start;
  }

  void get(const Operation& operation, Tally& tally) {
    const auto start = Clock::now();
    const std::optional<Row> row = table_.get({operation.id}).value();
    tally.lookups.add(Clock::now() - start);
    ++tally.regions_sought;
    model().check_get(operation.id, row ? &*row : nullptr);
  }

  void look_up(const Operation& operation, Tally& tally) {
    Scan scan{.index = RowMaker::index_name(operation.index)};
    const std::string text = RowMaker::tag_text(operation.tag);
    const bool is_search = settings_.index_kind == IndexKind::search;
    if (is_search) {
      scan.match = operation.is_range ? text + '*' : text;
    } else {
      scan.ranges = {operation.is_range ? Range::between(text, text + '9') : Range::equal({text})};
    }
    std::vector<Row> answer;
    const auto start = Clock::now();
    Cursor cursor = table_.scan(scan).value();
    for (const Row& row : cursor) answer.push_back(row);
    tally.lookups.add(Clock::now() - start);
    tally.regions_sought += cursor.counters().regions_sought;
    tally.regions_skipped += cursor.counters().regions_skipped;
    if (operation.is_range)
      return model().check_range(operation.index, operation.tag, answer, !is_search);
    model().check_lookup(operation.index, operation.tag, answer);
  }

  const Settings& settings_;
  Table table_;
  Workload workload_;
  std::uint64_t next_number_;
  std::vector<std::int64_t> some_ids_;
};

Tally run_clients_until(std::vector<Client>& clients, std::uint64_t end,
                        const std::stop_token& stop) {
  std::vector<std::future<Tally>> tallies;
  tallies.reserve(clients.size());
  for (Client& client : clients) {
    tallies.push_back(std::async(std::launch::async, &Client::run_until, &client, end, stop));
  }
  Tally total;
  for (auto& tally : tallies) total += tally.get();
  return total;
}

/// With nothing running, the table must hold the models' rows and no others.
void check_table(const Table& table, const std::vector<Client>& clients, std::uint64_t rows) {
  std::uint64_t found = 0;
  std::vector<Row> states;
  const auto check_row = [&] {
    clients[id_of(states.back()) % clients.size()].workload().model().check_states(states);
    states.clear();
    ++found;
  };
  for (const Row& row :
       table.scan({.all_versions = table.schema().value()->table.retention.is_timed()}).value()) {
    if (!states.empty() && id_of(row) != id_of(states.back())) check_row();
    states.push_back(row);
  }
  if (!states.empty()) check_row();
  if (found != rows) {
    fail(ErrorCode::corruption, "mismatch in the last scan: {} rows instead of {}", found, rows);
  }
}

}  // namespace

// The threads meet at the end of each step. That keeps them at the same point of the key pattern,
// and lets this thread read their tallies and models without a lock.
Record run_simulation(const Settings& settings, const std::filesystem::path& directory,
                      StoreOptions options, const JobOptions& job) {
  RewriteCounter rewrites;
  options.listener = [&rewrites](const Event& event) { rewrites.hear(event); };
  Ageing ageing(settings);
  options.clock = [&ageing] { return ageing.now(); };
  const Store store = Store::open(directory, std::move(options)).value();
  const RowMaker maker(settings);
  const Table table = store.create_table(maker.table()).value();
  for (std::size_t index = 0; index < settings.indexes; ++index) {
    table.create_index(maker.index(index)).value();
  }
  std::vector<Client> clients;
  clients.reserve(settings.threads);
  while (clients.size() < settings.threads) clients.emplace_back(settings, clients.size(), table);

  std::vector<Model*> models;
  models.reserve(clients.size());
  for (Client& client : clients) models.push_back(&client.model());

  const std::uint64_t phases = settings.mixes.size();
  const std::uint64_t phase_steps =
      std::clamp<std::uint64_t>(settings.operations / min_step_operations, phases, max_steps) /
      phases;
  const std::uint64_t steps = phase_steps * phases;
  Record record{.settings = settings};
  const bool salted = settings.salt_buckets > 0;
  std::vector<RegionInfo> regions = table.regions().value();
  const auto start = Clock::now();
  for (std::uint64_t number = 1; number <= steps; ++number) {
    const auto step_start = Clock::now();
    Step step{.tally = run_clients_until(clients, settings.operations * number / steps, job.stop)};
    record.busy_seconds += seconds_since(step_start);
    ageing.end_step(settings.operations * number / steps, table, models);
    if (number % phase_steps == 0) store.wait_for_background_work({.stop = job.stop}).value();
    std::vector<std::int64_t> some_ids;
    for (const Client& client : clients) {
      step.rows += client.workload().model().rows().size();
      some_ids.insert(some_ids.end(), client.some_ids().begin(), client.some_ids().end());
    }
    const std::vector<RegionInfo> before = std::exchange(regions, table.regions().value());
    step.loads =
        measure_loads(before, regions, step.tally.writes.count(), std::move(some_ids), salted);
    step.regions = regions.size();
    step.rewrites = rewrites.take();
    step.end_seconds = seconds_since(start);
    record.add(std::move(step));
    job.progress(ratio(number, steps));
  }
  for (const Client& client : clients) record.digest ^= client.workload().digest();
  record.end_regions = measure_loads(regions, regions, 0, {}, salted);
  record.statistics = store.statistics();

  check_table(table, clients, record.steps.back().rows);
  record.verified = store.verify({.job = {.stop = job.stop}}).value();
  if (!record.verified.sound()) {
    fail(ErrorCode::corruption, "verify found problems ({} in all), first: {}",
         record.verified.problem_count, record.verified.problems.at(0));
  }
  return record;
}

}  // namespace regiondb::cli::simulate

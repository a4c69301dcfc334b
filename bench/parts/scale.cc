// The time a row and the peak memory of each long job, at the usual size and at ten times that.

#include "bench/engines/regiondb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

void sort_all_rows(const Regiondb& engine) {
  Session session(engine.store);
  std::uint64_t rows = 0;
  std::string previous;
  for (const Row& row : session.execute("SELECT * FROM t ORDER BY body").value()) {
    const std::string& body = row.values().back().as<std::string>();
    expect(previous <= body, "the order of a sort");
    previous = body;
    ++rows;
  }
  expect(rows == engine.setup.workload.rows, "the rows of a sort");
}

double run_long_jobs(const Setup& setup, Counters& counters) {
  const Workload& workload = setup.workload;
  Regiondb engine(setup);
  const Table& table = engine.table;
  double total = 0;
  const auto measure = [&](const std::string& job, const auto& work) {
    forget_peak_memory();
    const double seconds = seconds_of(work);
    engine.settle();
    counters[job + "_us"] = 1e6 * seconds / static_cast<double>(workload.rows);
    counters[job + "_mb"] = peak_memory_bytes() / (1 << 20);
    total += seconds;
  };

  const Key middle = {workload.boundary(1, 2)};
  measure("load", [&] { engine.load(); });
  measure("split", [&] { table.split_at(middle).value(); });
  measure("merge", [&] { table.merge_at(middle).value(); });
  measure("verify", [&] { expect(engine.store.verify().value().sound(), "verification"); });
  measure("build", [&] { table.create_index({.name = "late", .key = {"c2"}}).value(); });
  measure("sort", [&] { sort_all_rows(engine); });

  const StoreOptions& options = setup.options;
  const std::uint64_t budget =
      options.cache_bytes + options.write_buffer_bytes + options.filter_bytes + options.sort_bytes;
  counters["budget_mb"] = static_cast<double>(budget >> 20);
  return total;
}

}  // namespace

void add_scale(const Setup& setup) {
  Setup large = setup;
  large.workload.rows *= 10;
  add_job("scale/long jobs/usual", setup.workload,
          [=](Counters& counters) { return run_long_jobs(setup, counters); });
  add_job("scale/long jobs/ten times", large.workload,
          [=](Counters& counters) { return run_long_jobs(large, counters); });
}

}  // namespace regiondb::bench

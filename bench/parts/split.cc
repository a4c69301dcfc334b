// One region becomes two, while another thread adds rows one by one.

#include <thread>

#include "bench/engines/regiondb.h"
#include "bench/engines/rocksdb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

using namespace std::chrono_literals;

double split_under_writer(const Setup& setup, std::chrono::microseconds interval,
                          Counters& counters) {
  const Workload& workload = setup.workload;
  Regiondb engine(setup, {.bulk_load = false});
  engine.load();
  engine.settle();

  Timings writes;
  std::jthread writer([&](const std::stop_token& stop) {
    const std::unique_ptr<Client> client = engine.connect();
    auto due = std::chrono::steady_clock::now();
    do {
      const Record record = workload.record(workload.rows + writes.count());
      writes.time([&] { client->write({&record, 1}); });
      std::this_thread::sleep_until(due += interval);
    } while (!stop.stop_requested());
  });
  const double seconds =
      seconds_of([&] { engine.table.split_at({workload.boundary(1, 2)}).value(); });
  writer.request_stop();
  writer.join();

  counters["writes_per_second"] = static_cast<double>(writes.count()) / seconds;
  counters["longest_ms"] = 1000 * writes.quantile(1);
  counters["longest_percent"] = 100 * writes.quantile(1) / seconds;
  const Digest entries = engine.connect()->entries_between(INT64_MIN, INT64_MAX);
  expect(entries.rows == workload.rows + writes.count(), "the entries after a split");
  expect_rows(engine);
  return seconds;
}

double split_under_lock(const Setup& setup) {
  const Workload& workload = setup.workload;
  Rocksdb engine(setup, Rocksdb::Entries::handed);
  write_rows(engine, 100);
  engine.settle();
  return seconds_of([&] {
    expect(engine.move_entries(workload.boundary(1, 2)) == workload.rows * workload.indexes,
           "the entries moved");
  });
}

}  // namespace

void add_split(Setup setup) {
  setup.workload.rows /= 2;
  add_job("split/in two/steady writer", setup.workload,
          [=](Counters& counters) { return split_under_writer(setup, 100us, counters); });
  add_job("split/in two/tireless writer", setup.workload,
          [=](Counters& counters) { return split_under_writer(setup, 0us, counters); });
  add_job("split/in two/batches under a lock", setup.workload,
          [=](Counters& /*counters*/) { return split_under_lock(setup); });
}

}  // namespace regiondb::bench

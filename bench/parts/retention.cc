// A table that a TTL keeps at one size, and a truncation beside deletes.

#include <fmt/format.h>

#include <atomic>

#include "bench/engines/regiondb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

constexpr std::uint64_t expiring_batch_rows = 100;

void write_batch(Client& client, const Workload& workload, std::uint64_t first) {
  std::vector<Record> records;
  records.reserve(expiring_batch_rows);
  for (std::uint64_t i = 0; i < expiring_batch_rows; ++i)
    records.push_back(workload.record(first + i));
  client.write(records);
}

/// Lookups a second, of rows whose numbers lie in a range.
double lookup_rate(Client& client, const Workload& workload, std::uint64_t first,
                   std::uint64_t count) {
  return static_cast<double>(count) / seconds_of([&] {
           for (std::uint64_t i = 0; i < count; ++i) {
             const Record record = workload.record(first + random_bits() % count);
             expect(client.rows_between(record.values[0], record.values[0]) == Digest::of(record),
                    "a live row");
           }
         });
}

/// Each row takes a second of the clock. Ten TTLs pass, and each second one is measured.
double write_for_ten_ttls(Setup setup, Counters& counters) {
  const Workload& workload = setup.workload;
  const std::uint64_t live_rows =
      std::max(workload.rows / 10 / expiring_batch_rows, std::uint64_t{2}) * expiring_batch_rows;
  std::atomic<std::uint64_t> written = 0;
  setup.options.clock = [&] { return Timestamp(std::chrono::seconds(written.load())); };
  Regiondb engine(setup, {.regions = 4, .retention = {.ttl = std::chrono::seconds(live_rows)}});
  const std::unique_ptr<Client> client = engine.connect();

  double seconds = 0;
  for (int ttls = 2; ttls <= 10; ttls += 2) {
    double most_bytes = 0;
    seconds += seconds_of([&] {
      for (; written < ttls * live_rows; written += expiring_batch_rows) {
        write_batch(*client, workload, written);
        if (written % (100 * expiring_batch_rows) == 0)
          most_bytes = std::max(most_bytes, engine.folder.bytes());
      }
    });
    counters[fmt::format("mb_{}", ttls)] = most_bytes / (1 << 20);
    counters[fmt::format("lookups_{}", ttls)] =
        lookup_rate(*client, workload, written - live_rows / 2, live_rows / 2);
    expect(client->get(workload.record(written - live_rows - 1).id) == Digest(), "an expired row");
  }
  return seconds;
}

void add_emptying(const std::string& name, const Setup& setup,
                  const std::function<void(const Regiondb&, std::int64_t)>& empty_from) {
  Workload region = setup.workload;
  region.rows /= 2;
  add_job("retention/emptying a region/" + name, region, [=](Counters& /*counters*/) {
    Regiondb engine(setup, {.regions = 2});
    engine.load();
    engine.settle();
    const std::int64_t middle = setup.workload.boundary(1, 2);
    const double seconds = seconds_of([&] { empty_from(engine, middle); });
    const auto has_rows = [&](const Range& range) {
      return engine.table.scan({.ranges = {range}}).value().next().value() != nullptr;
    };
    expect(!has_rows({.min = Bound{middle}}) && has_rows({}), "the emptied region");
    return seconds;
  });
}

void delete_in_batches(const Regiondb& engine, std::int64_t first) {
  Batch batch;
  for (const Row& row :
       engine.table.scan({.ranges = {{.min = Bound{first}}}, .read = {.columns = {{"id"}}}})
           .value()) {
    if (batch.erase(engine.table, {row[0]}).size() < 1000) continue;
    engine.store.write(batch).value();
    batch.clear();
  }
  engine.store.write(batch).value();
}

}  // namespace

void add_retention(const Setup& setup) {
  add_job("retention/steady writes/TTL", setup.workload,
          [=](Counters& counters) { return write_for_ten_ttls(setup, counters); });
  add_emptying("truncation", setup, [](const Regiondb& engine, std::int64_t first) {
    engine.table.truncate_region_at({first}).value();
  });
  add_emptying("deletes", setup, delete_in_batches);
}

}  // namespace regiondb::bench

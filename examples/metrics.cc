// Keeps a day of metrics: salted, time-ordered keys, a local index, and a TTL.

#include <regiondb/regiondb.h>

#include <atomic>
#include <iostream>

using namespace regiondb;
using namespace std::chrono_literals;

int main(int argc, char** argv) try {
  // A real program leaves the clock alone. This one lets three days pass at once.
  std::atomic<Timestamp> now = Timestamp(Date(2030y / 1 / 1));
  const Store store = Store::open(argc > 1 ? argv[1] : "metrics.store",
                                  {.sync = false, .clock = [&] { return now.load(); }})
                          .value();
  Session sql(store);
  sql.execute(
         "CREATE TABLE samples (taken TIMESTAMP, host VARCHAR, load DOUBLE, PRIMARY KEY (taken, "
         "host)) "
         "SALT_BUCKETS=4, TTL=86400, TTL_COLUMN=taken")
      .value();
  sql.execute("CREATE LOCAL INDEX by_host ON samples (host) INCLUDE (load)").value();

  Statement record =
      sql.prepare("INSERT INTO samples VALUES (?, 'web', ?), (?, 'db', 0.5)").value();
  for (int hour = 1; hour <= 72; ++hour) {
    now = now.load() + 1h;
    record.execute({now.load(), hour / 100.0, now.load()}).value();
  }

  for (const Row& row :
       sql.execute("SELECT COUNT(*), MIN(taken), MAX(load) FROM samples WHERE host = 'web'")
           .value()) {
    std::cout << row[0] << " samples since " << row[1] << ", peak " << row[2] << '\n';
  }
  store.wait_for_background_work().value();
  std::cout << store.statistics().rows_swept << " swept\n";
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

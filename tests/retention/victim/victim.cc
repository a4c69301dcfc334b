// retention_victim STORE STEPS: writes, sweeps and truncates in rounds, and kills itself once the
// store has passed so many steps.

#include <atomic>
#include <csignal>
#include <cstdio>
#include <string>
#include <vector>

#include "region/api/hooks.h"
#include "regiondb/regiondb.h"

int main(int count, char** words) try {
  using namespace regiondb;
  const std::vector<std::string> arguments(words, words + count);
  std::atomic<int> steps_left = -1;
  std::atomic<std::int64_t> round = 0;
  const auto now = [&] { return Timestamp(std::chrono::hours(round.load())); };
  const auto die_in_time = [&](region::Step /*step*/) {
    if (--steps_left == 0) std::raise(SIGKILL);
  };
  const Store store = region::open_with_hooks(arguments.at(1), {.sync = false, .clock = now},
                                              {.on_step = die_in_time})
                          .value();
  Session session(store);
  session
      .execute(
          "CREATE TABLE t (kind VARCHAR, round BIGINT, id BIGINT, since TIMESTAMP, "
          "PRIMARY KEY (kind, round, id)) TTL=7200, TTL_COLUMN=since, VERSIONS=2 "
          "SPLIT ON ('kept', 'truncated')")
      .value();
  session.execute("CREATE LOCAL INDEX by_id ON t (id)").value();
  const Table table = store.table("t").value();

  for (steps_left = std::stoi(arguments.at(2));;) {
    ++round;
    Batch batch;
    const auto add = [&](const char* kind, int rows, const Value& since) {
      for (int id = 0; id < rows; ++id)
        batch.upsert(table,
                     {{"kind", kind}, {"round", round.load()}, {"id", id}, {"since", since}});
    };
    add("expiring", 1100, now());
    add("kept", 1, nullptr);
    add("truncated", 100, nullptr);
    store.write(batch).value();
    store.wait_for_background_work().value();
    table.truncate_region_at({"truncated"}).value();
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "retention_victim: %s\n", failure.what());
  return 1;
}

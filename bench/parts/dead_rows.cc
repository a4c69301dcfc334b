// Work that leaves deleted rows and entries behind, at its start and long after. Nothing is
// compacted by hand.

#include <fmt/format.h>

#include "bench/measure.h"
#include "regiondb/regiondb.h"

namespace regiondb::bench {
namespace {

class SqlStore {
 public:
  explicit SqlStore(const Setup& setup)
      : session_(Store::open(folder_.path(), setup.options).value()) {}

  /// Returns the first value of the last row, if there is one. Each statement is prepared once.
  std::int64_t run(std::string_view sql, const std::vector<Value>& parameters = {}) {
    auto statement = statements_.find(sql);
    if (statement == statements_.end())
      statement = statements_.emplace(sql, session_.prepare(sql).value()).first;
    std::int64_t number = -1;
    for (const Row& row : statement->second.execute(parameters).value())
      number = row.values()[0].as<std::int64_t>();
    return number;
  }
  [[nodiscard]] double bytes() const { return folder_.bytes(); }

 private:
  Folder folder_;
  Session session_;
  std::map<std::string, Statement, std::less<>> statements_;
};

struct DeadLoop {
  const char* name;
  void (*prepare)(SqlStore&);
  void (*round)(SqlStore&, std::int64_t number);
};

constexpr DeadLoop job_table{
    "job table",
    [](SqlStore& store) {
      store.run("CREATE TABLE jobs (id BIGINT PRIMARY KEY, status INTEGER)");
      store.run("CREATE LOCAL INDEX by_status ON jobs (status)");
    },
    [](SqlStore& store, std::int64_t id) {
      store.run("INSERT INTO jobs VALUES (?, 0)", {id});
      expect(store.run("SELECT id FROM jobs WHERE status = 0 LIMIT 1") == id, "the next job");
      store.run("UPDATE jobs SET status = 1 WHERE id = ?", {id});
    }};

constexpr DeadLoop reused_value{
    "unique value reused",
    [](SqlStore& store) {
      store.run("CREATE TABLE t (id BIGINT PRIMARY KEY, u INTEGER, active BOOLEAN)");
      store.run("CREATE UNIQUE INDEX one_active ON t (u) WHERE active");
    },
    [](SqlStore& store, std::int64_t id) {
      store.run("INSERT INTO t VALUES (?, 7, TRUE)", {id});
      store.run("UPDATE t SET active = FALSE WHERE id = ?", {id});
    }};

constexpr DeadLoop hot_row{
    "hot row",
    [](SqlStore& store) {
      store.run("CREATE TABLE t (id BIGINT PRIMARY KEY, v BIGINT)");
      store.run("CREATE LOCAL INDEX by_v ON t (v)");
      for (int id = 0; id <= 100; ++id) store.run("INSERT INTO t VALUES (?, ?)", {id, -id});
    },
    [](SqlStore& store, std::int64_t value) {
      store.run("UPDATE t SET v = ? WHERE id = 0", {value});
      expect(store.run("SELECT /*+ INDEX(t by_v) */ COUNT(*) FROM t WHERE v > -50") == 50,
             "a range");
    }};

/// Times `setup.workload.rows` rounds.
double time_rounds(const Setup& setup, const DeadLoop& loop, std::int64_t rounds_before) {
  SqlStore store(setup);
  loop.prepare(store);
  std::int64_t number = 0;
  while (number < rounds_before) loop.round(store, number++);
  return seconds_of([&] {
    for (auto left = setup.workload.rows; left > 0; --left) loop.round(store, number++);
  });
}

/// Times `setup.workload.rows` looks at a queue of a thousand rows.
double time_queue_head(const Setup& setup, std::int64_t rows_passed, Counters& counters) {
  constexpr std::int64_t length = 1000;
  constexpr std::int64_t taken_at_once = 100;
  SqlStore store(setup);
  store.run("CREATE TABLE queue (id BIGINT PRIMARY KEY, body VARCHAR)");
  std::int64_t head = 0;
  for (std::int64_t id = 0; id < rows_passed + length; ++id) {
    store.run("INSERT INTO queue VALUES (?, ?)", {id, setup.workload.record(id).body});
    if (id + 1 - head == length + taken_at_once)
      store.run("DELETE FROM queue WHERE id < ?", {head += taken_at_once});
  }
  const double seconds = seconds_of([&] {
    for (auto left = setup.workload.rows; left > 0; --left) {
      expect(store.run("SELECT MIN(id) FROM queue") == head, "the head of a queue");
    }
  });
  counters["store_mb"] = store.bytes() / (1 << 20);
  return seconds;
}

}  // namespace

void add_dead_rows(const Setup& setup) {
  const auto rows = static_cast<std::int64_t>(setup.workload.rows);
  const auto of_size = [&](std::int64_t count) {
    Setup sized = setup;
    sized.workload.rows = count;
    return sized;
  };
  for (const auto& [name, passed] :
       {std::pair<const char*, std::int64_t>{"new", 0}, {"old", rows / 2}}) {
    const Setup looks = of_size(rows / 20);
    add_job(fmt::format("dead/head of a queue/{}", name), looks.workload,
            [=, passed = passed](Counters& counters) {
              return time_queue_head(looks, passed, counters);
            });
  }
  for (const DeadLoop& loop : {job_table, reused_value, hot_row}) {
    const Setup first = of_size(1000);
    const Setup later = of_size(rows / 100);
    add_job(fmt::format("dead/{}/new", loop.name), first.workload,
            [=](Counters& /*counters*/) { return time_rounds(first, loop, 0); });
    add_job(fmt::format("dead/{}/old", loop.name), later.workload,
            [=](Counters& /*counters*/) { return time_rounds(later, loop, rows / 20); });
  }
}

}  // namespace regiondb::bench

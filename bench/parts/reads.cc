// Reads at random places of a loaded table. Every answer is checked against the model.

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "bench/engines/regiondb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

using namespace std::chrono_literals;

struct ReadKind {
  const char* name;
  /// The rows in a range of the index; 0 for one row by its key.
  std::size_t rows;
  bool (*is_answered)(Client&, const Question&);
};

bool finds_rows(Client& client, const Question& question) {
  return client.rows_between(question.min, question.max) == question.rows;
}

constexpr ReadKind gets{"get", 0, [](Client& client, const Question& question) {
                          return client.get(question.min) == question.rows;
                        }};
constexpr ReadKind lookups{"lookup", 1, finds_rows};
constexpr ReadKind covering_ranges{
    "covering range", 100, [](Client& client, const Question& question) {
      return client.entries_between(question.min, question.max) == question.entries;
    }};
constexpr ReadKind ranges_with_rows{"range with rows", 100, finds_rows};
constexpr ReadKind short_ranges{"range of 10", 10, finds_rows};
constexpr ReadKind pages{"LIMIT 10", 10, [](Client& client, const Question& question) {
                           return client.page_from(question.min) == question.rows;
                         }};

/// Adds a thousand rows a second, one by one, for as long as it lives.
std::jthread start_steady_writer(Engine& engine) {
  return std::jthread([&engine](const std::stop_token& stop) {
    static std::atomic<std::uint64_t> guests;
    const std::unique_ptr<Client> client = engine.connect();
    for (auto due = std::chrono::steady_clock::now(); !stop.stop_requested();) {
      const Record record = engine.setup.workload.guest(guests++);
      client->write({&record, 1});
      std::this_thread::sleep_until(due += 1ms);
    }
  });
}

struct ReadCase {
  ReadKind kind;
  std::string engine;
  bool beside_a_writer = false;
  int threads = 1;

  [[nodiscard]] std::string title() const {
    return fmt::format("reads/{}/{}{}{}", kind.name, engine,
                       beside_a_writer ? " beside a writer" : "",
                       threads > 1 ? fmt::format(", {} threads", threads) : "");
  }

  void run(benchmark::State& state, LoadedEngines& loaded) const {
    Engine& store = loaded.named(engine);
    const Workload& workload = store.setup.workload;
    Client& client = loaded.client(engine, state.thread_index(), threads);
    const Model& model = loaded.model();
    const auto ask = [&] {
      if (kind.rows > 0) return model.ask(random_bits(), kind.rows);
      const Record record = workload.record(random_bits() % workload.rows);
      return Question{record.id, record.id, Digest::of(record)};
    };
    loaded.warm_up(engine, client, kind.name, [&] { kind.is_answered(client, ask()); });
    const std::jthread writer = beside_a_writer ? start_steady_writer(store) : std::jthread();
    for (auto step = state.max_iterations; step > 0; --step) kind.is_answered(client, ask());
    std::vector<Question> questions(state.max_iterations);
    std::ranges::generate(questions, ask);
    auto question = questions.begin();
    for ([[maybe_unused]] const auto step : state) {
      expect(kind.is_answered(client, *question++), kind.name);
    }
  }
};

bool finds_by_scan(const Table& table, const Question& question) {
  Digest found;
  for (const Row& row : table.scan().value()) {
    if (row.values()[1].as<std::int64_t>() == question.min) found += digest_of(row);
  }
  return found == question.rows;
}

}  // namespace

void add_reads(const Setup& setup) {
  const auto loaded = std::make_shared<LoadedEngines>(setup);
  const auto add = [&](const ReadCase& read) {
    add_loop(read.title(), setup.workload, [=](benchmark::State& state) {
      read.run(state, *loaded);
    })->Threads(read.threads);
  };
  for (const ReadKind& kind : {gets, lookups, covering_ranges, ranges_with_rows}) {
    add({kind, "regiondb"});
    add({.kind = kind, .engine = "regiondb", .beside_a_writer = true});
    for (const char* const name :
         {"regiondb SQL", "regiondb bulk loaded", "regiondb mmap", "regiondb 256 regions",
          "regiondb 256 unfiltered", "regiondb global", "RocksDB", "SQLite", "SQLite without rowid",
          "SQLite mmap", "WiredTiger B-tree", "LMDB"}) {
      add({kind, name});
    }
  }
  for (const char* const name : {"regiondb", "SQLite"})
    add({.kind = gets, .engine = name, .threads = 2});
  for (const ReadKind& kind : {short_ranges, pages}) {
    for (const char* const name :
         {"regiondb 256 regions", "regiondb 256 unfiltered", "regiondb global"}) {
      add({kind, name});
    }
  }

  add_loop("reads/lookup/regiondb full scan", setup.workload, [=](benchmark::State& state) {
    const Table& table = dynamic_cast<Regiondb&>(loaded->named("regiondb")).table;
    const Model& model = loaded->model();
    for ([[maybe_unused]] const auto step : state) {
      expect(finds_by_scan(table, model.ask(random_bits(), 1)), "a full scan");
    }
  });
}

}  // namespace regiondb::bench

// Reads at random places of a loaded table. Every answer is checked against the model.

#include <fmt/format.h>

#include <algorithm>

#include "bench/engines/regiondb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

constexpr std::size_t range_rows = 100;
/// After only one, a slower engine would still be filling its cache, and a faster one not.
constexpr int warming_rounds = 3;

bool finds_key(Client& client, const Question& question) {
  return client.get(question.min) == question.rows;
}

bool finds_entries(Client& client, const Question& question) {
  return client.entries_between(question.min, question.max) == question.entries;
}

bool finds_rows(Client& client, const Question& question) {
  return client.rows_between(question.min, question.max) == question.rows;
}

bool finds_by_scan(const Table& table, const Question& question) {
  Digest found;
  for (const Row& row : table.scan().value()) {
    if (row.values()[1].as<std::int64_t>() == question.min) found += digest_of(row);
  }
  return found == question.rows;
}

}  // namespace

void add_reads(const Setup& setup) {
  const Workload workload = setup.workload;
  const auto loaded = std::make_shared<LoadedEngines>(setup);
  const auto add = [&](std::string_view work, const std::string& name, auto ask,
                       auto answers_rightly) {
    const std::string title = fmt::format("reads/{}/{}", work, name);
    add_loop(title, workload, [=](benchmark::State& state) {
      const std::unique_ptr<Client> client = loaded->named(name).connect();
      const Model& model = loaded->model();
      std::vector<Question> questions(state.max_iterations);
      // Other cases leave other blocks in the cache, and SQLite's starts empty on each connection.
      for (auto step = warming_rounds * state.max_iterations; step > 0; --step) {
        answers_rightly(*client, ask(model));
      }
      std::ranges::generate(questions, [&] { return ask(model); });
      auto question = questions.begin();
      for ([[maybe_unused]] const auto step : state) {
        expect(answers_rightly(*client, *question++), title);
      }
    });
  };
  const auto a_row = [=](const Model& /*model*/) {
    const Record record = workload.record(random_bits() % workload.rows);
    return Question{record.id, record.id, Digest::of(record)};
  };
  const auto a_value = [](const Model& model) { return model.ask(random_bits(), 1); };
  const auto a_range = [](const Model& model) { return model.ask(random_bits(), range_rows); };

  for (const char* const name :
       {"regiondb", "regiondb 256 regions", "regiondb global", "regiondb 256 unfiltered",
        "regiondb from batches", "regiondb SQL", "regiondb mmap", "RocksDB", "SQLite",
        "SQLite mmap", "WiredTiger B-tree"}) {
    add("get", name, a_row, finds_key);
    add("lookup", name, a_value, finds_rows);
    add("covering range", name, a_range, finds_entries);
    add("range with rows", name, a_range, finds_rows);
  }

  add_loop("reads/lookup/regiondb full scan", workload, [=](benchmark::State& state) {
    const Table& table = dynamic_cast<Regiondb&>(loaded->named("regiondb")).table;
    const Model& model = loaded->model();
    for ([[maybe_unused]] const auto step : state) {
      expect(finds_by_scan(table, model.ask(random_bits(), 1)), "a full scan");
    }
  });
}

}  // namespace regiondb::bench

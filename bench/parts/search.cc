// The ten rows that have a rare word: by a search index, and by the cheapest scan.

#include <set>

#include "bench/engines/regiondb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

/// Longer than any word of the workload.
constexpr std::string_view rare_word = "serendipitous";

struct Haystack {
  explicit Haystack(const Setup& setup) : engine(setup, {.search = true}) {
    engine.load();
    const std::unique_ptr<Client> client = engine.connect();
    for (std::uint64_t number = 0; number < 10; ++number) {
      Record record = setup.workload.record(number);
      const std::string body = std::string(record.body) + ' ' + std::string(rare_word);
      record.body = body;
      client->write({&record, 1});
      needles.insert(Digest::of(record).sum);
    }
    engine.settle();
  }

  Regiondb engine;
  /// MATCH gives them in no fixed order.
  std::multiset<std::uint64_t> needles;
};

}  // namespace

void add_search(Setup setup) {
  setup.workload.rows /= 20;
  const auto haystack = std::make_shared<std::optional<Haystack>>();
  const auto add = [&](const std::string& name, const Scan& scan) {
    add_loop("search/rare word/" + name, setup.workload, [=](benchmark::State& state) {
      if (!*haystack) haystack->emplace(setup);
      for ([[maybe_unused]] const auto step : state) {
        std::multiset<std::uint64_t> found;
        for (const Row& row : (*haystack)->engine.table.scan(scan).value()) {
          const std::string& body = row.values().back().as<std::string>();
          if (!scan.match.empty() || body.find(rare_word) != std::string::npos) {
            found.insert(digest_of(row).sum);
          }
        }
        expect(found == (*haystack)->needles, name);
      }
    });
  };
  add("MATCH", {.index = "words", .match = std::string(rare_word)});
  add("full scan", {});
}

}  // namespace regiondb::bench

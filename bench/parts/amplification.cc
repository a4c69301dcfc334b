// Bytes written to files for each byte of row, by cause.
//
// There are many cases, so each is a model at one eighth of the size: the rows and the write
// buffers shrink alike, and with the buffers the levels, so that compaction goes as deep.

#include <fmt/format.h>

#include <algorithm>

#include "bench/engines/regiondb.h"
#include "bench/measure.h"

namespace regiondb::bench {
namespace {

using Work = std::function<Timings(Regiondb&)>;

constexpr std::uint64_t model_scale = 8;
constexpr std::size_t batch_rows = 100;

Timings insert_all(Regiondb& engine) { return write_rows(engine, batch_rows); }

/// `change` gets each row, and another whose values it may take.
Work change_all(void (*change)(Batch&, const Table&, const Record& row, const Record& other)) {
  return [=](Regiondb& engine) {
    const Workload& workload = engine.setup.workload;
    Timings timings;
    Batch batch;
    for (std::uint64_t number = 0; number < workload.rows; batch.clear()) {
      for (; number < workload.rows && batch.size() < batch_rows; ++number) {
        change(batch, engine.table, workload.record(number), workload.record(~number));
      }
      timings.time([&] { engine.store.write(batch).value(); });
    }
    return timings;
  };
}

void update_body(Batch& batch, const Table& table, const Record& row, const Record& other) {
  batch.upsert(table, {{"id", row.id}, {"body", other.body}});
}

Work reshape(Result<void> (Table::*call)(const Key&, const JobOptions&) const) {
  return [=](Regiondb& engine) {
    Timings timings;
    timings.time([&] { (engine.table.*call)({engine.setup.workload.boundary(1, 2)}, {}).value(); });
    return timings;
  };
}

double measure_bytes(Regiondb& engine, const Work& work, Counters& counters) {
  engine.settle();
  const Statistics before = engine.store.statistics();
  const double written_before = bytes_written();
  Timings timings = work(engine);
  engine.settle();
  const double written = bytes_written() - written_before;
  const Statistics after = engine.store.statistics();

  const double row_bytes = engine.setup.workload.bytes();
  const auto count = [&](const std::string& name, std::uint64_t from, std::uint64_t to) {
    counters[name] = static_cast<double>(to - from) / row_bytes;
  };
  const auto count_causes = [&](const std::string& name, DiskBytes from, DiskBytes to) {
    count(name + "_log", from.log, to.log);
    count(name + "_flush", from.flush, to.flush);
    count(name + "_compaction", from.compaction, to.compaction);
  };
  count_causes("rows", before.rows, after.rows);
  count_causes("entries", before.entries, after.entries);
  count("rewrite", before.entries.ingestion + before.spilled_bytes,
        after.entries.ingestion + after.spilled_bytes);
  count("feed", before.other.total(), after.other.total());
  count("written", before.disk_bytes(), after.disk_bytes());
  counters["of_wchar"] = counters["written"] * row_bytes / written;
  counters["space"] = engine.folder.bytes() / row_bytes;
  counters["p99_ms"] = 1000 * timings.quantile(0.99);
  return timings.total();
}

/// Any `change` is measured on a table that has the rows already.
void add_case(const std::string& name, const Setup& setup, const Design& design,
              const Work& change = {}) {
  add_job("amplification/" + name, setup.workload, [=](Counters& counters) {
    Regiondb engine(setup, design);
    if (change) engine.load();
    return measure_bytes(engine, change ? change : insert_all, counters);
  });
}

void add_index_counts(Setup setup) {
  for (const std::size_t indexes : {0, 1, 2, 3, 5, 10}) {
    setup.workload.indexes = indexes;
    if (setup.workload.number_bytes() >= setup.workload.row_bytes) break;
    add_case(fmt::format("{} indexes/local", indexes), setup, {});
    if (indexes == 0 || indexes == 2 || indexes == 5) continue;
    add_case(fmt::format("{} indexes/global", indexes), setup, {.style = Style::global});
    add_case(fmt::format("{} indexes/covering", indexes), setup, {.style = Style::covering});
    add_case(fmt::format("{} indexes/expression", indexes), setup, {.style = Style::expression});
  }
}

/// What the model stands for, beside the peers.
void add_full_size(Setup setup) {
  for (const std::size_t indexes : {1, 2, 3, 5, 10}) {
    setup.workload.indexes = indexes;
    if (setup.workload.number_bytes() >= setup.workload.row_bytes) break;
    const std::string name = fmt::format("{} indexes at full size/", indexes);
    add_case(name + "local", setup, {});
    if (indexes == 2 || indexes == 5) continue;
    add_case(name + "global", setup, {.style = Style::global});
    for (const char* const peer : {"SQLite", "WiredTiger LSM"}) {
      add_job("amplification/" + name + peer, setup.workload, [=](Counters& counters) {
        const std::unique_ptr<Engine> engine = open_engine(peer, setup);
        const double before = bytes_written();
        const Timings timings = write_rows(*engine, batch_rows);
        engine->settle();
        counters["written"] = (bytes_written() - before) / setup.workload.bytes();
        expect_rows(*engine);
        return timings.total();
      });
    }
  }
}

void add_changes(const Setup& setup) {
  add_case("change/insert", setup, {});
  add_case("change/update an indexed column", setup, {},
           change_all([](Batch& batch, const Table& table, const Record& row, const Record& other) {
             batch.upsert(table, {{"id", row.id}, {"c0", other.values[0]}});
           }));
  add_case("change/update another column", setup, {}, change_all(update_body));
  add_case("change/delete", setup, {},
           change_all([](Batch& batch, const Table& table, const Record& row, const Record&) {
             batch.erase(table, {row.id});
           }));
  add_case("change/one split", setup, {}, reshape(&Table::split_at));
  add_case("change/one merge", setup, {.regions = 2}, reshape(&Table::merge_at));
  add_case("change/insert with a feed", setup, {.change_feed = true});
  add_case("change/insert with a search index", setup, {.search = true});

  const Design ttl{.retention = {.ttl = std::chrono::days(1)}};
  const Design versions{.retention = {.versions = 3}};
  add_case("change/insert with a TTL", setup, ttl);
  add_case("change/update another column with a TTL", setup, ttl, change_all(update_body));
  add_case("change/insert with 3 versions", setup, versions);
  add_case("change/update another column with 3 versions", setup, versions,
           change_all(update_body));
}

void add_key_orders(Setup setup) {
  for (const bool time_ordered : {false, true}) {
    setup.workload.time_ordered = time_ordered;
    const std::string keys = time_ordered ? "time-ordered keys/" : "random keys/";
    add_case(keys + "global", setup, {.style = Style::global});
    add_case(keys + "local, 1 region", setup, {});
    add_case(keys + "local, 16 regions", setup, {.regions = 16});
    add_case(keys + "local, 256 regions", setup, {.regions = 256});
    add_case(keys + "local, splitting by size", setup,
             {.max_region_bytes = setup.workload.rows * setup.workload.row_bytes / 10});
  }
}

}  // namespace

void add_amplification(const Setup& setup) {
  Setup model = setup;
  model.workload.rows = std::max<std::uint64_t>(setup.workload.rows / model_scale, 256);
  model.options.write_buffer_bytes /= model_scale;
  add_index_counts(model);
  add_changes(model);
  add_key_orders(model);
  add_full_size(setup);
}

}  // namespace regiondb::bench

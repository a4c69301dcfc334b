#include "bench/engines/engine.h"

#include <fmt/format.h>

#include <stdexcept>

#include "bench/engines/regiondb.h"
#include "bench/engines/rocksdb.h"
#include "bench/measure.h"

namespace regiondb::bench {

Balances Client::transfer(std::int64_t /*from*/, std::int64_t /*to*/) {
  throw std::logic_error("this engine has no transfers");
}

Digest Client::page_from(std::int64_t /*min*/) {
  throw std::logic_error("this engine has no pages");
}

void Engine::load() { write_rows(*this, 100); }

std::unique_ptr<Engine> open_engine(std::string_view name, const Setup& setup) {
  const auto ours = [](const Setup& chosen, Design design) {
    design.bulk_load = false;
    return std::make_unique<Regiondb>(chosen, design);
  };
  if (name == "regiondb") return ours(setup, {});
  if (name == "regiondb SQL") return ours(setup, {.sql = true});
  if (name == "regiondb bulk loaded") return std::make_unique<Regiondb>(setup);
  if (name == "regiondb 256 regions") return ours(setup, {.regions = 256});
  if (name == "regiondb global") return ours(setup, {.style = Style::global, .regions = 256});
  if (name == "RocksDB") return std::make_unique<Rocksdb>(setup, Rocksdb::Entries::handed);
  if (name == "RocksDB hand-kept") return std::make_unique<Rocksdb>(setup, Rocksdb::Entries::kept);
  if (name == "SQLite") return open_sqlite(setup, {});
  if (name == "SQLite mmap") return open_sqlite(setup, {.mapped = true});
  if (name == "SQLite without rowid") return open_sqlite(setup, {.without_rowid = true});
  if (name == "LMDB") return open_lmdb(setup);
  if (name == "WiredTiger B-tree") return open_wiredtiger(setup, /*lsm=*/false);
  if (name == "WiredTiger LSM") return open_wiredtiger(setup, /*lsm=*/true);

  Setup changed = setup;
  if (name == "regiondb 256 unfiltered") {
    changed.options.filter_bytes = 0;
    return ours(changed, {.regions = 256});
  }
  if (name == "regiondb mmap") {
    changed.options.rocksdb = "allow_mmap_reads=true;compression=kNoCompression;";
    changed.options.rocksdb += setup.options.rocksdb;
    return ours(changed, {.regions = 1});
  }
  throw std::invalid_argument(fmt::format("no engine is named {}", name));
}

std::string for_each_column(const Workload& workload, std::string_view pattern) {
  std::string text;
  for (std::size_t column = 0; column < workload.value_columns(); ++column) {
    text += fmt::format(fmt::runtime(pattern), column);
  }
  return text;
}

}  // namespace regiondb::bench

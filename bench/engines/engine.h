#pragma once

// One table with its indexes, behind the same few calls in every engine. Errors are exceptions.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "bench/process.h"
#include "bench/workload.h"
#include "regiondb/options.h"

namespace regiondb::bench {

struct Setup {
  Workload workload{};
  /// Every engine takes `sync` from these.
  StoreOptions options{};

  /// What each engine may have for its caches and buffers together.
  [[nodiscard]] std::uint64_t memory_bytes() const {
    return options.cache_bytes + options.write_buffer_bytes;
  }
};

/// Column c1 of two rows.
using Balances = std::pair<std::int64_t, std::int64_t>;

/// One thread's connection.
class Client {
 public:
  virtual ~Client() = default;
  /// Stores the rows in one atomic batch, replacing any that have their ids.
  virtual void write(std::span<const Record> records) = 0;
  /// Sets column c1 of a row that exists.
  virtual void update(std::int64_t id, std::int64_t value) = 0;
  /// In one transaction, reads two rows and moves 1 from the first to the second. Returns what it
  /// read. Not every engine has it.
  virtual Balances transfer(std::int64_t from, std::int64_t to);
  virtual Digest get(std::int64_t id) = 0;
  /// These go by the index on c0, in its order. The second wants only c0 and the id.
  virtual Digest rows_between(std::int64_t min, std::int64_t max) = 0;
  virtual Digest entries_between(std::int64_t min, std::int64_t max) = 0;
  /// The first ten rows from there on. Not every engine has it.
  virtual Digest page_from(std::int64_t min);
  /// An engine with a cache for each client divides its memory among so many.
  virtual void share_memory(int /*clients*/) {}
};

class Engine {
 public:
  explicit Engine(Setup setup) : setup(std::move(setup)) {}
  virtual ~Engine() = default;

  virtual std::unique_ptr<Client> connect() = 0;
  /// Fills the empty table with the workload's rows, the quickest way that the engine has.
  virtual void load();
  /// Before it is read: packs its pages as tightly as ours are.
  virtual void pack() {}
  /// Ends the work that writes have left for later.
  virtual void settle() = 0;

  const Setup setup;
  const Folder folder;
};

struct SqliteDesign {
  bool mapped = false;
  bool without_rowid = false;
};

std::unique_ptr<Engine> open_sqlite(const Setup& setup, SqliteDesign design);
std::unique_ptr<Engine> open_lmdb(const Setup& setup);
std::unique_ptr<Engine> open_wiredtiger(const Setup& setup, bool lsm);
/// By a name that the results show; engine.cc lists them.
std::unique_ptr<Engine> open_engine(std::string_view name, const Setup& setup);

/// Spells `pattern` once for each value column, with `{0}` for its number.
std::string for_each_column(const Workload& workload, std::string_view pattern);

}  // namespace regiondb::bench

#pragma once

#include <fmt/format.h>
#include <sqlite3.h>

#include <stdexcept>

#include "bench/engines/engine.h"

namespace regiondb::bench {

class SqliteConnection {
 public:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  SqliteConnection(const Setup& setup, const std::filesystem::path& folder, bool mapped)
      : memory_bytes_(setup.memory_bytes()) {
    sqlite3* opened = nullptr;
    const int code =
        sqlite3_open_v2((folder / "db").c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    db_.reset(opened);
    check(code);
    // With checkpoints as frequent as they are by default, writes take much longer.
    const StoreOptions& options = setup.options;
    run(
        fmt::format("PRAGMA busy_timeout = 60000; PRAGMA synchronous = {};"
                    "PRAGMA mmap_size = {}; PRAGMA wal_autocheckpoint = 16384; PRAGMA threads = 2",
                    options.sync ? "FULL" : "NORMAL", mapped ? 1LL << 40 : 0));
    share_memory(1);
  }

  void share_memory(int clients) {
    run(fmt::format("PRAGMA cache_size = -{}", memory_bytes_ / 1024 / clients));
  }

  void run(const std::string& sql) {
    check(sqlite3_exec(db_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }
  Statement prepare(const std::string& sql) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(db_.get(), sql.c_str(), -1, &prepared, nullptr));
    return {prepared, sqlite3_finalize};
  }
  /// Whether there is another row. If not, the statement is ready to run again.
  bool step(const Statement& statement) {
    if (sqlite3_step(statement.get()) == SQLITE_ROW) return true;
    check(sqlite3_reset(statement.get()));
    return false;
  }

 private:
  void check(int code) {
    if (code == SQLITE_OK) return;
    throw std::runtime_error(fmt::format("SQLite: {}", sqlite3_errmsg(db_.get())));
  }

  std::uint64_t memory_bytes_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> db_{nullptr, sqlite3_close};
};

}  // namespace regiondb::bench

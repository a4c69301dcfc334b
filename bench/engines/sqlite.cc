#include "bench/engines/sqlite_connection.h"

namespace regiondb::bench {
namespace {

class SqliteClient final : public Client {
 public:
  using Statement = SqliteConnection::Statement;

  SqliteClient(const Engine& engine, bool mapped)
      : db(engine.setup, engine.folder.path(), mapped),
        columns_(static_cast<int>(engine.setup.workload.value_columns())),
        write_(db.prepare(fmt::format("INSERT OR REPLACE INTO t VALUES (?, {}?)",
                                      for_each_column(engine.setup.workload, "?, ")))) {}

  void write(std::span<const Record> records) override {
    if (records.size() > 1) db.step(begin_);
    for (const Record& record : records) {
      bind(write_, {record.id});
      for (int column = 0; column < columns_; ++column) {
        sqlite3_bind_int64(write_.get(), 2 + column, record.values[column]);
      }
      sqlite3_bind_text(write_.get(), 2 + columns_, record.body.data(),
                        static_cast<int>(record.body.size()), SQLITE_STATIC);
      db.step(write_);
    }
    if (records.size() > 1) db.step(commit_);
  }
  void update(std::int64_t id, std::int64_t value) override {
    bind(update_, {value, id});
    db.step(update_);
  }
  Balances transfer(std::int64_t from, std::int64_t to) override {
    const auto balance = [&](std::int64_t id) {
      std::int64_t value = 0;
      for (bind(get_, {id}); db.step(get_);) value = sqlite3_column_int64(get_.get(), 2);
      return value;
    };
    db.step(begin_);
    const Balances read{balance(from), balance(to)};
    update(from, read.first - 1);
    update(to, read.second + 1);
    db.step(commit_);
    return read;
  }
  Digest get(std::int64_t id) override { return read_rows(get_, {id}); }
  Digest rows_between(std::int64_t min, std::int64_t max) override {
    return min == max ? read_rows(equal_, {min}) : read_rows(rows_, {min, max});
  }
  Digest entries_between(std::int64_t min, std::int64_t max) override {
    Digest digest;
    bind(entries_, {min, max});
    for (sqlite3_stmt* const row = entries_.get(); db.step(entries_);) {
      digest += Digest::of_entry(sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1));
    }
    return digest;
  }

  void share_memory(int clients) override { db.share_memory(clients); }

  SqliteConnection db;

 private:
  static void bind(const Statement& statement, std::initializer_list<std::int64_t> numbers) {
    int position = 0;
    for (const std::int64_t number : numbers) {
      sqlite3_bind_int64(statement.get(), ++position, number);
    }
  }

  Digest read_rows(const Statement& statement, std::initializer_list<std::int64_t> numbers) {
    bind(statement, numbers);
    Digest digest;
    for (sqlite3_stmt* const row = statement.get(); db.step(statement);) {
      Record record{sqlite3_column_int64(row, 0)};
      for (int column = 0; column < columns_; ++column) {
        record.values[column] = sqlite3_column_int64(row, 1 + column);
      }
      const auto* const body = static_cast<const char*>(sqlite3_column_blob(row, 1 + columns_));
      record.body = {body, static_cast<std::size_t>(sqlite3_column_bytes(row, 1 + columns_))};
      digest += Digest::of(record);
    }
    return digest;
  }

  int columns_;
  Statement write_;
  Statement begin_ = db.prepare("BEGIN IMMEDIATE");
  Statement commit_ = db.prepare("COMMIT");
  Statement update_ = db.prepare("UPDATE t SET c1 = ? WHERE id = ?");
  Statement get_ = db.prepare("SELECT * FROM t WHERE id = ?");
  Statement equal_ = db.prepare("SELECT * FROM t WHERE c0 = ?");
  Statement rows_ = db.prepare("SELECT * FROM t WHERE c0 BETWEEN ? AND ? ORDER BY c0");
  Statement entries_ = db.prepare("SELECT id, c0 FROM t WHERE c0 BETWEEN ? AND ? ORDER BY c0");
};

class Sqlite final : public Engine {
 public:
  Sqlite(const Setup& setup, SqliteDesign design)
      : Engine(setup), mapped_(design.mapped), db_(this->setup, folder.path(), mapped_) {
    db_.run(fmt::format("CREATE TABLE t (id INTEGER PRIMARY KEY, {}body TEXT) {}",
                        for_each_column(setup.workload, "c{0} INTEGER, "),
                        design.without_rowid ? "WITHOUT ROWID" : ""));
    index_and_log();
  }

  std::unique_ptr<Client> connect() override {
    return std::make_unique<SqliteClient>(*this, mapped_);
  }

  /// Rows first and indexes after, and without the write-ahead log, which would write both twice.
  void load() override {
    db_.run("PRAGMA journal_mode = DELETE;" +
            for_each_column(setup.workload, "DROP INDEX IF EXISTS by_c{0};"));
    SqliteClient client(*this, mapped_);
    client.db.run("BEGIN");
    for (std::uint64_t number = 0; number < setup.workload.rows; ++number) {
      const Record record = setup.workload.record(number);
      client.write({&record, 1});
    }
    client.db.run("COMMIT");
    index_and_log();
  }

  void pack() override {
    db_.run("PRAGMA journal_mode = DELETE; VACUUM; PRAGMA journal_mode = WAL");
  }
  void settle() override { db_.run("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory"); }

 private:
  void index_and_log() {
    for (std::size_t number = 0; number < setup.workload.indexes; ++number) {
      db_.run(fmt::format("CREATE INDEX by_c{0} ON t (c{0})", number));
    }
    db_.run("PRAGMA journal_mode = WAL");
  }

  bool mapped_;
  SqliteConnection db_;
};

}  // namespace

std::unique_ptr<Engine> open_sqlite(const Setup& setup, SqliteDesign design) {
  // Its count of allocations takes a global lock.
  static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  if (configured != SQLITE_OK) throw std::runtime_error(sqlite3_errstr(configured));
  return std::make_unique<Sqlite>(setup, design);
}

}  // namespace regiondb::bench

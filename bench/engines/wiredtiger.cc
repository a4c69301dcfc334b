#include <fmt/format.h>
#include <wiredtiger.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "bench/engines/engine.h"

namespace regiondb::bench {
namespace {

void check_tiger(int code) {
  if (code != 0) throw std::runtime_error(fmt::format("WiredTiger: {}", wiredtiger_strerror(code)));
}

bool tiger_found(int code) {
  if (code != WT_NOTFOUND) check_tiger(code);
  return code == 0;
}

struct TigerCloser {
  void operator()(auto* handle) const { handle->close(handle, nullptr); }
};
using TigerSession = std::unique_ptr<WT_SESSION, TigerCloser>;

TigerSession open_session(WT_CONNECTION& connection) {
  WT_SESSION* session = nullptr;
  check_tiger(connection.open_session(&connection, nullptr, "isolation=snapshot", &session));
  return TigerSession(session);
}

/// Values are passed as variable arguments, of which WiredTiger takes as many as the table has.
class TigerClient final : public Client {
 public:
  explicit TigerClient(WT_CONNECTION& connection) : session_(open_session(connection)) {}

  void write(std::span<const Record> records) override {
    transact([&] {
      int code = 0;
      for (auto record = records.begin(); code == 0 && record != records.end(); ++record) {
        set(*record);
        code = table_->insert(table_);
      }
      return code;
    });
  }

  void update(std::int64_t id, std::int64_t value) override {
    transact([&] {
      table_->set_key(table_, id);
      if (const int code = table_->search(table_); code != 0) return code;
      Record record = record_at(table_, id);
      record.values[1] = value;
      set(record);
      return table_->update(table_);
    });
  }

  Digest get(std::int64_t id) override {
    table_->set_key(table_, id);
    const bool found = tiger_found(table_->search(table_));
    const Digest digest = found ? Digest::of(record_at(table_, id)) : Digest();
    check_tiger(table_->reset(table_));
    return digest;
  }

  Digest rows_between(std::int64_t min, std::int64_t max) override {
    return walk(min, max, [&](std::int64_t id, std::int64_t /*value*/) { return get(id); });
  }
  Digest entries_between(std::int64_t min, std::int64_t max) override {
    return walk(min, max, Digest::of_entry);
  }

 private:
  /// The session closes it.
  WT_CURSOR* open(const char* uri) {
    WT_CURSOR* cursor = nullptr;
    check_tiger(session_->open_cursor(session_.get(), uri, nullptr, nullptr, &cursor));
    return cursor;
  }

  /// Tries again after a conflict.
  void transact(const auto& work) {
    for (;;) {
      check_tiger(session_->begin_transaction(session_.get(), nullptr));
      const int code = work();
      if (code == 0) return check_tiger(session_->commit_transaction(session_.get(), nullptr));
      check_tiger(session_->rollback_transaction(session_.get(), nullptr));
      if (code != WT_ROLLBACK) check_tiger(code);
    }
  }

  void set(const Record& record) {
    body_ = record.body;
    table_->set_key(table_, record.id);
    std::apply([&](auto... values) { table_->set_value(table_, body_.c_str(), values...); },
               record.values);
  }

  static Record record_at(WT_CURSOR* cursor, std::int64_t id) {
    Record record{id};
    const char* body = nullptr;
    std::apply([&](auto&... values) { check_tiger(cursor->get_value(cursor, &body, &values...)); },
               record.values);
    record.body = body;
    return record;
  }

  Digest walk(std::int64_t min, std::int64_t max, const auto& digest_of) {
    if (index_ == nullptr) index_ = open("index:t:by_c0(id)");
    Digest digest;
    int side = 0;
    index_->set_key(index_, min);
    bool found = tiger_found(index_->search_near(index_, &side));
    for (; found; found = tiger_found(index_->next(index_))) {
      std::int64_t value = 0;
      std::int64_t id = 0;
      check_tiger(index_->get_key(index_, &value));
      if (value > max) break;
      check_tiger(index_->get_value(index_, &id));
      if (value >= min) digest += digest_of(id, value);
    }
    check_tiger(index_->reset(index_));
    return digest;
  }

  TigerSession session_;
  WT_CURSOR* table_ = open("table:t");
  WT_CURSOR* index_ = nullptr;
  std::string body_;
};

class Wiredtiger final : public Engine {
 public:
  Wiredtiger(const Setup& setup, bool lsm) : Engine(setup) {
    // As in regiondb, each commit hands its log record to the system, which may keep it unsynced.
    std::string options = fmt::format(
        "create,cache_size={},log=(enabled),transaction_sync=(enabled,method={}),"
        "checkpoint=(log_size=512MB)",
        setup.memory_bytes(), setup.options.sync ? "fsync" : "none");
    // By default only a fifth of the cache may be dirty, and pages have 32 KB. With random keys, a
    // B-tree then writes many times as much.
    if (!lsm) options += ",eviction_dirty_target=70,eviction_dirty_trigger=90";
    WT_CONNECTION* opened = nullptr;
    check_tiger(wiredtiger_open(folder.path().c_str(), nullptr, options.c_str(), &opened));
    connection_.reset(opened);
    session_ = open_session(*opened);

    // The cache must hold a few chunks of each tree.
    const std::uint64_t chunk_bytes = setup.memory_bytes() / 4 / (1 + setup.workload.indexes);
    kind_ = lsm ? fmt::format("type=lsm,lsm=(chunk_size={}),", chunk_bytes) : "leaf_page_max=4KB,";
    create("table:t", fmt::format("key_format=q,value_format=S{},columns=(id,body{})",
                                  for_each_column(setup.workload, "q"),
                                  for_each_column(setup.workload, ",c{0}")));
    create_indexes();
  }

  std::unique_ptr<Client> connect() override { return std::make_unique<TigerClient>(*connection_); }

  /// Rows in the order of their keys, and indexes after.
  void load() override {
    for (std::size_t number = 0; number < setup.workload.indexes; ++number) {
      check_tiger(session_->drop(session_.get(), index_uri(number).c_str(), nullptr));
    }
    std::vector<Record> records;
    records.reserve(setup.workload.rows);
    while (records.size() < setup.workload.rows) {
      records.push_back(setup.workload.record(records.size()));
    }
    std::ranges::sort(records, {}, &Record::id);
    std::unique_ptr<Client> client = connect();
    for (std::span rest = records; !rest.empty();) {
      const std::size_t count = std::min<std::size_t>(rest.size(), 1000);
      client->write(rest.first(count));
      rest = rest.subspan(count);
    }
    // A table with an open cursor takes no new index.
    client.reset();
    create_indexes();
  }

  void settle() override { check_tiger(session_->checkpoint(session_.get(), nullptr)); }

 private:
  static std::string index_uri(std::size_t number) { return fmt::format("index:t:by_c{}", number); }

  void create(const std::string& uri, const std::string& options) {
    check_tiger(session_->create(session_.get(), uri.c_str(), (kind_ + options).c_str()));
  }
  void create_indexes() {
    for (std::size_t number = 0; number < setup.workload.indexes; ++number) {
      create(index_uri(number), fmt::format("columns=(c{})", number));
    }
  }

  std::unique_ptr<WT_CONNECTION, TigerCloser> connection_;
  TigerSession session_;
  std::string kind_;
};

}  // namespace

std::unique_ptr<Engine> open_wiredtiger(const Setup& setup, bool lsm) {
  return std::make_unique<Wiredtiger>(setup, lsm);
}

}  // namespace regiondb::bench

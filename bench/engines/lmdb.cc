// LMDB with indexes kept by hand, as the limit for reads. It maps its file, and so has no budget.

#include <endian.h>
#include <fmt/format.h>
#include <lmdb.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "bench/engines/engine.h"

namespace regiondb::bench {
namespace {

void check_lmdb(int code) {
  if (code != 0) throw std::runtime_error(fmt::format("LMDB: {}", mdb_strerror(code)));
}

bool lmdb_found(int code) {
  if (code != MDB_NOTFOUND) check_lmdb(code);
  return code == 0;
}

/// In bytes that sort as the numbers do.
struct LmdbKey {
  LmdbKey() = default;
  /// Table 0 has the rows, under their ids twice. Table N + 1 is index N.
  LmdbKey(std::size_t table, std::int64_t value, std::int64_t id)
      : bytes{static_cast<char>(table)} {
    const std::array ordered = {htobe64(value ^ INT64_MIN), htobe64(id ^ INT64_MIN)};
    std::memcpy(&bytes[1], ordered.data(), sizeof ordered);
  }

  [[nodiscard]] std::int64_t number(std::size_t position) const {
    std::uint64_t ordered = 0;
    std::memcpy(&ordered, &bytes[1 + 8 * position], sizeof ordered);
    return static_cast<std::int64_t>(be64toh(ordered)) ^ INT64_MIN;
  }
  MDB_val whole() { return {bytes.size(), bytes.data()}; }
  bool operator<(const LmdbKey& other) const { return std::memcmp(this, &other, sizeof other) < 0; }

  std::array<char, 17> bytes{};
};

using LmdbTransaction = std::unique_ptr<MDB_txn, decltype(&mdb_txn_abort)>;

LmdbTransaction begin_lmdb(MDB_env* environment, unsigned flags) {
  MDB_txn* begun = nullptr;
  check_lmdb(mdb_txn_begin(environment, nullptr, flags, &begun));
  return {begun, mdb_txn_abort};
}

/// Each call is a transaction of its own.
class LmdbClient final : public Client {
 public:
  LmdbClient(MDB_env* environment, MDB_dbi tree, const Workload& workload)
      : transaction_(begin_lmdb(environment, MDB_RDONLY)), tree_(tree), workload_(workload) {
    MDB_cursor* opened = nullptr;
    check_lmdb(mdb_cursor_open(transaction_.get(), tree, &opened));
    cursor_.reset(opened);
  }

  void write(std::span<const Record> /*records*/) override { refuse(); }
  void update(std::int64_t /*id*/, std::int64_t /*value*/) override { refuse(); }
  Digest get(std::int64_t id) override {
    renew();
    return row(id);
  }
  Digest rows_between(std::int64_t min, std::int64_t max) override {
    return walk(min, max, [&](std::int64_t id, std::int64_t /*value*/) { return row(id); });
  }
  Digest entries_between(std::int64_t min, std::int64_t max) override {
    return walk(min, max, Digest::of_entry);
  }

 private:
  static void refuse() { throw std::logic_error("LMDB is only read"); }

  void renew() {
    mdb_txn_reset(transaction_.get());
    check_lmdb(mdb_txn_renew(transaction_.get()));
  }

  Digest row(std::int64_t id) {
    LmdbKey key(0, id, id);
    MDB_val sought = key.whole();
    MDB_val packed{};
    if (!lmdb_found(mdb_get(transaction_.get(), tree_, &sought, &packed))) return {};
    const std::size_t number_bytes = 8 * workload_.value_columns();
    const char* const bytes = static_cast<const char*>(packed.mv_data);
    Record record{.id = id, .body = {bytes + number_bytes, packed.mv_size - number_bytes}};
    std::memcpy(record.values.data(), bytes, number_bytes);
    return Digest::of(record);
  }

  Digest walk(std::int64_t min, std::int64_t max, const auto& digest_of) {
    renew();
    check_lmdb(mdb_cursor_renew(transaction_.get(), cursor_.get()));
    LmdbKey entry(1, min, INT64_MIN);
    MDB_val key = entry.whole();
    MDB_val nothing{};
    Digest digest;
    for (auto move = MDB_SET_RANGE; lmdb_found(mdb_cursor_get(cursor_.get(), &key, &nothing, move));
         move = MDB_NEXT) {
      std::memcpy(entry.bytes.data(), key.mv_data, entry.bytes.size());
      if (entry.bytes[0] != 1 || entry.number(0) > max) break;
      digest += digest_of(entry.number(1), entry.number(0));
    }
    return digest;
  }

  LmdbTransaction transaction_;
  std::unique_ptr<MDB_cursor, decltype(&mdb_cursor_close)> cursor_{nullptr, mdb_cursor_close};
  MDB_dbi tree_;
  const Workload& workload_;
};

class Lmdb final : public Engine {
 public:
  explicit Lmdb(const Setup& setup) : Engine(setup) {
    MDB_env* created = nullptr;
    check_lmdb(mdb_env_create(&created));
    environment_.reset(created);
    check_lmdb(mdb_env_set_mapsize(created, std::size_t{1} << 40));
    check_lmdb(mdb_env_open(created, folder.path().c_str(), MDB_NOSYNC | MDB_NOTLS, 0600));
  }

  std::unique_ptr<Client> connect() override {
    return std::make_unique<LmdbClient>(environment_.get(), tree_, setup.workload);
  }

  /// In the order of the keys, which packs the pages.
  void load() override {
    const Workload& workload = setup.workload;
    LmdbTransaction transaction = begin_lmdb(environment_.get(), 0);
    check_lmdb(mdb_dbi_open(transaction.get(), nullptr, 0, &tree_));
    for (std::size_t table = 0; table <= workload.indexes; ++table) {
      std::vector<std::pair<LmdbKey, std::uint64_t>> keys(workload.rows);
      for (std::uint64_t number = 0; number < workload.rows; ++number) {
        const Record record = workload.record(number);
        keys[number] = {{table, table == 0 ? record.id : record.values[table - 1], record.id},
                        number};
      }
      std::sort(keys.begin(), keys.end());
      for (auto& [key, number] : keys) {
        std::string packed = table == 0 ? pack_row(workload.record(number)) : "";
        MDB_val whole = key.whole();
        MDB_val value{packed.size(), packed.data()};
        check_lmdb(mdb_put(transaction.get(), tree_, &whole, &value, MDB_APPEND));
      }
    }
    check_lmdb(mdb_txn_commit(transaction.release()));
  }

  void settle() override { check_lmdb(mdb_env_sync(environment_.get(), /*force=*/1)); }

 private:
  [[nodiscard]] std::string pack_row(const Record& record) const {
    std::string packed(8 * setup.workload.value_columns(), '\0');
    std::memcpy(packed.data(), record.values.data(), packed.size());
    return packed.append(record.body);
  }

  std::unique_ptr<MDB_env, decltype(&mdb_env_close)> environment_{nullptr, mdb_env_close};
  MDB_dbi tree_ = 0;
};

}  // namespace

std::unique_ptr<Engine> open_lmdb(const Setup& setup) { return std::make_unique<Lmdb>(setup); }

}  // namespace regiondb::bench

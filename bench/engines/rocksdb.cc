#include "bench/engines/rocksdb.h"

#include <endian.h>

#include <cstring>
#include <stdexcept>
#include <thread>

#include "engine/storage/rocksdb/tuning.h"
#include "engine/storage/storage.h"

namespace regiondb::bench {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;
/// An entry's key is this, the index's number, the value and the id.
constexpr std::string_view first_region = "reg0";

void check_rocks(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error("RocksDB: " + status.ToString());
}

std::string& append_number(std::string& bytes, std::int64_t number) {
  const std::uint64_t ordered = htobe64(number ^ sign_bit);
  return bytes.append(reinterpret_cast<const char*>(&ordered), sizeof ordered);
}

/// The number that starts so many bytes before the end.
std::int64_t number_at(rocksdb::Slice bytes, std::size_t from_end) {
  std::uint64_t ordered = 0;
  std::memcpy(&ordered, bytes.data() + bytes.size() - from_end, sizeof ordered);
  return static_cast<std::int64_t>(be64toh(ordered) ^ sign_bit);
}

}  // namespace

class Rocksdb::Connection final : public Client {
 public:
  explicit Connection(Rocksdb& engine) : engine_(engine), workload_(engine.setup.workload) {
    engine::skip_perf_counters();
    options_.sync = engine.setup.options.sync;
  }

  void write(std::span<const Record> records) override {
    const bool kept = engine_.entries_ == Entries::kept;
    for (const Record& record : records) put(record, kept, kept ? second_batch_ : batch_);
    commit();
  }
  void update(std::int64_t id, std::int64_t value) override {
    Record record = read(id).value();
    record.values[1] = value;
    put(record, /*replaces=*/true, second_batch_);
    commit();
  }
  Digest get(std::int64_t id) override {
    const std::optional<Record> record = read(id);
    return record ? Digest::of(*record) : Digest();
  }
  Digest rows_between(std::int64_t min, std::int64_t max) override {
    return walk(min, max, [&](std::int64_t id, std::int64_t /*value*/) { return get(id); });
  }
  Digest entries_between(std::int64_t min, std::int64_t max) override {
    return walk(min, max, Digest::of_entry);
  }

 private:
  const std::string& row_key(std::int64_t id) { return append_number(key_ = "t", id); }
  std::string& entry_head(std::size_t index, std::int64_t value) {
    return append_number((key_ = first_region) += static_cast<char>(index), value);
  }
  const std::string& entry_key(std::size_t index, const Record& record) {
    return append_number(entry_head(index, record.values[index]), record.id);
  }

  /// Its body lasts until the next call.
  std::optional<Record> read(std::int64_t id) {
    const rocksdb::Status status = engine_.db_->Get({}, engine_.rows_, row_key(id), &found_);
    if (status.IsNotFound()) return std::nullopt;
    check_rocks(status);
    const std::size_t columns = workload_.value_columns();
    Record record{.id = id, .body = {found_.data(), found_.size() - 8 * columns}};
    for (std::size_t i = 0; i < columns; ++i)
      record.values[i] = number_at(found_, 8 * (columns - i));
    return record;
  }

  void put(const Record& record, bool replaces, rocksdb::WriteBatch& entries) {
    packed_ = record.body;
    for (std::size_t i = 0; i < workload_.value_columns(); ++i) {
      append_number(packed_, record.values[i]);
    }
    check_rocks(batch_.Put(engine_.rows_, row_key(record.id), packed_));
    const std::optional<Record> old = replaces ? read(record.id) : std::nullopt;
    for (std::size_t index = 0; index < workload_.indexes; ++index) {
      if (old && old->values[index] == record.values[index]) continue;
      if (old) check_rocks(entries.Delete(engine_.index_, entry_key(index, *old)));
      check_rocks(entries.Put(engine_.index_, entry_key(index, record), ""));
    }
  }

  void commit() {
    for (rocksdb::WriteBatch* const batch : {&batch_, &second_batch_}) {
      if (batch->Count() > 0) check_rocks(engine_.db_->Write(options_, batch));
      batch->Clear();
    }
  }

  Digest walk(std::int64_t min, std::int64_t max, const auto& digest_of) {
    const std::string end = entry_head(0, max).append(9, '\xff');
    const std::unique_ptr<rocksdb::Iterator> entry(engine_.db_->NewIterator({}, engine_.index_));
    Digest digest;
    for (entry->Seek(entry_head(0, min)); entry->Valid() && entry->key().compare(end) < 0;
         entry->Next()) {
      digest += digest_of(number_at(entry->key(), 8), number_at(entry->key(), 16));
    }
    check_rocks(entry->status());
    return digest;
  }

  Rocksdb& engine_;
  const Workload& workload_;
  rocksdb::WriteOptions options_;
  rocksdb::WriteBatch batch_;
  rocksdb::WriteBatch second_batch_;
  std::string key_;
  std::string packed_;
  std::string found_;
};

Rocksdb::Rocksdb(const Setup& setup, Entries entries) : Engine(setup), entries_(entries) {
  engine::Tuning tuning = engine::tuning_for(setup.options);
  tuning.database.create_if_missing = tuning.database.create_missing_column_families = true;
  std::vector<rocksdb::ColumnFamilyHandle*> opened;
#if ROCKSDB_MAJOR >= 10
  check_rocks(rocksdb::DB::Open(tuning.database, folder.path(), tuning.families, &opened, &db_));
#else
  rocksdb::DB* raw = nullptr;
  check_rocks(rocksdb::DB::Open(tuning.database, folder.path(), tuning.families, &opened, &raw));
  db_.reset(raw);
#endif
  for (rocksdb::ColumnFamilyHandle* family : opened) families_.emplace_back(family);
  rows_ = opened[static_cast<std::size_t>(engine::Family::rows)];
  index_ = opened[static_cast<std::size_t>(engine::Family::local_index)];
}

std::unique_ptr<Client> Rocksdb::connect() { return std::make_unique<Connection>(*this); }

void Rocksdb::load() {
  Engine::load();
  // As after a bulk load.
  for (rocksdb::ColumnFamilyHandle* const family : {rows_, index_}) {
    check_rocks(db_->CompactRange({}, family, nullptr, nullptr));
  }
}

void Rocksdb::settle() {
  check_rocks(db_->Flush({}, {rows_, index_}));
  const auto any = [&](const std::string& property) {
    std::uint64_t sum = 0;
    return db_->GetAggregatedIntProperty(property, &sum) && sum > 0;
  };
  using Properties = rocksdb::DB::Properties;
  while (any(Properties::kCompactionPending) || any(Properties::kNumRunningCompactions)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

std::uint64_t Rocksdb::move_entries(std::int64_t boundary) {
  const std::unique_ptr<rocksdb::Iterator> entry(db_->NewIterator({}, index_));
  rocksdb::WriteBatch batch;
  std::string key;
  std::uint64_t moved = 0;
  for (entry->SeekToFirst(); entry->Valid(); entry->Next()) {
    key = entry->key().ToStringView();
    key[first_region.size() - 1] = number_at(key, 8) < boundary ? '1' : '2';
    check_rocks(batch.Delete(index_, entry->key()));
    check_rocks(batch.Put(index_, key, ""));
    if (++moved % 1000 != 0) continue;
    check_rocks(db_->Write({}, &batch));
    batch.Clear();
  }
  check_rocks(entry->status());
  check_rocks(db_->Write({}, &batch));
  return moved;
}

}  // namespace regiondb::bench

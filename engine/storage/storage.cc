#include "engine/storage/storage.h"

#include <rocksdb/statistics.h>
#include <rocksdb/version.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>
#include <utility>

#include "engine/failure.h"
#include "engine/storage/database.h"
#include "engine/storage/iterator.h"
#include "engine/storage/sorted_run.h"

namespace regiondb::engine {
namespace {

/// What the log adds to each batch.
constexpr std::uint64_t log_header_bytes = 7;

/// Writers alone can keep a family crowded for good, and a job must still get on.
constexpr std::chrono::seconds longest_wait_for_room{5};

rocksdb::ReadOptions options_of(Storage::Read read) {
  skip_perf_counters();
  rocksdb::ReadOptions options;
  options.snapshot = read.snapshot;
  options.fill_cache = read.fill_cache;
  return options;
}

Access access_for(const StoreOptions& options) {
  if (options.read_only) return Access::read;
  return options.create_if_missing ? Access::write_or_create : Access::write;
}

bool was_found(const rocksdb::Status& status) {
  if (!status.IsNotFound()) check(status);
  return status.ok();
}

/// Runs a call that writes the log or the list of files.
template <typename Call>
void logged(Database& database, const Call& call) {
  database.refuse_if_read_only();
  database.health->refuse_if_failed();
  const rocksdb::Status status = call();
  database.health->note(status);
  check(status);
}

void compact_range(Database& database, const KeyRange& range,
                   rocksdb::BottommostLevelCompaction bottom) {
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  options.bottommost_level_compaction = bottom;
  const rocksdb::Slice begin = range.begin;
  const rocksdb::Slice end = end_of(range);
  logged(database, [&] {
    const rocksdb::Status status =
        database.db->CompactRange(options, database.handle(range.family), &begin, &end);
    return status.IsManualCompactionPaused() ? rocksdb::Status::OK() : status;
  });
}

std::uint64_t bytes_in_files(const Database& database, const KeyRange& range) {
  const rocksdb::Range keys(range.begin, end_of(range));
  std::uint64_t bytes = 0;
  check(database.db->GetApproximateSizes(rocksdb::SizeApproximationOptions(),
                                         database.handle(range.family), &keys, 1, &bytes));
  return bytes;
}

struct Buffered {
  std::uint64_t keys = 0;
  std::uint64_t bytes = 0;
};

Buffered buffered_in(const Database& database, const KeyRange& range) {
  Buffered buffered;
  database.db->GetApproximateMemTableStats(
      database.handle(range.family), {range.begin, end_of(range)}, &buffered.keys, &buffered.bytes);
  return buffered;
}

/// Whether a family is half way to holding writers back, and RocksDB is at work on that.
bool is_crowded(const Database& database, Family family) {
  using Properties = rocksdb::DB::Properties;
  rocksdb::ColumnFamilyHandle* const handle = database.handle(family);
  const auto number = [&](const std::string& property) {
    std::string text;
    return database.db->GetProperty(handle, property, &text) ? std::stoi(text) : 0;
  };
  const rocksdb::Options options = database.db->GetOptions(handle);
  if (2 * number(Properties::kNumImmutableMemTable) >= options.max_write_buffer_number &&
      number(Properties::kNumRunningFlushes) + number(Properties::kMemTableFlushPending) > 0) {
    return true;
  }
  return !options.disable_auto_compactions &&
         2 * number(Properties::kNumFilesAtLevelPrefix + "0") >=
             options.level0_slowdown_writes_trigger &&
         number(Properties::kNumRunningCompactions) + number(Properties::kCompactionPending) > 0;
}

}  // namespace

Storage::Batch::Batch(const Storage& storage)
    : database_(*storage.database_), batch_(std::make_unique<rocksdb::WriteBatch>(1024)) {}

Storage::Batch::~Batch() = default;

void Storage::Batch::put(Family family, std::string_view key, std::string_view value) {
  const std::size_t before = bytes();
  check(batch_->Put(database_.handle(family), key, value));
  family_bytes_[static_cast<std::size_t>(family)] += bytes() - before;
}

void Storage::Batch::erase(Family family, std::string_view key) {
  const std::size_t before = bytes();
  check(batch_->Delete(database_.handle(family), key));
  family_bytes_[static_cast<std::size_t>(family)] += bytes() - before;
}

void Storage::Batch::erase(const KeyRange& range) {
  check(batch_->DeleteRange(database_.handle(range.family), range.begin, end_of(range)));
}

void Storage::Batch::clear() {
  batch_->Clear();
  family_bytes_ = {};
}

bool Storage::Batch::empty() const { return batch_->Count() == 0; }
std::size_t Storage::Batch::bytes() const { return batch_->GetDataSize(); }

Storage::Storage(const std::filesystem::path& directory, const StoreOptions& options,
                 rocksdb::Env* env)
    : database_(std::make_unique<Database>(directory, access_for(options), tuning_for(options),
                                           env != nullptr ? *env : *rocksdb::Env::Default())),
      short_run_bytes_(options.write_buffer_bytes / 256) {}

Storage::~Storage() = default;

void Storage::close() { std::exchange(database_, nullptr)->close(); }

Storage::Snapshot Storage::snapshot() const {
  rocksdb::DB* const db = database_->db.get();
  return {db->GetSnapshot(), [db](const rocksdb::Snapshot* taken) { db->ReleaseSnapshot(taken); }};
}

bool Storage::get(Family family, std::string_view key, Read read, std::string& value) const {
  return was_found(database_->db->Get(options_of(read), database_->handle(family), key, &value));
}

void Storage::get_many(Family family, std::span<const std::string_view> keys, Read read,
                       const std::function<void(std::size_t, std::string_view)>& found) const {
  if (keys.size() == 1) {
    rocksdb::PinnableSlice value;
    if (was_found(
            database_->db->Get(options_of(read), database_->handle(family), keys[0], &value))) {
      found(0, value.ToStringView());
    }
    return;
  }

  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t position) { return keys[position]; });

  // Values pin their blocks, so a long list goes in groups.
  constexpr std::size_t group_size = 32;
  std::array<rocksdb::Slice, group_size> group;
  std::array<rocksdb::PinnableSlice, group_size> values;
  std::array<rocksdb::Status, group_size> statuses;
  for (auto next = order.begin(); next != order.end();) {
    // Some releases of MultiGet answer wrongly when given a key twice.
    std::size_t count = 0;
    for (auto ahead = next; ahead != order.end() && count < group_size; ++ahead) {
      if (count == 0 || group[count - 1] != keys[*ahead]) group[count++] = keys[*ahead];
    }
    database_->db->MultiGet(options_of(read), database_->handle(family), count, group.data(),
                            values.data(), statuses.data(), /*sorted_input=*/true);
    for (std::size_t i = 0; i < count; ++i) {
      const bool exists = was_found(statuses[i]);
      for (; next != order.end() && group[i] == keys[*next]; ++next) {
        if (exists) found(*next, values[i].ToStringView());
      }
      values[i].Reset();
    }
  }
}

void Storage::write(Batch& batch, bool sync) {
  skip_perf_counters();
  rocksdb::WriteOptions options;
  options.sync = sync;
  logged(*database_, [&] { return database_->db->Write(options, batch.batch_.get()); });

  std::uint64_t framing = batch.bytes() + log_header_bytes;
  for (std::size_t family = 0; family < family_names.size(); ++family) {
    const std::uint64_t bytes = batch.family_bytes_[family];
    WriteMeter::Causes& causes = database_->meter->of(static_cast<Family>(family));
    if (bytes > 0) (batch.is_ingestion_ ? causes.ingestion : causes.log) += bytes;
    framing -= bytes;
  }
  const bool has_rows = batch.family_bytes_[static_cast<std::size_t>(Family::rows)] > 0;
  database_->meter->of(has_rows ? Family::rows : Family::catalog).log += framing;
}

void Storage::sync() {
  if (database_->directory.is_read_only()) return;
  logged(*database_, [&] { return database_->files->sync_log(); });
}

void Storage::ingest(std::span<SortedRun> runs) {
  std::vector<rocksdb::IngestExternalFileArg> families;
  std::vector<std::shared_ptr<const void>> pinned;
  for (SortedRun& run : runs) {
    run.cut();
    if (run.files().empty()) continue;
    pinned.push_back(run.pin_ends());
    rocksdb::ColumnFamilyHandle* const handle = database_->handle(run.family());
    auto family =
        std::ranges::find(families, handle, &rocksdb::IngestExternalFileArg::column_family);
    if (family == families.end()) family = families.emplace(family);
    family->column_family = handle;
    family->options.move_files = true;
    family->options.write_global_seqno = false;
    family->external_files.insert(family->external_files.end(), run.files().begin(),
                                  run.files().end());
  }
  if (families.empty()) return;

  const auto no_checkpoint = hold_off_checkpoints();
  // Ingested files are durable at once, and must not outlast the writes that they follow.
  sync();
  // While no snapshot exists, RocksDB gives the files sequence number 0, and then they would appear
  // in a snapshot that is taken during the call.
  const Snapshot held = snapshot();
  logged(*database_, [&] { return database_->db->IngestExternalFiles(families); });
}

std::unique_lock<std::recursive_mutex> Storage::hold_off_checkpoints() {
  return std::unique_lock(database_->ingestion_mutex);
}

void Storage::wait_for_room(Family family, const std::function<void()>& check) const {
  const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_room;
  while (is_crowded(*database_, family) && std::chrono::steady_clock::now() < deadline) {
    database_->health->refuse_if_failed();
    check();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Storage::reclaim(const KeyRange& range) {
  compact_range(*database_, range, rocksdb::BottommostLevelCompaction::kIfHaveCompactionFilter);
}

void Storage::purge(std::span<const KeyRange> ranges) {
  database_->refuse_if_read_only();
  std::vector<KeyRange> left(ranges.begin(), ranges.end());
  const auto forget_the_empty = [&] {
    std::erase_if(left, [&](const KeyRange& range) {
      return !Iterator(*this, {.fill_cache = false}, range).valid();
    });
  };
  const Result<void> purged = guarded([&] {
    if (Iterator::finds_erased_keys()) forget_the_empty();
    // An automatic compaction can carry keys below the level at which ours has decided to stop, but
    // only as often as there are levels.
    for (int rounds_left = 2 * database_->db->NumberLevels(); !left.empty(); --rounds_left) {
      const KeyRange all{left.front().family, left.front().begin, left.back().end};
      if (rounds_left == 0) {
        fail(ErrorCode::corruption, "{} holds keys of an index that is yet to be built",
             name_of(all.family));
      }
      compact_range(*database_, all, rocksdb::BottommostLevelCompaction::kForceOptimized);
      forget_the_empty();
    }
  });
  if (!purged.ok()) database_->health->note(rocksdb::Status::Aborted(purged.error().message));
}

void Storage::flush() {
  for (const auto& handle : database_->handles) {
    logged(*database_, [&] { return database_->db->Flush({}, handle.get()); });
  }
}

void Storage::flush(Family family) {
  logged(*database_, [&] { return database_->db->Flush({}, database_->handle(family)); });
}

void Storage::compact() {
  for (std::size_t family = 0; family < family_names.size(); ++family) {
    compact_range(*database_, {static_cast<Family>(family)},
                  rocksdb::BottommostLevelCompaction::kForceOptimized);
  }
}

void Storage::stop_reclaiming() {
  if (!database_->reclaiming_stopped.exchange(true)) database_->db->DisableManualCompaction();
}

bool Storage::settled() const {
  if (database_->directory.is_read_only()) return true;
  using Properties = rocksdb::DB::Properties;
  const auto any = [&](const std::string& property) {
    std::uint64_t sum = 0;
    return database_->db->GetAggregatedIntProperty(property, &sum) && sum > 0;
  };
  database_->health->refuse_if_failed();
  const bool compacts = !database_->db->GetOptions().disable_auto_compactions;
  return !any(Properties::kNumImmutableMemTable) && !any(Properties::kNumRunningFlushes) &&
         !(compacts && any(Properties::kCompactionPending)) &&
         !any(Properties::kNumRunningCompactions);
}

std::uint64_t Storage::estimate_bytes(const KeyRange& range) const {
  return bytes_in_files(*database_, range) + buffered_in(*database_, range).bytes;
}

std::uint64_t Storage::estimate_keys(const KeyRange& range) const {
  // The files that the range touches tell how many keys a byte stands for.
  const rocksdb::Range keys(range.begin, end_of(range));
  rocksdb::TablePropertiesCollection files;
  check(database_->db->GetPropertiesOfTablesInRange(database_->handle(range.family), &keys, 1,
                                                    &files));
  double file_keys = 0;
  double file_bytes = 1;
  for (const auto& [name, file] : files) {
    file_keys += static_cast<double>(file->num_entries - file->num_deletions);
    file_bytes += static_cast<double>(file->data_size);
  }
  const auto bytes = static_cast<double>(bytes_in_files(*database_, range));
  return static_cast<std::uint64_t>(bytes * file_keys / file_bytes) +
         buffered_in(*database_, range).keys;
}

void Storage::report(Statistics& statistics) const {
  const auto add = [&](DiskBytes& sum, Family family) {
    const WriteMeter::Causes& causes = database_->meter->of(family);
    sum.log += causes.log;
    sum.flush += causes.flush;
    sum.compaction += causes.compaction;
    sum.ingestion += causes.ingestion;
  };
  add(statistics.rows, Family::rows);
  add(statistics.entries, Family::local_index);
  add(statistics.entries, Family::global_index);
  add(statistics.other, Family::catalog);
  add(statistics.other, Family::changes);
  statistics.spilled_bytes = database_->meter->spilled_bytes;

  const rocksdb::Statistics& tickers = *database_->statistics;
  statistics.cache_hits = tickers.getTickerCount(rocksdb::BLOCK_CACHE_DATA_HIT);
  statistics.cache_misses = tickers.getTickerCount(rocksdb::BLOCK_CACHE_DATA_MISS);
  statistics.stalled = std::chrono::microseconds(tickers.getTickerCount(rocksdb::STALL_MICROS));
}

std::string Storage::version() { return rocksdb::GetRocksVersionAsString(); }

}  // namespace regiondb::engine

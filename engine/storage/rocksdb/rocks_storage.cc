#include "engine/storage/rocksdb/rocks_storage.h"

#include <rocksdb/version.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "engine/failure.h"
#include "engine/storage/iterator.h"
#include "engine/storage/rocksdb/database.h"
#include "engine/storage/rocksdb/rocks_run.h"

namespace regiondb::engine {
namespace {

/// What the log adds to each batch.
constexpr std::uint64_t log_header_bytes = 7;

/// Writers alone can keep a family crowded for good, and a job must still get on.
constexpr std::chrono::seconds longest_wait_for_room{5};

Access access_for(const StoreOptions& options) {
  if (options.read_only) return Access::read;
  return options.create_if_missing ? Access::write_or_create : Access::write;
}

/// What a batch changes. Its keys and values are the batch's.
struct BatchEdits final : rocksdb::WriteBatch::Handler {
  BatchEdits(const Database& database, const rocksdb::WriteBatch& batch) : database(database) {
    keys.reserve(batch.Count());
    check(batch.Iterate(this));
  }

  [[nodiscard]] Family family_of(std::uint32_t id) const {
    const auto found = std::ranges::find(database.family_ids, id);
    return static_cast<Family>(found - database.family_ids.begin());
  }
  rocksdb::Status PutCF(std::uint32_t id, const rocksdb::Slice& key,
                        const rocksdb::Slice& value) override {
    keys.push_back({family_of(id), key.ToStringView(), value.ToStringView()});
    return {};
  }
  rocksdb::Status DeleteCF(std::uint32_t id, const rocksdb::Slice& key) override {
    keys.push_back({family_of(id), key.ToStringView()});
    return {};
  }
  rocksdb::Status DeleteRangeCF(std::uint32_t id, const rocksdb::Slice& begin,
                                const rocksdb::Slice& end) override {
    ranges.push_back({family_of(id), begin.ToString(), end.ToString()});
    return {};
  }

  const Database& database;
  std::vector<KeyEdit> keys;
  std::vector<KeyRange> ranges;
};

/// Runs a call that writes the log or the list of files.
template <typename Call>
void logged(Database& database, const Call& call) {
  database.refuse_if_read_only();
  database.health->refuse_if_failed();
  database.spare_snapshots.drop_all();
  const rocksdb::Status status = call();
  // A scan may have kept one meanwhile.
  database.spare_snapshots.drop_all();
  database.health->note(status);
  check(status);
}

/// After a change to the keys that may have taken no sequence number.
void advance_sequence(Database& database) {
  // No record has an empty key.
  logged(database, [&] { return database.db->Delete({}, database.handle(Family::catalog), ""); });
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

struct RocksBatch final : BatchBody {
  explicit RocksBatch(const Database& database) : database(database) {}

  void put(Family family, std::string_view key, std::string_view value) override {
    const std::size_t before = bytes();
    check(batch.Put(database.handle(family), key, value));
    family_bytes[static_cast<std::size_t>(family)] += bytes() - before;
  }
  void erase(Family family, std::string_view key) override {
    const std::size_t before = bytes();
    check(batch.Delete(database.handle(family), key));
    family_bytes[static_cast<std::size_t>(family)] += bytes() - before;
  }
  void erase(const KeyRange& range) override {
    check(batch.DeleteRange(database.handle(range.family), range.begin, end_of(range)));
  }
  void clear() override {
    batch.Clear();
    family_bytes = {};
  }
  [[nodiscard]] bool empty() const override { return batch.Count() == 0; }
  [[nodiscard]] std::size_t bytes() const override { return batch.GetDataSize(); }

  const Database& database;
  rocksdb::WriteBatch batch{1024};
  std::array<std::uint64_t, family_names.size()> family_bytes{};
};

}  // namespace

RocksStorage::RocksStorage(const std::filesystem::path& directory, const StoreOptions& options,
                           rocksdb::Env* env)
    : database_(std::make_unique<Database>(directory, access_for(options), tuning_for(options),
                                           env != nullptr ? *env : *rocksdb::Env::Default())),
      short_run_bytes_(options.write_buffer_bytes / 256) {}

RocksStorage::~RocksStorage() = default;

void RocksStorage::close() { std::exchange(database_, nullptr)->close(); }

Storage::Snapshot RocksStorage::snapshot() const {
  for (;;) {
    if (Snapshot snapshot = snapshot_at_once()) return snapshot;
    const std::uint64_t holds = database_->snapshot_holds;
    if (holds % 2 != 0) database_->snapshot_holds.wait(holds);
  }
}

Storage::Snapshot RocksStorage::snapshot_at_once() const {
  const std::uint64_t holds = database_->snapshot_holds;
  if (holds % 2 != 0) return nullptr;
  Snapshot snapshot = database_->spare_snapshots.latest(*database_->db);
  if (database_->snapshot_holds != holds) snapshot.reset();
  return snapshot;
}

std::unique_ptr<BatchBody> RocksStorage::new_batch() const {
  return std::make_unique<RocksBatch>(*database_);
}

void RocksStorage::write(Batch& batch, bool sync) {
  auto& changes = static_cast<RocksBatch&>(batch.body());
  skip_perf_counters();
  rocksdb::WriteOptions options;
  options.sync = sync;
  const BatchEdits edits(*database_, changes.batch);
  database_->while_writing(edits.keys, edits.ranges, [&] {
    logged(*database_, [&] { return database_->db->Write(options, &changes.batch); });
  });
  database_->dead_keys.note(edits.keys);
  database_->overlap.note_writes(edits.keys);

  std::uint64_t framing = batch.bytes() + log_header_bytes;
  for (std::size_t family = 0; family < family_names.size(); ++family) {
    const std::uint64_t bytes = changes.family_bytes[family];
    WriteMeter::Causes& causes = database_->meter->of(static_cast<Family>(family));
    if (bytes > 0) (changes.is_ingestion ? causes.ingestion : causes.log) += bytes;
    framing -= bytes;
  }
  const bool has_rows = changes.family_bytes[static_cast<std::size_t>(Family::rows)] > 0;
  database_->meter->of(has_rows ? Family::rows : Family::catalog).log += framing;
}

void RocksStorage::sync() {
  if (database_->directory.is_read_only()) return;
  logged(*database_, [&] { return database_->files->sync_log(); });
}

void RocksStorage::ingest(std::span<SortedRun> runs, bool holds_off_snapshots) {
  std::vector<RocksRun*> own;
  for (SortedRun& run : runs) own.push_back(static_cast<RocksRun*>(&run.body()));
  ingest(own, holds_off_snapshots);
}

void RocksStorage::ingest(std::span<RocksRun* const> runs, bool holds_off_snapshots) {
  std::vector<rocksdb::IngestExternalFileArg> families;
  std::vector<std::shared_ptr<const void>> pinned;
  std::vector<KeyRange> ranges;
  for (RocksRun* const each : runs) {
    RocksRun& run = *each;
    run.cut();
    if (run.files().empty()) continue;
    pinned.push_back(run.pin_ends());
    ranges.insert(ranges.end(), run.ranges().begin(), run.ranges().end());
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
  // This links the keys that wait in the write buffers, as RocksDB would with the writers stopped.
  for_each_family([&](Family family) {
    const auto range = std::ranges::find(ranges, family, &KeyRange::family);
    if (range != ranges.end()) buffered_in(*database_, *range);
  });
  // While no snapshot exists, RocksDB gives the files sequence number 0, and then they would appear
  // in a snapshot that is taken during the call.
  const Snapshot held = holds_off_snapshots ? nullptr : snapshot();
  if (holds_off_snapshots) ++database_->snapshot_holds;
  bool is_in = false;
  const Result<void> ingested = guarded([&] {
    database_->while_writing({}, ranges, [&] {
      logged(*database_, [&] { return database_->db->IngestExternalFiles(families); });
      is_in = true;
      database_->spare_cursors->drop_all();
      if (holds_off_snapshots) advance_sequence(*database_);
    });
  });
  if (holds_off_snapshots) ++database_->snapshot_holds;
  database_->snapshot_holds.notify_all();
  // A later failure stops the next write.
  if (!is_in) ingested.value();
}

std::unique_lock<std::recursive_mutex> RocksStorage::hold_off_checkpoints() {
  return std::unique_lock(database_->ingestion_mutex);
}

void RocksStorage::wait_for_room(Family family, const std::function<void()>& check) const {
  const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_room;
  while (is_crowded(*database_, family) && std::chrono::steady_clock::now() < deadline) {
    database_->health->refuse_if_failed();
    check();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void RocksStorage::reclaim(const KeyRange& range) {
  compact_range(*database_, range, rocksdb::BottommostLevelCompaction::kIfHaveCompactionFilter);
}

void RocksStorage::purge(std::span<const KeyRange> ranges) {
  database_->refuse_if_read_only();
  std::vector<KeyRange> left(ranges.begin(), ranges.end());
  const auto forget_the_empty = [&] {
    std::erase_if(left, [&](const KeyRange& range) {
      return !Iterator(*this, {.fill_cache = false}, range).valid();
    });
  };
  const auto compact_away = [&] {
    if (finds_erased_keys()) forget_the_empty();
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
    advance_sequence(*database_);
  };
  const Result<void> purged = guarded([&] { database_->while_writing({}, ranges, compact_away); });
  if (!purged.ok()) database_->health->note(rocksdb::Status::Aborted(purged.error().message));
}

void RocksStorage::flush(Family family) {
  logged(*database_, [&] { return database_->db->Flush({}, database_->handle(family)); });
}

void RocksStorage::compact(const KeyRange& range) {
  compact_range(*database_, range, rocksdb::BottommostLevelCompaction::kForceOptimized);
}

void RocksStorage::when_reads_want_tidying(const std::function<void()>& due) {
  database_->overlap.when_due = due;
}

void RocksStorage::tidy() {
  if (database_->directory.is_read_only() || database_->health->has_failed()) return;
  database_->size_up_rows();
  for (const Family family : {Family::rows, Family::local_index, Family::global_index}) {
    database_->dead_keys.if_crowded(*database_->db, database_->handle(family), family, [&] {
      compact_range(*database_, {family}, rocksdb::BottommostLevelCompaction::kForceOptimized);
      // Its few records would keep the logs, in which the dead keys are too.
      flush(Family::catalog);
    });
    if (database_->overlap.is_worth_merging(*database_->db, database_->handle(family), family))
      reclaim({family});
  }
  // Fewer rows are soon all in the caches. In a crowded family, a flush would hold writers back.
  if (!database_->rows_outgrow_block_cache || is_crowded(*database_, Family::rows)) return;
  rocksdb::ColumnFamilyHandle* const rows = database_->handle(Family::rows);
  database_->direct_rows->renew(*database_->db, rows, [&] {
    // Else it might wait for compactions, and `stop_reclaiming` would not end that.
    rocksdb::FlushOptions at_once;
    at_once.allow_write_stall = true;
    logged(*database_, [&] { return database_->db->Flush(at_once, rows); });
  });
}

void RocksStorage::stop_reclaiming() {
  if (!database_->reclaiming_stopped.exchange(true)) database_->db->DisableManualCompaction();
}

bool RocksStorage::settled() const {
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

std::uint64_t RocksStorage::estimate_bytes(const KeyRange& range) const {
  return bytes_in_files(*database_, range) + buffered_in(*database_, range).bytes;
}

std::uint64_t RocksStorage::estimate_keys(const KeyRange& range) const {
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

void RocksStorage::report(Statistics& statistics) const {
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

  const Tickers& tickers = *database_->tickers;
  statistics.cache_hits = tickers.block_hits + database_->caches->hits();
  statistics.cache_misses = tickers.block_misses;
  statistics.stalled = std::chrono::microseconds(tickers.stalled_microseconds.load());
}

std::string RocksStorage::version() { return rocksdb::GetRocksVersionAsString(); }

}  // namespace regiondb::engine

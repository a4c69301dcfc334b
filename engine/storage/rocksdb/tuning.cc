#include "engine/storage/rocksdb/tuning.h"

#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/perf_level.h>
#include <rocksdb/table.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/failure.h"
#include "engine/storage/rocksdb/bloom_form.h"
#include "engine/storage/rocksdb/lazy_skip_list.h"
#include "engine/storage/rocksdb/release.h"
#include "engine/storage/rocksdb/safe_options.h"
#include "engine/storage/storage.h"

namespace regiondb::engine {
namespace {

rlim_t most_descriptors() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

/// Takes a quarter of the process's descriptors, and leaves the rest to the host and other stores.
void share_descriptors(rocksdb::Options& options) {
  const rlim_t files = std::clamp<rlim_t>(most_descriptors() / 4, 24, 1 << 20);
  options.max_open_files = static_cast<int>(files);
  // Each shard rounds its part up.
  options.table_cache_numshardbits = std::min(6, static_cast<int>(std::bit_width(files / 64)));
  // A scan or a compaction holds all of a family's level 0 open, whatever the limit.
  options.level0_stop_writes_trigger = std::min(48, options.max_open_files / 2);
  options.level0_slowdown_writes_trigger = options.level0_stop_writes_trigger * 2 / 3;
  options.level0_file_num_compaction_trigger = std::min(8, options.level0_stop_writes_trigger / 4);
}

/// Block indexes and Bloom filters go in the cache, in parts so small that a miss costs little.
void cache_metadata(rocksdb::BlockBasedTableOptions& table) {
  table.cache_index_and_filter_blocks = true;
  table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  table.partition_filters = true;
  table.enable_index_compression = false;
  table.metadata_cache_options = {.top_level_index_pinning = rocksdb::PinningTier::kAll,
                                  // Every read asks each of these files.
                                  .partition_pinning = rocksdb::PinningTier::kFlushedAndSimilar,
                                  // Whole ones are too large to be read again at each miss.
                                  .unpartitioned_pinning = rocksdb::PinningTier::kAll};
}

rocksdb::Options defaults_for(Family family, const StoreOptions& store,
                              const std::shared_ptr<rocksdb::Cache>& cache) {
  rocksdb::Options options;
  options.info_log_level = rocksdb::InfoLogLevel::WARN_LEVEL;
  options.keep_log_file_num = 2;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  options.max_bgerror_resume_count = 0;
  options.max_file_opening_threads = 2;
  share_descriptors(options);
  options.max_background_jobs = 4;
  // To add keys to a lazy skip list takes less time than to wake the writer whose keys they are.
  options.allow_concurrent_memtable_write = false;
  options.max_manifest_file_size = std::size_t{16} << 20;
  options.db_write_buffer_size = store.write_buffer_bytes;
  // Writers wait while a full log is synced, so little of it should be left to write by then.
  options.wal_bytes_per_sync = std::uint64_t{1} << 20;
  options.max_total_wal_size = 4 * store.write_buffer_bytes;

  const bool holds_entries = family == Family::local_index || family == Family::global_index;
  // RocksDB's checks of a list use calls that differ from release to release, which ours lacks.
  if (store.rocksdb.find("paranoid_memory_checks") == std::string::npos) {
    // Every write reads rows, and so would wait for theirs.
    options.memtable_factory = lazy_skip_lists(holds_entries ? 128 << 10 : 16 << 10);
  }
  // A large skip list is slow for its cache misses. Entries are most of the keys, so their buffers
  // are small. Rows are most of the bytes, so theirs are large, which saves compaction.
  options.write_buffer_size = store.write_buffer_bytes / (holds_entries ? 32 : 4);
  options.max_write_buffer_number = holds_entries ? 8 : 3;
  options.max_bytes_for_level_base = 16 * options.write_buffer_size;
  options.target_file_size_base = std::max<std::uint64_t>(2 * options.write_buffer_size, 1 << 20);
  options.compression = rocksdb::kLZ4Compression;
  options.level_compaction_dynamic_level_bytes = true;

  rocksdb::BlockBasedTableOptions table;
  table.format_version = table_format_version;
  table.checksum = rocksdb::kXXH3;
  table.block_cache = cache;
  cache_metadata(table);
  if (family == Family::rows) {
    table.block_size = row_block_bytes;
    // Every write asks for the old row, and often there is none.
    table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(bloom_bits_per_row));
    options.memtable_whole_key_filtering = true;
    options.memtable_prefix_bloom_size_ratio = 0.01;
  }
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  return options;
}

/// None, if the user's options would make the files unreadable for it, or its flushes a burden.
DirectLimits direct_limits(const StoreOptions& store, const rocksdb::ColumnFamilyOptions& rows,
                           const Tuning& tuning) {
  const auto& table = *rows.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
  const bool is_readable = (rows.compression == rocksdb::kLZ4Compression ||
                            rows.compression == rocksdb::kNoCompression) &&
                           rows.bottommost_compression == rocksdb::kDisableCompressionOption &&
                           table.checksum == rocksdb::kXXH3 &&
                           table.block_size <= 2 * row_block_bytes;
  if (!is_readable || table.block_cache != tuning.block_cache || rows.disable_auto_compactions ||
      tuning.database.use_direct_reads)
    return {};
  return {.files = std::min<std::size_t>(most_descriptors() / 16, 256),
          .table_bytes = store.cache_bytes / 2,
          // It then takes about as many rows as a write buffer, and so seldom asks for a flush.
          .filter_bytes = rows.write_buffer_size / 64};
}

}  // namespace

Tuning tuning_for(const StoreOptions& options) {
  const auto cache = rocksdb::NewLRUCache(options.cache_bytes);
  rocksdb::ConfigOptions strictly;
  strictly.ignore_unsupported_options = false;

  Tuning tuning;
  tuning.block_cache = cache;
  tuning.read_cache_bytes = 2 * std::min(options.cache_bytes, options.write_buffer_bytes / 2);
  for (std::size_t family = 0; family < family_names.size(); ++family) {
    rocksdb::Options chosen;
    const rocksdb::Status status = rocksdb::GetOptionsFromString(
        strictly, defaults_for(static_cast<Family>(family), options, cache), options.rocksdb,
        &chosen);
    if (!status.ok()) {
      // RocksDB names only the outermost option of one that it does not know.
      refuse_unknown(options.rocksdb);
      fail(ErrorCode::invalid_argument, "RocksDB options: {}", status.ToString());
    }
    refuse_unsafe(chosen);
    // Filters are cut where the index is. With another index, some releases crash.
    auto& table = *chosen.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
    if (table.index_type != rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch) {
      table.partition_filters = false;
    }
    tuning.database = rocksdb::DBOptions(chosen);
    tuning.families.emplace_back(std::string(family_names.at(family)), chosen);
  }
  tuning.direct = direct_limits(
      options, tuning.families[static_cast<std::size_t>(Family::rows)].options, tuning);
  if constexpr (REGIONDB_ROCKSDB_FROM(7, 9)) refuse_unknown(options.rocksdb);
  return tuning;
}

void skip_perf_counters() {
  thread_local bool skipped = false;
  if (std::exchange(skipped, true)) return;
  // Any other level is the choice of a host that uses RocksDB itself.
  const bool is_default = rocksdb::GetPerfLevel() == rocksdb::PerfLevel::kEnableCount;
  if (is_default) rocksdb::SetPerfLevel(rocksdb::PerfLevel::kDisable);
}

}  // namespace regiondb::engine

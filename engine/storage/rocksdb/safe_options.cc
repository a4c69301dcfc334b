#include "engine/storage/rocksdb/safe_options.h"

#include <rocksdb/convenience.h>
#include <rocksdb/memtablerep.h>
#include <rocksdb/table.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "engine/failure.h"
#include "engine/storage/rocksdb/known_options.h"

namespace regiondb::engine {
namespace {

bool is_known_option(const std::string& name) {
  return std::ranges::any_of(
      std::array{options_of_rocksdb_7_8, safe_later_options}, [&](std::string_view names) {
        return names.find(fmt::format(" {} ", name)) != std::string_view::npos ||
               names.find(fmt::format(" {}\n", name)) != std::string_view::npos;
      });
}

}  // namespace

void refuse_unsafe(const rocksdb::Options& options) {
  const auto* const table = options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
  const std::pair<bool, std::string_view> rules[] = {
      {options.compaction_style != rocksdb::kCompactionStyleLevel,
       "compaction_style: only level compaction is safe beside ingested files"},
      {options.atomic_flush, "atomic_flush: the log keeps the column families in step"},
      {options.wal_recovery_mode != rocksdb::WALRecoveryMode::kPointInTimeRecovery,
       "wal_recovery_mode: recovery must stop at one point in time"},
      {options.avoid_flush_during_recovery,
       "avoid_flush_during_recovery: an old log would never be synced"},
      {options.best_efforts_recovery, "best_efforts_recovery: it drops damaged data silently"},
      {!options.force_consistency_checks, "force_consistency_checks: it must stay on"},
      {!options.paranoid_checks, "paranoid_checks: it must stay on"},
      {options.max_bgerror_resume_count != 0,
       "max_bgerror_resume_count: after an error the store must be reopened"},
      {options.manual_wal_flush,
       "manual_wal_flush: acknowledged writes would die with the process"},
      {options.allow_mmap_writes, "allow_mmap_writes: the log could not be synced"},
      {options.recycle_log_file_num != 0, "recycle_log_file_num: old records could be replayed"},
      {!options.wal_dir.empty(), "wal_dir: the log must stay in the store's directory"},
      {options.unordered_write, "unordered_write: snapshots would change"},
      {options.inplace_update_support, "inplace_update_support: snapshots would change"},
      {options.comparator != rocksdb::BytewiseComparator(), "comparator: keys sort as bytes"},
      {options.merge_operator != nullptr, "merge_operator: the store uses none"},
      {options.compaction_filter != nullptr || options.compaction_filter_factory != nullptr,
       "compaction_filter: it would remove rows without their entries"},
      {options.prefix_extractor != nullptr, "prefix_extractor: scans would miss keys"},
      {options.memtable_insert_with_hint_prefix_extractor != nullptr,
       "memtable_insert_with_hint_prefix_extractor: it is unsafe beside range deletes"},
      {!options.memtable_factory->IsInstanceOf("SkipListFactory"),
       "memtable_factory: scans need the skip list"},
      {table == nullptr, "table_factory: range deletes need block-based tables"},
      {table != nullptr && table->no_block_cache,
       "no_block_cache: ingestion needs the cache, though cache_bytes may be 0"},
      {table != nullptr && table->checksum == rocksdb::kNoChecksum,
       "checksum: damage would go unnoticed"},
      {table != nullptr && table->checksum > rocksdb::kXXH3,
       "checksum: RocksDB 7.8 could not read the store"},
      {table != nullptr && table->format_version > table_format_version,
       "format_version: above 5, RocksDB 7.8 could not read the store"},
  };
  for (const auto& [broken, rule] : rules) {
    if (broken) fail(ErrorCode::invalid_argument, "refused the RocksDB option {}", rule);
  }
}

void refuse_unknown(const std::string& settings) {
  std::unordered_map<std::string, std::string> values;
  const rocksdb::Status status = rocksdb::StringToMap(settings, &values);
  if (!status.ok()) fail(ErrorCode::invalid_argument, "RocksDB options: {}", status.ToString());

  // An option inside another is written as "outer.inner=1" or as "outer={inner=1}".
  for (const auto& [path, value] : values) {
    std::istringstream names(path);
    for (std::string name; std::getline(names, name, '.');) {
      if (is_known_option(name)) continue;
      fail(ErrorCode::invalid_argument,
           "refused the RocksDB option {}: it is not in RocksDB 7.8, nor known to be safe", name);
    }
    const bool is_free_text = path == "db_host_id" || path == "db_log_dir";
    if (!is_free_text && value.find('=') != std::string::npos) refuse_unknown(value);
  }
}

}  // namespace regiondb::engine

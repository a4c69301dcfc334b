#include "query/schema/tuning.h"

#include <algorithm>
#include <array>

#include "engine/names.h"

namespace regiondb::query {

std::span<const std::string_view> tuning_options() {
  static constexpr auto names = std::to_array<std::string_view>({
      // clang-format off
      "APPEND_ONLY_SCHEMA", "AUTO_PARTITION_SEQ", "BLOCKCACHE", "BLOCKSIZE", "BLOOMFILTER",
      "CACHE_BLOOMS_ON_WRITE", "CACHE_DATA_ON_WRITE", "CACHE_INDEX_ON_WRITE", "COMPACTION_ENABLED",
      "COMPRESSION", "COMPRESSION_COMPACT", "COMPRESS_TAGS", "DATA_BLOCK_ENCODING",
      "DEFAULT_COLUMN_FAMILY", "DISABLE_WAL", "DURABILITY", "EVICT_BLOCKS_ON_CLOSE",
      "GUIDE_POSTS_WIDTH", "IMMUTABLE_ROWS", "IMMUTABLE_STORAGE_SCHEME", "IN_MEMORY",
      "IN_MEMORY_COMPACTION", "IS_MOB", "MAX_FILESIZE", "MEMSTORE_FLUSHSIZE", "MERGE_ENABLED",
      "MIN_VERSIONS", "MOB_THRESHOLD", "NORMALIZATION_ENABLED", "PREFETCH_BLOCKS_ON_OPEN",
      "PRIORITY", "REGION_REPLICATION", "REPLICATION_SCOPE", "SPLIT_ENABLED", "SPLIT_POLICY",
      "STORAGE_POLICY", "STORE_NULLS", "TRANSACTIONAL", "TRANSACTION_PROVIDER",
      "UPDATE_CACHE_FREQUENCY", "USE_STATS_FOR_PARALLELIZATION",
      // clang-format on
  });
  return names;
}

bool is_tuning_option(std::string_view name) {
  const std::string folded = engine::folded_name(name);
  if (folded.starts_with("hbase.") || folded.starts_with("phoenix.")) return true;
  return std::ranges::any_of(
      tuning_options(), [&](std::string_view known) { return engine::same_name(known, name); });
}

}  // namespace regiondb::query

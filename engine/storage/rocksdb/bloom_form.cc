#include "engine/storage/rocksdb/bloom_form.h"

namespace regiondb::engine {

BloomForm::BloomForm(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* rows)
    : db_(db),
      rows_(rows),
      options_(*db.GetOptions(rows).table_factory->GetOptions<rocksdb::BlockBasedTableOptions>()),
      for_runs_(rocksdb::NewBlockBasedTableFactory(options_)),
      may_be_in_parts_(options_.partition_filters) {}

void BloomForm::choose(std::uint64_t cache_bytes) {
  std::uint64_t rows = 0;
  if (!may_be_in_parts_ ||
      !db_.GetIntProperty(rows_, rocksdb::DB::Properties::kEstimateNumKeys, &rows))
    return;
  const bool in_parts = rows * bloom_bits_per_row / 8 >= cache_bytes / 4;
  // RocksDB 7.8 lacks a call for this. It reads the option once for each file, and either value
  // will do.
  if (options_.partition_filters != in_parts) options_.partition_filters = in_parts;
}

}  // namespace regiondb::engine

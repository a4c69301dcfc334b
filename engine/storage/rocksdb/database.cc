#include "engine/storage/rocksdb/database.h"

#include <boost/algorithm/string/replace.hpp>
#include <rocksdb/sst_file_reader.h>
#include <rocksdb/write_buffer_manager.h>

#include <algorithm>

#include "engine/failure.h"
#include "engine/storage/rocksdb/level_zero.h"
#include "engine/storage/rocksdb/release.h"
#include "engine/storage/rocksdb/seal.h"

namespace regiondb::engine {
namespace {

/// RocksDB names a missing table file by LevelDB's extension, and one with a bad footer not at all.
void check_opening(const rocksdb::Status& status, const std::filesystem::path& store,
                   rocksdb::Env& env) {
  if (status.ok()) return;
  std::string message = boost::replace_all_copy(status.ToString(), ".ldb", ".sst");
  if (!status.IsCorruption() && !status.IsNotSupported()) fail(ErrorCode::io, "{}", message);

  std::vector<std::string> names;
  if (message.find(".sst") == std::string::npos) check(env.GetChildren(store, &names));
  for (const std::string& name : names) {
    if (!name.ends_with(".sst") || rocksdb::SstFileReader({}).Open(store / name).ok()) continue;
    message += fmt::format("; {} cannot be read", (store / name).string());
  }
  fail(ErrorCode::corruption, "{}", message);
}

}  // namespace

void check(const rocksdb::Status& status) {
  if (status.ok()) return;
  fail(status.IsCorruption() ? ErrorCode::corruption : ErrorCode::io, "{}", status.ToString());
}

rocksdb::Slice end_of(const KeyRange& range) {
  // Every key starts with a number or a word, and this is above both.
  static constexpr std::string_view past_all_keys = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
  return range.end.empty() ? past_all_keys : std::string_view(range.end);
}

void WriteMeter::OnTableFileCreated(const rocksdb::TableFileCreationInfo& file) {
  const auto* const name = std::ranges::find(family_names, file.cf_name);
  if (name == family_names.end()) return;
  Causes& causes = of(static_cast<Family>(name - family_names.begin()));
  const bool compacted = file.reason == rocksdb::TableFileCreationReason::kCompaction;
  (compacted ? causes.compaction : causes.flush) += file.file_size;
}

Database::Database(const std::filesystem::path& path, Access access, Tuning tuning,
                   rocksdb::Env& env)
    : env(env),
      directory(path, access, env),
      files(std::make_shared<CarefulFiles>(env.GetFileSystem(), path, health)),
      careful_env(rocksdb::NewCompositeEnv(files)),
      direct_rows(std::make_shared<DirectRows>(
          HashedFile::Means{files, tuning.block_cache, reclaiming_stopped}, tuning.direct)),
      block_cache_bytes(tuning.block_cache->GetCapacity()) {
  tuning.database.env = careful_env.get();
  tuning.database.statistics = tickers;
  tuning.database.listeners = {meter, health, spare_cursors, direct_rows};
  tuning.database.create_if_missing = directory.is_new();
  tuning.database.create_missing_column_families = directory.is_new();

  if (!directory.is_new()) {
    // A newer format may have more families. It must open, to be refused by name.
    std::vector<std::string> names;
    check(rocksdb::DB::ListColumnFamilies(tuning.database, path, &names));
    check_seal(path, env);
    for (const std::string& name : names) {
      if (std::ranges::count(family_names, name) > 0) continue;
      tuning.families.emplace_back(name, rocksdb::ColumnFamilyOptions());
    }
  }

  std::vector<rocksdb::ColumnFamilyHandle*> opened;
  const auto open = [&](auto* result) {
    return directory.is_read_only()
               ? rocksdb::DB::OpenForReadOnly(tuning.database, path, tuning.families, &opened,
                                              result)
               : rocksdb::DB::Open(tuning.database, path, tuning.families, &opened, result);
  };
#if REGIONDB_ROCKSDB_FROM(10, 0)
  const rocksdb::Status status = open(&db);
#else
  rocksdb::DB* raw = nullptr;
  const rocksdb::Status status = open(&raw);
  db.reset(raw);
#endif
  if (const std::string cause = files->failure_to_open();
      status.IsInvalidArgument() && !cause.empty()) {
    fail(ErrorCode::io, "{}", cause);
  }
  check_opening(status, path, env);
  for (rocksdb::ColumnFamilyHandle* handle : opened) {
    handles.emplace_back(handle);
    family_ids.push_back(handle->GetID());
  }
  caches = std::make_unique<ReadCaches>(
      tuning.read_cache_bytes,
      [buffers = db->GetDBOptions().write_buffer_manager] {
        return buffers->buffer_size() - std::min(buffers->buffer_size(), buffers->memory_usage());
      },
      [this] { return db->GetLatestSequenceNumber(); });
  // RocksDB opens only a few table files at first, and later would not name one with a bad footer.
  for (const auto& handle : handles) {
    rocksdb::TablePropertiesCollection tables;
    check_opening(db->GetPropertiesOfAllTables(handle.get(), &tables), path, env);
  }
  bloom_form.emplace(*db, handle(Family::rows));
  size_up_rows();
  directory.finish_opening();
}

Database::~Database() {
  if (db) std::ignore = guarded([&] { close(); });
}

void Database::close() {
  spare_cursors->drop_all();
  spare_snapshots.drop_all();
  // Recovery takes a damaged log for one that a crash cut short. With the log empty, damage to a
  // store that was closed is always reported. If this fails, the log still has everything.
  rocksdb::FlushOptions at_once;
  at_once.allow_write_stall = true;
  const auto write_to_each_family = [&](const auto& call) {
    for (const auto& handle : handles) {
      if (!directory.is_read_only() && !health->has_failed()) health->note(call(handle.get()));
    }
  };
  write_to_each_family([&](auto* family) { return db->Flush(at_once, family); });
  if (reclaiming_stopped) db->EnableManualCompaction();
  write_to_each_family([&](auto* family) { return untangle_level_zero(*db, family); });
  const std::filesystem::path path = db->GetName();
  handles.clear();
  health->note(db->Close());
  db.reset();
  if (health->has_failed()) {
    fail(ErrorCode::io, "the store was not closed cleanly, because of: {}", health->cause());
  }
  if (!directory.is_read_only()) seal(path, env);
}

void Database::while_writing(std::span<const KeyEdit> keys, std::span<const KeyRange> ranges,
                             const std::function<void()>& write) const {
  const DirectRows::Writing noted(*direct_rows, keys, ranges);
  caches->while_writing(keys, ranges, write);
}

void Database::size_up_rows() {
  bloom_form.value().choose(block_cache_bytes);
  std::uint64_t bytes = 0;
  db->GetIntProperty(handle(Family::rows), rocksdb::DB::Properties::kLiveSstFilesSize, &bytes);
  rows_outgrow_block_cache = bytes / 2 > block_cache_bytes;
}

void Database::refuse_if_read_only() const {
  if (!directory.is_read_only()) return;
  fail(ErrorCode::refused, "cannot change the store {}: it was opened read-only", db->GetName());
}

}  // namespace regiondb::engine

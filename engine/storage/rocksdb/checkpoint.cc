#include "engine/storage/rocksdb/checkpoint.h"

#include <rocksdb/utilities/checkpoint.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <vector>

#include "engine/failure.h"
#include "engine/storage/rocksdb/database.h"
#include "engine/storage/rocksdb/seal.h"

namespace regiondb::engine {
namespace {

void check_backup_step(const std::filesystem::path& destination, std::error_code cause) {
  if (cause) fail(ErrorCode::io, "cannot back up to {}: {}", destination.string(), cause.message());
}

/// Absolute, and without links or a trailing slash.
std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code cause;
  std::filesystem::path whole = std::filesystem::absolute(path, cause);
  if (!cause) whole = std::filesystem::weakly_canonical(whole, cause);
  check_backup_step(path, cause);
  return whole.has_filename() ? whole : whole.parent_path();
}

std::filesystem::path free_destination(const std::filesystem::path& source,
                                       const std::filesystem::path& given) {
  std::filesystem::path destination = resolved(given);
  std::error_code missing;
  if (std::filesystem::exists(std::filesystem::symlink_status(destination, missing))) {
    fail(ErrorCode::already_exists, "cannot back up to {}: it already exists", given.string());
  }
  if (const auto store = resolved(source);
      std::ranges::mismatch(store, destination).in1 == store.end()) {
    fail(ErrorCode::invalid_argument, "cannot back up to {}: it is inside the store",
         given.string());
  }
  return destination;
}

/// A reader cannot flush what it has replayed, and RocksDB's checkpoint would go without it.
void copy_logs(const std::filesystem::path& store, const std::filesystem::path& copy,
               rocksdb::Env& env) {
  std::vector<std::string> names;
  check(env.GetChildren(store, &names));
  for (const std::string& name : names) {
    if (!name.ends_with(".log")) continue;
    // It may be a link to the original.
    if (env.FileExists(copy / name).ok()) check(env.DeleteFile(copy / name));
    std::string bytes;
    check(rocksdb::ReadFileToString(&env, store / name, &bytes));
    check(rocksdb::WriteStringToFile(&env, bytes, copy / name, /*should_sync=*/true));
  }
}

}  // namespace

Checkpoint::Staging::Staging(const std::filesystem::path& destination, rocksdb::Env& env) {
  check_backup_step(destination, make_directories(destination.parent_path(), env));
  std::string name = destination.parent_path() / "unfinished-backup-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    check_backup_step(destination, {errno, std::generic_category()});
  }
  path = name;
}

Checkpoint::Staging::~Staging() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

Checkpoint::Checkpoint(RocksStorage& storage, const std::filesystem::path& destination)
    : env_(storage.database_->env),
      destination_(free_destination(storage.database_->db->GetName(), destination)),
      staging_(destination_, env_) {
  Database& database = *storage.database_;
  rocksdb::Checkpoint* created = nullptr;
  check(rocksdb::Checkpoint::Create(database.db.get(), &created));
  const std::unique_ptr<rocksdb::Checkpoint> checkpoint(created);

  storage.sync();
  {
    const std::scoped_lock no_ingestion(database.ingestion_mutex);
    check(checkpoint->CreateCheckpoint(path()));
  }
  if (database.directory.is_read_only()) copy_logs(database.db->GetName(), path(), env_);
  // The copy has taken the writes since the first sync as well.
  storage.sync();
  // A checkpoint leaves out a log that is empty.
  seal(path(), env_);
  Directory::mark_as_store(path(), env_);
}

void Checkpoint::finish() {
  std::error_code cause;
  std::filesystem::rename(path(), destination_, cause);
  check_backup_step(destination_, cause);
  sync_directory(destination_.parent_path(), env_);
}

}  // namespace regiondb::engine

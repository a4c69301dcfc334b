#pragma once

// The file system that RocksDB is given. It closes four gaps, which the tests show in 7.8.3:
//
//  1. RocksDB starts a new log without syncing the old one. A power cut can then keep the new one
//     and lose the end of the old, and recovery replays across the hole. Here the old one is synced
//     first, so only the latest log ever has unsynced bytes.
//  2. Its SyncWAL asserts if a write to the log fails meanwhile. `sync_log` takes its place.
//  3. An ingestion that fails to sync the MANIFEST deletes its files, though the MANIFEST may name
//     them, and the store never opens again. Here no table file is deleted after a failure. The
//     next open deletes those that are not needed.
//  4. Ingestions and backups copy a file that they cannot link, but only if the system says
//     "not supported". FAT says "not permitted". Here any failure to link leads to a copy.

#include <rocksdb/file_system.h>

#include <filesystem>
#include <memory>
#include <string>

#include "engine/mutex.h"
#include "engine/storage/rocksdb/health.h"

namespace regiondb::engine {

class CarefulFiles final : public rocksdb::FileSystemWrapper {
 public:
  CarefulFiles(const std::shared_ptr<rocksdb::FileSystem>& files,
               const std::filesystem::path& store, std::shared_ptr<const Health> health);

  /// Makes durable all that has been written to the log. Writers go on meanwhile.
  rocksdb::IOStatus sync_log();

  /// The latest, of those other than table files; empty if there has been none. RocksDB's opening
  /// tries one, and then tells of a failure as a lack of direct I/O.
  [[nodiscard]] std::string failure_to_open();

  [[nodiscard]] const char* Name() const override { return "regiondb"; }
  rocksdb::IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                    std::unique_ptr<rocksdb::FSWritableFile>* file,
                                    rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus NewRandomAccessFile(const std::string& path,
                                        const rocksdb::FileOptions& options,
                                        std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                                        rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus DeleteFile(const std::string& path, const rocksdb::IOOptions& options,
                               rocksdb::IODebugContext* debug) override;
  rocksdb::IOStatus LinkFile(const std::string& from, const std::string& to,
                             const rocksdb::IOOptions& options,
                             rocksdb::IODebugContext* debug) override;

 private:
  class Log;

  /// False for temporary files and for those of a backup.
  [[nodiscard]] bool is_in_store(const std::filesystem::path& path, const char* extension) const;

  /// With a trailing slash.
  const std::filesystem::path store_;
  const std::shared_ptr<const Health> health_;
  Mutex mutex_;
  std::shared_ptr<Log> latest_log_ GUARDED_BY(mutex_);
  std::string failure_to_open_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::engine

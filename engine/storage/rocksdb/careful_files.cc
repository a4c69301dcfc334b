#include "engine/storage/rocksdb/careful_files.h"

#include <atomic>
#include <chrono>
#include <future>
#include <utility>

#include "engine/failure.h"

namespace regiondb::engine {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

/// A log file, which RocksDB writes and any thread may sync.
class CarefulFiles::Log final : public rocksdb::FSWritableFileOwnerWrapper {
 public:
  /// RocksDB's share of it.
  class Handle final : public rocksdb::FSWritableFileWrapper {
   public:
    explicit Handle(std::shared_ptr<Log> log)
        : FSWritableFileWrapper(log.get()), log_(std::move(log)) {}

   private:
    std::shared_ptr<Log> log_;
  };

  Log(std::unique_ptr<FSWritableFile> file, std::unique_ptr<rocksdb::FSDirectory> directory,
      bool holds_writers_back)
      : FSWritableFileOwnerWrapper(std::move(file)),
        holds_writers_back_(holds_writers_back),
        unsynced_directory_(std::move(directory)) {}

  IOStatus Append(const rocksdb::Slice& bytes, const IOOptions& options,
                  IODebugContext* debug) override {
    IOStatus status = target()->Append(bytes, options, debug);
    dirty_ = true;
    return status;
  }
  IOStatus Append(const rocksdb::Slice& bytes, const IOOptions& options,
                  const rocksdb::DataVerificationInfo& /*checksum*/,
                  IODebugContext* debug) override {
    return Append(bytes, options, debug);
  }

  /// A failure is final: the system may have dropped the bytes, and a second sync would succeed.
  IOStatus Sync(const IOOptions& options, IODebugContext* debug) override {
    const Lock lock(mutex_);
    if (!outcome_.ok() || !dirty_.exchange(false)) return outcome_;
    outcome_ = target()->Sync(options, debug);
    if (outcome_.ok() && unsynced_directory_) {
      outcome_ = std::exchange(unsynced_directory_, nullptr)->Fsync(options, debug);
    }
    return outcome_;
  }
  IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override {
    return Sync(options, debug);
  }

  /// It only starts the writing that a later sync would wait for. That takes long enough, above all
  /// on a busy disk, to be worth another thread.
  IOStatus RangeSync(std::uint64_t offset, std::uint64_t bytes, const IOOptions& /*options*/,
                     IODebugContext* /*debug*/) override {
    using namespace std::chrono_literals;
    if (holds_writers_back_) return write_out(offset + bytes);
    const Lock starting(writing_out_mutex_);
    if (writing_out_.valid() && writing_out_.wait_for(0s) != std::future_status::ready) return {};
    IOStatus status = await_writing_out();
    std::ignore = guarded([&, next = &writing_out_] {
      *next = std::async(std::launch::async, &Log::write_out, this, offset + bytes);
    });
    return status;
  }
  IOStatus Close(const IOOptions& options, IODebugContext* debug) override {
    const Lock lock(writing_out_mutex_);
    const IOStatus written = await_writing_out();
    const IOStatus closed = target()->Close(options, debug);
    return written.ok() ? closed : written;
  }

 private:
  IOStatus write_out(std::uint64_t end) {
    const Lock lock(mutex_);
    if (outcome_.ok()) outcome_ = target()->RangeSync(0, end, {}, nullptr);
    return outcome_;
  }
  IOStatus await_writing_out() REQUIRES(writing_out_mutex_) {
    return writing_out_.valid() ? writing_out_.get() : IOStatus();
  }

  const bool holds_writers_back_;
  std::atomic<bool> dirty_;
  Mutex mutex_;
  IOStatus outcome_ GUARDED_BY(mutex_);
  std::unique_ptr<rocksdb::FSDirectory> unsynced_directory_ GUARDED_BY(mutex_);
  Mutex writing_out_mutex_;
  /// Last, so that its end is awaited first.
  std::future<IOStatus> writing_out_ GUARDED_BY(writing_out_mutex_);
};

CarefulFiles::CarefulFiles(const std::shared_ptr<rocksdb::FileSystem>& files,
                           const std::filesystem::path& store, std::shared_ptr<const Health> health)
    : FileSystemWrapper(files), store_(store / ""), health_(std::move(health)) {}

IOStatus CarefulFiles::sync_log() {
  const Lock lock(mutex_);
  return latest_log_->Sync({}, nullptr);
}

IOStatus CarefulFiles::NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                       std::unique_ptr<rocksdb::FSWritableFile>* file,
                                       IODebugContext* debug) {
  if (!is_in_store(path, ".log")) return target()->NewWritableFile(path, options, file, debug);

  const Lock lock(mutex_);
  std::unique_ptr<rocksdb::FSDirectory> directory;
  IOStatus status = target()->NewDirectory(store_.parent_path(), {}, &directory, debug);
  if (status.ok() && latest_log_) status = latest_log_->Sync({}, debug);
  if (status.ok()) status = target()->NewWritableFile(path, options, file, debug);
  if (!status.ok()) return status;
  latest_log_ =
      std::make_shared<Log>(std::move(*file), std::move(directory), options.strict_bytes_per_sync);
  *file = std::make_unique<Log::Handle>(latest_log_);
  return status;
}

std::string CarefulFiles::failure_to_open() {
  const Lock lock(mutex_);
  return failure_to_open_;
}

IOStatus CarefulFiles::NewRandomAccessFile(const std::string& path,
                                           const rocksdb::FileOptions& options,
                                           std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                                           IODebugContext* debug) {
  IOStatus status = target()->NewRandomAccessFile(path, options, file, debug);
  if (status.ok() || path.ends_with(".sst")) return status;
  const Lock lock(mutex_);
  failure_to_open_ = status.ToString();
  return status;
}

IOStatus CarefulFiles::DeleteFile(const std::string& path, const IOOptions& options,
                                  IODebugContext* debug) {
  if (health_->has_failed() && is_in_store(path, ".sst")) return IOStatus::OK();
  return target()->DeleteFile(path, options, debug);
}

IOStatus CarefulFiles::LinkFile(const std::string& from, const std::string& to,
                                const IOOptions& options, IODebugContext* debug) {
  const IOStatus status = target()->LinkFile(from, to, options, debug);
  return status.ok() ? status : IOStatus::NotSupported(status.ToString());
}

bool CarefulFiles::is_in_store(const std::filesystem::path& path, const char* extension) const {
  return path.extension() == extension && path.parent_path() / "" == store_;
}

}  // namespace regiondb::engine

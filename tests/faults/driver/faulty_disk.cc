#include "tests/faults/driver/faulty_disk.h"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <array>
#include <deque>
#include <fstream>
#include <mutex>
#include <random>
#include <utility>
#include <vector>

namespace regiondb::test {

using rocksdb::FileOptions;
using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;
using rocksdb::Slice;

struct FileContents {
  std::string bytes;
  std::size_t synced = 0;
};

/// Files by name. In a change, null removes the name.
using Names = std::map<std::string, std::shared_ptr<FileContents>>;

namespace {

constexpr std::size_t most_unsynced_changes = 1000;

void apply_change(const Names& change, Names& names) {
  for (const auto& [name, contents] : change) {
    if (contents) {
      names[name] = contents;
    } else {
      names.erase(name);
    }
  }
}

}  // namespace

DiskImage read_image(const std::filesystem::path& directory) {
  DiskImage image;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
    if (!entry.is_regular_file()) continue;
    std::string& bytes = image[entry.path().lexically_relative(directory)];
    bytes.resize(entry.file_size());
    std::ifstream(entry.path()).read(bytes.data(), std::ssize(bytes));
  }
  return image;
}

std::string DiskCall::to_string() const {
  constexpr std::array names = {"open",   "read",   "list",          "start to sync",
                                "create", "append", "link",          "rename",
                                "remove", "sync",   "sync directory"};
  return names.at(kind) + (" " + file);
}

class FaultyDisk::FileSystem final : public rocksdb::FileSystemWrapper {
 public:
  FileSystem(std::filesystem::path root, const DiskImage& files)
      : FileSystemWrapper(Default()), root_(std::move(root)) {
    for (const auto& [name, bytes] : files) {
      std::filesystem::create_directories((root_ / name).parent_path());
      std::ofstream(root_ / name) << bytes;
      names_[name] = synced_names_[name] = std::make_shared<FileContents>(bytes, bytes.size());
    }
  }

  void before_each_call(std::function<Fault(const DiskCall&)> decide) {
    const std::scoped_lock lock(mutex_);
    decide_ = std::move(decide);
  }

  DiskImage image(Crash crash, std::uint64_t seed) {
    const std::scoped_lock lock(mutex_);
    std::mt19937_64 random(seed);
    const auto kept_of = [&](std::size_t unsynced) -> std::size_t {
      if (crash != Crash::torn) return crash == Crash::kill ? unsynced : 0;
      return std::array<std::size_t, 3>{0, unsynced, random() % (unsynced + 1)}.at(random() % 3);
    };
    Names names = synced_names_;
    const std::size_t changes = kept_of(unsynced_changes_.size());
    for (std::size_t i = 0; i < changes; ++i) apply_change(unsynced_changes_[i], names);
    DiskImage image;
    for (const auto& [name, file] : names) {
      image[name] =
          file->bytes.substr(0, file->synced + kept_of(file->bytes.size() - file->synced));
    }
    return image;
  }

  [[nodiscard]] const char* Name() const override { return "FaultyDisk"; }

  IOStatus NewSequentialFile(const std::string& path, const FileOptions& options,
                             std::unique_ptr<rocksdb::FSSequentialFile>* file,
                             IODebugContext* debug) override {
    return attempt(DiskCall::open, path, [&] {
      IOStatus status = target()->NewSequentialFile(path, options, file, debug);
      if (status.ok()) *file = std::make_unique<SequentialFile>(*this, path, std::move(*file));
      return status;
    });
  }

  IOStatus NewRandomAccessFile(const std::string& path, const FileOptions& options,
                               std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                               IODebugContext* debug) override {
    return attempt(DiskCall::open, path, [&] {
      IOStatus status = target()->NewRandomAccessFile(path, options, file, debug);
      if (status.ok()) *file = std::make_unique<RandomAccessFile>(*this, path, std::move(*file));
      return status;
    });
  }

  IOStatus NewWritableFile(const std::string& path, const FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    return attempt(DiskCall::create, path, [&] {
      IOStatus status = target()->NewWritableFile(path, options, file, debug);
      if (!status.ok()) return status;
      change({{name_of(path), std::make_shared<FileContents>()}});
      *file = std::make_unique<WritableFile>(*this, path, std::move(*file));
      return status;
    });
  }

  IOStatus ReopenWritableFile(const std::string& path, const FileOptions& options,
                              std::unique_ptr<rocksdb::FSWritableFile>* file,
                              IODebugContext* debug) override {
    return attempt(DiskCall::open, path, [&] {
      IOStatus status = target()->ReopenWritableFile(path, options, file, debug);
      if (status.ok()) *file = std::make_unique<WritableFile>(*this, path, std::move(*file));
      return status;
    });
  }

  IOStatus NewDirectory(const std::string& path, const IOOptions& /*options*/,
                        std::unique_ptr<rocksdb::FSDirectory>* directory,
                        IODebugContext* /*debug*/) override {
    return attempt(DiskCall::open, path, [&] {
      *directory = std::make_unique<Directory>(*this, path);
      return IOStatus::OK();
    });
  }

  IOStatus GetChildren(const std::string& path, const IOOptions& options,
                       std::vector<std::string>* names, IODebugContext* debug) override {
    return attempt(DiskCall::list, path,
                   [&] { return target()->GetChildren(path, options, names, debug); });
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options,
                      IODebugContext* debug) override {
    return attempt(DiskCall::remove, path, [&] {
      IOStatus status = target()->DeleteFile(path, options, debug);
      if (status.ok()) change({{name_of(path), nullptr}});
      return status;
    });
  }

  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    return attempt(DiskCall::rename, from, [&] {
      IOStatus status = target()->RenameFile(from, to, options, debug);
      if (status.ok()) change({{name_of(from), nullptr}, {name_of(to), find(from)}});
      return status;
    });
  }

  IOStatus LinkFile(const std::string& from, const std::string& to, const IOOptions& options,
                    IODebugContext* debug) override {
    return attempt(DiskCall::link, to, [&] {
      IOStatus status = target()->LinkFile(from, to, options, debug);
      if (status.ok()) change({{name_of(to), find(from)}});
      return status;
    });
  }

 private:
  class SequentialFile final : public rocksdb::FSSequentialFileOwnerWrapper {
   public:
    SequentialFile(FileSystem& disk, std::string path, std::unique_ptr<FSSequentialFile> file)
        : FSSequentialFileOwnerWrapper(std::move(file)), disk_(disk), path_(std::move(path)) {}

    IOStatus Read(std::size_t size, const IOOptions& options, Slice* result, char* buffer,
                  IODebugContext* debug) override {
      return disk_.attempt(DiskCall::read, path_,
                           [&] { return target()->Read(size, options, result, buffer, debug); });
    }

   private:
    FileSystem& disk_;
    std::string path_;
  };

  /// Not a wrapper, so that every kind of read comes down to this one.
  class RandomAccessFile final : public rocksdb::FSRandomAccessFile {
   public:
    RandomAccessFile(FileSystem& disk, std::string path, std::unique_ptr<FSRandomAccessFile> file)
        : disk_(disk), path_(std::move(path)), file_(std::move(file)) {}

    IOStatus Read(std::uint64_t offset, std::size_t size, const IOOptions& options, Slice* result,
                  char* buffer, IODebugContext* debug) const override {
      return disk_.attempt(DiskCall::read, path_, [&] {
        return file_->Read(offset, size, options, result, buffer, debug);
      });
    }
    IOStatus Prefetch(std::uint64_t /*offset*/, std::size_t /*size*/, const IOOptions& /*options*/,
                      IODebugContext* /*debug*/) override {
      return IOStatus::OK();
    }

   private:
    FileSystem& disk_;
    std::string path_;
    std::unique_ptr<FSRandomAccessFile> file_;
  };

  class WritableFile final : public rocksdb::FSWritableFile {
   public:
    WritableFile(FileSystem& disk, std::string path, std::unique_ptr<FSWritableFile> file)
        : disk_(disk),
          path_(std::move(path)),
          file_(std::move(file)),
          contents_(disk.find(path_)) {}

    using FSWritableFile::Append;
    IOStatus Append(const Slice& bytes, const IOOptions& options, IODebugContext* debug) override {
      const std::scoped_lock lock(disk_.mutex_);
      const IOStatus fault = disk_.attempt(DiskCall::append, path_, [] { return IOStatus::OK(); });
      const Slice written(bytes.data(), fault.ok() ? bytes.size() : bytes.size() / 2);
      contents_->bytes += written.ToStringView();
      const IOStatus status = file_->Append(written, options, debug);
      return fault.ok() ? status : fault;
    }
    IOStatus Sync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return disk_.attempt(DiskCall::sync, path_, [&] {
        contents_->synced = contents_->bytes.size();
        return IOStatus::OK();
      });
    }
    IOStatus RangeSync(std::uint64_t /*offset*/, std::uint64_t /*bytes*/,
                       const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return disk_.attempt(DiskCall::start_sync, path_, [] { return IOStatus::OK(); });
    }
    IOStatus Flush(const IOOptions& options, IODebugContext* debug) override {
      return file_->Flush(options, debug);
    }
    IOStatus Close(const IOOptions& options, IODebugContext* debug) override {
      return file_->Close(options, debug);
    }
    std::uint64_t GetFileSize(const IOOptions& options, IODebugContext* debug) override {
      return file_->GetFileSize(options, debug);
    }
    [[nodiscard]] bool IsSyncThreadSafe() const override { return true; }

   private:
    FileSystem& disk_;
    std::string path_;
    std::unique_ptr<FSWritableFile> file_;
    std::shared_ptr<FileContents> contents_;
  };

  class Directory final : public rocksdb::FSDirectory {
   public:
    Directory(FileSystem& disk, std::string path) : disk_(disk), path_(std::move(path)) {}

    IOStatus Fsync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return disk_.attempt(DiskCall::sync_directory, path_, [&] {
        std::erase_if(disk_.unsynced_changes_, [&](const Names& change) {
          const bool here = (disk_.root_ / change.begin()->first).parent_path() == path_;
          if (here) apply_change(change, disk_.synced_names_);
          return here;
        });
        return IOStatus::OK();
      });
    }
    IOStatus Close(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return IOStatus::OK();
    }

   private:
    FileSystem& disk_;
    std::string path_;
  };

  IOStatus attempt(DiskCall::Kind kind, const std::string& path,
                   const std::function<IOStatus()>& call) {
    const std::scoped_lock lock(mutex_);
    const Fault fault = decide_ ? decide_({kind, name_of(path)}) : Fault::none;
    if (fault == Fault::io_error) return IOStatus::IOError(path, "injected fault");
    if (fault == Fault::none) return call();
    // As RocksDB's own file system reports it.
    IOStatus full = IOStatus::NoSpace(path, "injected fault");
    full.SetRetryable(true);
    return full;
  }

  [[nodiscard]] std::string name_of(const std::string& path) const {
    return std::filesystem::path(path).lexically_relative(root_);
  }

  /// Null for RocksDB's LOG and LOCK, which are made by other calls.
  [[nodiscard]] std::shared_ptr<FileContents> find(const std::string& path) const {
    const auto found = names_.find(name_of(path));
    return found == names_.end() ? nullptr : found->second;
  }

  void change(Names change) {
    apply_change(change, names_);
    unsynced_changes_.push_back(std::move(change));
    // Nobody syncs the folder of temporary files, and a long run must not keep them all.
    if (unsynced_changes_.size() <= most_unsynced_changes) return;
    apply_change(unsynced_changes_.front(), synced_names_);
    unsynced_changes_.pop_front();
  }

  const std::filesystem::path root_;
  std::recursive_mutex mutex_;
  std::function<Fault(const DiskCall&)> decide_;
  Names names_;
  Names synced_names_;
  std::deque<Names> unsynced_changes_;
};

FaultyDisk::FaultyDisk(const DiskImage& files)
    : file_system_(std::make_shared<FileSystem>(path(), files)),
      env_(rocksdb::NewCompositeEnv(file_system_)) {}

FaultyDisk::~FaultyDisk() = default;

Result<Store> FaultyDisk::open(StoreOptions options, std::function<void(region::Step)> on_step) {
  return region::open_with_hooks(path(), std::move(options), {env_.get(), std::move(on_step)});
}

void FaultyDisk::before_each_call(std::function<Fault(const DiskCall&)> decide) {
  file_system_->before_each_call(std::move(decide));
}

DiskImage FaultyDisk::image(Crash crash, std::uint64_t seed) const {
  return file_system_->image(crash, seed);
}

}  // namespace regiondb::test

// Temporary files go through RocksDB's Env, so that injected faults reach them too.

#include <fcntl.h>
#include <rocksdb/env.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "engine/storage/rocksdb/database.h"

namespace regiondb::engine {
namespace {

constexpr std::uint64_t given_back_bytes = std::uint64_t{1} << 20;

class EnvScratchFile final : public ScratchFile {
 public:
  explicit EnvScratchFile(Database& database)
      : database_(database), path_(database.directory.temporary_path("spill")) {
    check(database_.env.NewWritableFile(path_, &writer_, {}));
  }

  // A file that cannot be removed now is removed at the next open.
  ~EnvScratchFile() override { database_.env.DeleteFile(path_).PermitUncheckedError(); }

  void append(std::string_view bytes) override {
    check(writer_->Append(bytes));
    database_.meter->spilled_bytes += bytes.size();
  }

  void close() override {
    if (writer_) check(std::exchange(writer_, nullptr)->Close());
  }

  std::size_t read(std::span<char> buffer) override {
    close();
    std::unique_ptr<rocksdb::SequentialFile> reader;
    check(database_.env.NewSequentialFile(path_, &reader, {}));
    check(reader->Skip(bytes_read_));
    rocksdb::Slice bytes;
    check(reader->Read(buffer.size(), &bytes, buffer.data()));
    const std::uint64_t before = std::exchange(bytes_read_, bytes_read_ + bytes.size());
    if (bytes_read_ / given_back_bytes > before / given_back_bytes)
      give_back(before - before % given_back_bytes, bytes_read_ - bytes_read_ % given_back_bytes);
    return copy_into(buffer, bytes);
  }

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    close();
    if (!seeker_) check(database_.env.NewRandomAccessFile(path_, &seeker_, {}));
    rocksdb::Slice bytes;
    check(seeker_->Read(offset, buffer.size(), &bytes, buffer.data()));
    return copy_into(buffer, bytes);
  }

 private:
  /// What a merge writes can then take the room of what it has read, on disk and in the system's
  /// cache. The Env has no such call. If it fails, the room comes back with the file's removal.
  void give_back(std::uint64_t begin, std::uint64_t end) const {
    const int file = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (file < 0) return;
    ::fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(begin),
                static_cast<off_t>(end - begin));
    ::close(file);
  }

  static std::size_t copy_into(std::span<char> buffer, rocksdb::Slice bytes) {
    if (bytes.data() != buffer.data()) std::memcpy(buffer.data(), bytes.data(), bytes.size());
    return bytes.size();
  }

  Database& database_;
  std::string path_;
  std::unique_ptr<rocksdb::WritableFile> writer_;
  std::unique_ptr<rocksdb::RandomAccessFile> seeker_;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace

std::unique_ptr<ScratchFile> RocksStorage::new_scratch_file() {
  return std::make_unique<EnvScratchFile>(*database_);
}

}  // namespace regiondb::engine

#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "engine/mutex.h"

namespace rocksdb {
class Env;
}

namespace regiondb::engine {

/// Makes the directory's list of files durable.
void sync_directory(const std::filesystem::path& directory, rocksdb::Env& env);
/// Makes the directory and its missing parents, each durably. Returns why one could not be made.
[[nodiscard]] std::error_code make_directories(const std::filesystem::path& directory,
                                               rocksdb::Env& env);

enum class Access : std::uint8_t { read, write, write_or_create };

/// A store's directory, held against every other opener, unless both only read.
///
/// A marker file tells a store from any other directory before RocksDB writes into it. The marker
/// has another name until the database is whole, so that a creation that was cut short, which may
/// be started again, is never confused with a store that has lost files.
class Directory {
 public:
  Directory(std::filesystem::path path, Access access, rocksdb::Env& env);
  ~Directory();
  /// For a directory that already holds a whole database.
  static void mark_as_store(const std::filesystem::path& path, rocksdb::Env& env);

  /// The database is yet to be made.
  [[nodiscard]] bool is_new() const { return is_new_; }
  [[nodiscard]] bool is_read_only() const { return access_ == Access::read; }
  /// Call once the database is open. Removes the temporary files that a crash left.
  void finish_opening();
  /// A path for a temporary file: in the store, or for a reader in the system's folder for those.
  /// Any thread may call it.
  std::string temporary_path(std::string_view extension);

 private:
  class Claim {
   public:
    Claim(const std::filesystem::path& path, Access access, rocksdb::Env& env);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

   private:
    int descriptor_;
  };

  void begin_creation();
  std::filesystem::path readers_folder();

  std::filesystem::path path_;
  Access access_;
  rocksdb::Env& env_;
  Claim claim_;
  bool is_new_ = false;
  std::atomic<std::uint64_t> temporary_files_;
  Mutex mutex_;
  /// Empty until it is needed.
  std::filesystem::path readers_folder_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::engine

#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace rocksdb {
class Env;
}

namespace regiondb::engine {

/// Makes the directory's list of files durable.
void sync_directory(const std::filesystem::path& directory, rocksdb::Env& env);
/// Makes the directory and its missing parents, each durably. Returns why one could not be made.
[[nodiscard]] std::error_code make_directories(const std::filesystem::path& directory,
                                               rocksdb::Env& env);

/// A store's directory, held against every other opener.
///
/// A marker file tells a store from any other directory before RocksDB writes into it. The marker
/// has another name until the database is whole, so that a creation that was cut short, which may
/// be started again, is never confused with a store that has lost files.
class Directory {
 public:
  Directory(std::filesystem::path path, bool may_create, rocksdb::Env& env);
  /// For a directory that already holds a whole database.
  static void mark_as_store(const std::filesystem::path& path, rocksdb::Env& env);

  /// The database is yet to be made.
  [[nodiscard]] bool is_new() const { return is_new_; }
  /// Call once the database is open. Removes the temporary files that a crash left.
  void finish_opening();
  /// A path for a temporary file. Any thread may call it.
  std::string temporary_path(std::string_view extension);

 private:
  class Claim {
   public:
    Claim(const std::filesystem::path& path, bool may_create, rocksdb::Env& env);
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

   private:
    int descriptor_;
  };

  void begin_creation();

  std::filesystem::path path_;
  rocksdb::Env& env_;
  Claim claim_;
  bool is_new_ = false;
  std::atomic<std::uint64_t> temporary_files_;
};

}  // namespace regiondb::engine

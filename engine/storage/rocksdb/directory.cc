#include "engine/storage/rocksdb/directory.h"

#include <fcntl.h>
#include <rocksdb/env.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "engine/failure.h"
#include "engine/storage/rocksdb/database.h"

namespace regiondb::engine {
namespace {

constexpr std::string_view marker = "REGIONDB";
constexpr std::string_view unfinished_marker = "REGIONDB.new";
constexpr std::string_view temporary_folder = "tmp";

std::vector<std::string> files_in(rocksdb::Env& env, const std::filesystem::path& directory) {
  std::vector<std::string> names;
  check(env.GetChildren(directory, &names));
  return names;
}

void write_marker(const std::filesystem::path& directory, std::string_view name,
                  rocksdb::Env& env) {
  check(rocksdb::WriteStringToFile(&env, "This directory is a regiondb store.\n", directory / name,
                                   /*should_sync=*/true));
  sync_directory(directory, env);
}

[[noreturn]] void fail_to_open(const std::filesystem::path& path, std::error_code cause) {
  if (cause == std::errc::operation_would_block) {
    fail(ErrorCode::in_use,
         "the store {} is in use: it is open already, here or in another process", path.string());
  }
  if (cause == std::errc::no_such_file_or_directory) {
    fail(ErrorCode::not_found, "there is no store at {}", path.string());
  }
  if (cause == std::errc::not_a_directory) {
    fail(ErrorCode::invalid_argument, "{} is not a store: it is not a directory", path.string());
  }
  fail(ErrorCode::io, "cannot open the store {}: {}", path.string(), cause.message());
}

}  // namespace

// RocksDB's own lock comes too late, after it has rotated the holder's LOG, and does not see one
// process opening a store under two paths.
Directory::Claim::Claim(const std::filesystem::path& path, Access access, rocksdb::Env& env) {
  std::error_code cause;
  if (access == Access::write_or_create) cause = make_directories(path, env);
  if (cause) fail_to_open(path, cause);

  descriptor_ = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const int lock = access == Access::read ? LOCK_SH : LOCK_EX;
  if (descriptor_ >= 0 && ::flock(descriptor_, lock | LOCK_NB) == 0) return;
  cause.assign(errno, std::generic_category());
  if (descriptor_ >= 0) ::close(descriptor_);
  fail_to_open(path, cause);
}

Directory::Claim::~Claim() {
  // A child between fork and exec shares the descriptor, and would keep the lock.
  ::flock(descriptor_, LOCK_UN);
  ::close(descriptor_);
}

Directory::Directory(std::filesystem::path path, Access access, rocksdb::Env& env)
    : path_(std::move(path)), access_(access), env_(env), claim_(path_, access, env) {
  std::vector<std::string> names = files_in(env_, path_);
  std::erase(names, "lost+found");
  if (std::ranges::count(names, marker) > 0) return;
  if (!names.empty() && std::ranges::count(names, unfinished_marker) == 0) {
    fail(ErrorCode::invalid_argument, "{} is not a store: it holds other files, and none named {}",
         path_.string(), marker);
  }
  if (access != Access::write_or_create)
    fail(ErrorCode::not_found, "there is no store at {}", path_.string());

  is_new_ = true;
  for (const std::string& name : names) {
    if (name != unfinished_marker) check(env_.DeleteFile(path_ / name));
  }
  begin_creation();
}

Directory::~Directory() {
  std::error_code ignored;
  if (!readers_folder_.empty()) std::filesystem::remove_all(readers_folder_, ignored);
}

void Directory::mark_as_store(const std::filesystem::path& path, rocksdb::Env& env) {
  write_marker(path, marker, env);
}

void Directory::begin_creation() {
  write_marker(path_, unfinished_marker, env_);
  sync_directory(path_ / "..", env_);
}

void Directory::finish_opening() {
  if (is_read_only()) return;
  if (is_new_) {
    check(env_.RenameFile(path_ / unfinished_marker, path_ / marker));
    sync_directory(path_, env_);
  }
  const std::filesystem::path folder = path_ / temporary_folder;
  check(env_.CreateDirIfMissing(folder));
  for (const std::string& name : files_in(env_, folder)) check(env_.DeleteFile(folder / name));
}

std::string Directory::temporary_path(std::string_view extension) {
  return (is_read_only() ? readers_folder() : path_ / temporary_folder) /
         fmt::format("{}.{}", ++temporary_files_, extension);
}

std::filesystem::path Directory::readers_folder() {
  const Lock lock(mutex_);
  if (!readers_folder_.empty()) return readers_folder_;
  std::error_code cause;
  std::string name = std::filesystem::temp_directory_path(cause) / "regiondb-XXXXXX";
  if (!cause && ::mkdtemp(name.data()) == nullptr) cause.assign(errno, std::generic_category());
  if (cause) {
    fail(ErrorCode::io, "cannot make a folder in the system's temporary directory (TMPDIR): {}",
         cause.message());
  }
  return readers_folder_ = name;
}

void sync_directory(const std::filesystem::path& directory, rocksdb::Env& env) {
  std::unique_ptr<rocksdb::Directory> opened;
  check(env.NewDirectory(directory, &opened));
  check(opened->Fsync());
}

std::error_code make_directories(const std::filesystem::path& directory, rocksdb::Env& env) {
  if (directory.empty()) return std::make_error_code(std::errc::invalid_argument);
  std::filesystem::path reached;
  for (const std::filesystem::path& part : directory) {
    const std::filesystem::path parent = reached.empty() ? "." : reached;
    reached /= part;
    std::error_code cause;
    if (std::filesystem::create_directory(reached, cause)) sync_directory(parent, env);
    if (cause == std::errc::file_exists) return std::make_error_code(std::errc::not_a_directory);
    if (cause) return cause;
  }
  return {};
}

}  // namespace regiondb::engine

#include "cli/file.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "cli/failure.h"

namespace regiondb::cli {
namespace {

struct stat status_of(int descriptor, const std::string& name) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail_system("read", name);
  return status;
}

}  // namespace

std::filesystem::path temporary_folder() {
  std::error_code cause;
  std::filesystem::path folder = std::filesystem::temp_directory_path(cause);
  if (cause) fail(ErrorCode::io, "cannot use TMPDIR: {}", cause.message());
  return folder;
}

void File::Closer::operator()(std::FILE* stream) const {
  if (stream != stdin) std::fclose(stream);
}

File File::open(const std::string& path) {
  if (path == "-") return {stdin, "standard input"};
  if (std::filesystem::is_directory(path))
    fail(ErrorCode::io, "{} is a directory, not a file", path);
  std::FILE* const stream = std::fopen(path.c_str(), "rb");
  if (stream == nullptr) fail_system("read", path);
  return {stream, path};
}

File File::create(const std::string& path) {
  std::FILE* const stream = std::fopen(path.c_str(), "wb");
  if (stream == nullptr) fail_system("write", path);
  return {stream, path};
}

File File::temporary() {
  const std::filesystem::path folder = temporary_folder();
  const std::string name = "a temporary file in " + folder.string();
  std::string path = folder / "regiondb-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0 || unlink(path.c_str()) != 0) fail_system("make", name);
  std::FILE* const stream = fdopen(descriptor, "w+b");
  if (stream == nullptr) fail_system("make", name);
  return {stream, name};
}

std::optional<File> File::try_lock(const std::string& path) {
  File file(std::fopen(path.c_str(), "rb"), path);
  if (!file.stream_ || flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0) return std::nullopt;
  return file;
}

bool File::rereadable() const {
  return S_ISREG(status_of(descriptor(), name_).st_mode) && lseek(descriptor(), 0, SEEK_CUR) == 0;
}

bool File::is(const std::string& path) const {
  const struct stat own = status_of(descriptor(), name_);
  struct stat other{};
  return stat(path.c_str(), &other) == 0 && other.st_dev == own.st_dev &&
         other.st_ino == own.st_ino;
}

std::uint64_t File::size_bytes() const { return status_of(descriptor(), name_).st_size; }

std::string File::read() {
  std::string block(block_bytes, '\0');
  const ssize_t count = ::read(descriptor(), block.data(), block.size());
  if (count < 0) fail_system("read", name_);
  block.resize(count);
  return block;
}

std::string File::read_at(std::uint64_t offset, std::size_t most_bytes) const {
  std::string block(most_bytes, '\0');
  const ssize_t count = pread(descriptor(), block.data(), block.size(), static_cast<off_t>(offset));
  if (count < 0) fail_system("read", name_);
  block.resize(count);
  return block;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor(), bytes.data(), bytes.size());
    if (count < 0) fail_system("write", name_);
    bytes.remove_prefix(count);
  }
}

}  // namespace regiondb::cli

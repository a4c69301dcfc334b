// A store on a cluster has no directory. Its temporary files have no names, so that a process that
// is killed leaves none.

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "cluster/shared_storage.h"
#include "engine/failure.h"

namespace regiondb::cluster {
namespace {

class NamelessFile final : public engine::ScratchFile {
 public:
  explicit NamelessFile(std::atomic<std::uint64_t>& bytes_written)
      : bytes_written_(bytes_written),
        descriptor_(checked(::open(folder_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600))) {}
  NamelessFile(const NamelessFile&) = delete;
  NamelessFile& operator=(const NamelessFile&) = delete;
  ~NamelessFile() override { ::close(descriptor_); }

  void append(std::string_view bytes) override {
    bytes_written_ += bytes.size();
    while (!bytes.empty())
      bytes.remove_prefix(checked(::write(descriptor_, bytes.data(), bytes.size())));
  }
  void close() override {}
  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = read_at(bytes_read_, buffer);
    bytes_read_ += count;
    return count;
  }
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    return checked(::pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset)));
  }

 private:
  template <typename Number>
  [[nodiscard]] Number checked(Number result) const {
    if (result >= 0) return result;
    engine::fail(ErrorCode::io, "cannot use a temporary file in {}: {}", folder_.string(),
                 std::generic_category().message(errno));
  }

  std::atomic<std::uint64_t>& bytes_written_;
  std::filesystem::path folder_ = std::filesystem::temp_directory_path();
  int descriptor_;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace

std::unique_ptr<engine::ScratchFile> SharedStorage::new_scratch_file() {
  return std::make_unique<NamelessFile>(spilled_bytes_);
}

}  // namespace regiondb::cluster

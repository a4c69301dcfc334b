#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace regiondb::cli {

/// TMPDIR, or the system's.
std::filesystem::path temporary_folder();

/// An open file, read and written without a buffer. Each failure throws an error that names it.
class File {
 public:
  static constexpr std::size_t block_bytes = std::size_t{64} << 10;

  /// "-" is standard input.
  static File open(const std::string& path);
  static File create(const std::string& path);
  /// In TMPDIR. It has no name there, so it vanishes however the program ends.
  static File temporary();
  /// A file or directory under an exclusive `flock`. Empty if that cannot be had at once.
  static std::optional<File> try_lock(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Its bytes, from the first, can be read more than once.
  [[nodiscard]] bool rereadable() const;
  [[nodiscard]] bool is(const std::string& path) const;
  [[nodiscard]] std::uint64_t size_bytes() const;

  /// Waits for some bytes, and returns a block of those that have come. Empty at the end.
  std::string read();
  [[nodiscard]] std::string read_at(std::uint64_t offset,
                                    std::size_t most_bytes = block_bytes) const;
  void write(std::string_view bytes);

 private:
  struct Closer {
    void operator()(std::FILE* stream) const;
  };

  File(std::FILE* stream, std::string name) : stream_(stream), name_(std::move(name)) {}
  [[nodiscard]] int descriptor() const { return fileno(stream_.get()); }

  std::unique_ptr<std::FILE, Closer> stream_;
  std::string name_;
};

}  // namespace regiondb::cli

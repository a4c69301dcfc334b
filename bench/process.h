#pragma once

// What the clock and Linux tell about this process.

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace regiondb::bench {

template <typename Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// `wchar`: the bytes handed to write calls so far, by all threads.
double bytes_written();
/// Of all threads, in the process and in the kernel.
double processor_seconds();
/// The most resident memory since `forget_peak_memory`.
double peak_memory_bytes();
void forget_peak_memory();

/// A new folder in `TMPDIR`, removed with this.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] double bytes() const;

 private:
  std::filesystem::path path_;
};

}  // namespace regiondb::bench

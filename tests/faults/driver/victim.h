#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>

#include "tests/faults/driver/churn.h"

namespace regiondb::test {

/// What the program fault_victim has done, up to the instant of its death.
struct Testimony {
  Ledger ledger;
  std::atomic<bool> opened;
  /// A split, a merge or a build is between its intent and its switch.
  std::atomic<bool> rewriting;
};

/// The testimony in a file, which starts as zeros.
inline std::shared_ptr<Testimony> share_testimony(const std::filesystem::path& path) {
  const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  void* const memory =
      ::ftruncate(file, sizeof(Testimony)) == 0
          ? ::mmap(nullptr, sizeof(Testimony), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
          : MAP_FAILED;
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), path);
  ::close(file);
  return {static_cast<Testimony*>(memory), [](void* start) { ::munmap(start, sizeof(Testimony)); }};
}

}  // namespace regiondb::test

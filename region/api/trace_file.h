#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

#include "engine/mutex.h"

namespace regiondb::region {

/// The file of `StoreOptions::trace`. Any thread may use it.
class TraceFile {
 public:
  /// An empty path stands for none.
  explicit TraceFile(const std::filesystem::path& path);

  void append(std::string_view text);
  /// Fails if anything was lost.
  void close();

 private:
  std::filesystem::path path_;
  engine::Mutex mutex_;
  std::ofstream file_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::region

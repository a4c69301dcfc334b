#include "region/api/trace_file.h"

#include <cerrno>
#include <system_error>

#include "engine/failure.h"

namespace regiondb::region {

TraceFile::TraceFile(const std::filesystem::path& path) : path_(path) {
  if (path.empty()) return;
  file_.open(path, std::ios::app | std::ios::binary);
  if (file_) return;
  engine::fail(ErrorCode::io, "cannot write the trace {}: {}", path.string(),
               std::generic_category().message(errno));
}

void TraceFile::append(std::string_view text) {
  const engine::Lock lock(mutex_);
  if (file_.is_open()) file_ << text << std::flush;
}

void TraceFile::close() {
  const engine::Lock lock(mutex_);
  if (file_.is_open()) file_.close();
  if (!file_)
    engine::fail(ErrorCode::io, "the trace {} is cut short, as a write to it failed",
                 path_.string());
}

}  // namespace regiondb::region

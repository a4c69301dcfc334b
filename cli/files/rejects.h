#pragma once

#include <cstdint>
#include <string>

#include "cli/file.h"
#include "cli/files/sheet.h"

namespace regiondb::cli {

/// Saves rows that cannot be read as the file had them, below any header, so that they can be
/// mended and imported. The first few reasons go to standard error.
class Rejects {
 public:
  Rejects(const std::string& path, const Sheet& sheet) : file_(File::create(path)), sheet_(sheet) {}

  void add(const Record& row, const std::string& why);
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  File file_;
  const Sheet& sheet_;
  std::uint64_t count_ = 0;
};

}  // namespace regiondb::cli

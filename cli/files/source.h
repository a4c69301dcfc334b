#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "cli/file.h"

namespace regiondb::cli {

/// Gives the next block of some bytes, and an empty one at their end.
using Blocks = std::function<std::string()>;

/// An input as UTF-8 that can be read more than once. What is packed or in another encoding goes to
/// a temporary copy, but only as far as it is read, so that a small file cannot fill the disk with
/// one endless row.
class Source {
 public:
  /// `encoding` is any name that ICU knows. A pipe is read to its end at once.
  Source(File input, const std::optional<std::string>& encoding);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Where the text starts, after any byte order mark.
  [[nodiscard]] std::uint64_t start() const { return start_; }
  /// A block; empty at the end.
  std::string read_at(std::uint64_t offset);
  /// About how much of the whole lies before an offset that has been read, from 0 to 1.
  [[nodiscard]] double share_before(std::uint64_t offset) const;

 private:
  std::string name_;
  File input_;
  std::uint64_t input_bytes_ = 0;
  std::uint64_t taken_bytes_ = 0;
  std::optional<File> copy_;
  std::uint64_t copied_bytes_ = 0;
  /// What the copy still lacks; null if nothing.
  Blocks rest_;
  std::uint64_t start_ = 0;
};

}  // namespace regiondb::cli

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "cli/files/source.h"

namespace regiondb::cli {

/// Cuts a source into lines, which end in LF, CRLF or CR. Any number of readers may share it.
class LineReader {
 public:
  struct Position {
    std::uint64_t offset = 0;
    std::uint64_t line = 1;
  };

  LineReader(Source& source, Position start) : source_(source), position_(start) {}

  bool has_more();
  /// Appends the rest of the line, with its end. False if `text` outgrows `most_bytes` first.
  bool append_line(std::string& text, std::size_t most_bytes);
  /// Of what it reads next.
  [[nodiscard]] Position position() const { return position_; }

 private:
  Source& source_;
  Position position_;
  std::string block_;
  /// The end of `block_`, from `position_` on.
  std::string_view unread_;
};

}  // namespace regiondb::cli

#pragma once

#include <optional>
#include <string>

#include "cli/file.h"
#include "cli/simulate/trace/words.h"
#include "regiondb/session.h"

namespace regiondb::cli::simulate {

/// A statement of a script, and what a recording has noted at its end.
struct TracedStatement {
  Script::Piece piece{};
  /// They point into the piece.
  Words words{};
  Words code{};
  std::optional<Timestamp> time{};
  std::optional<std::string> tenant{};
};

/// Streams a script's statements.
class TraceReader {
 public:
  explicit TraceReader(const std::string& path);

  /// Null at the end. It lasts until the next call. One that is too long or whose note is
  /// malformed is an error with its line, after which the reader goes on.
  Result<const TracedStatement*> next();

  [[nodiscard]] const std::string& name() const { return file_.name(); }
  /// From 0 to 1; 0 for a pipe.
  [[nodiscard]] double progress() const;

 private:
  File file_;
  std::uint64_t size_bytes_;
  std::uint64_t read_bytes_ = 0;
  bool has_ended_ = false;
  Script script_;
  TracedStatement statement_;
};

}  // namespace regiondb::cli::simulate

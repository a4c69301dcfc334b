#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/sort/scratch.h"

namespace regiondb::engine {

struct Record {
  std::string_view key;
  std::string_view value;
};

/// Records that are all added, and then read once in the same order. Past `memory_bytes` they go
/// to a temporary file, in checksummed blocks. One thread at a time may use it.
class Spool {
 public:
  Spool(Scratch& scratch, std::size_t memory_bytes);

  void add(std::string_view key, std::string_view value);
  /// Valid until the next call; empty at the end.
  std::optional<Record> next();
  /// All that was added.
  [[nodiscard]] std::uint64_t bytes() const;
};

}  // namespace regiondb::engine

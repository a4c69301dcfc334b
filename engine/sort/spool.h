#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/sort/record.h"
#include "engine/sort/scratch.h"

namespace regiondb::engine {

/// Records that are all added, and then read once in the same order. Past `memory_bytes` they go
/// to a temporary file, in checksummed blocks. One thread at a time may use it.
class Spool {
 public:
  Spool(Scratch& scratch, std::size_t memory_bytes);

  void add(std::string_view key, std::string_view value);
  /// Valid until the next call; empty at the end.
  std::optional<Record> next();
  /// All that was added.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  /// Moves all that was added to the file, and frees its memory. Only `next` may follow.
  void spill();

 private:
  void close_block();
  void write_held_blocks();
  void read_block();

  Scratch* scratch_;
  std::size_t memory_bytes_;
  std::uint64_t bytes_ = 0;

  // The records are, in order: in the file, in the held blocks, and in the open block.
  std::unique_ptr<ScratchFile> file_;
  std::uint64_t blocks_written_ = 0;
  std::uint64_t blocks_read_ = 0;
  std::size_t largest_block_bytes_ = 0;
  std::deque<std::string> held_blocks_;
  std::string open_block_;

  std::string read_block_;
  std::size_t read_position_ = 0;
};

}  // namespace regiondb::engine

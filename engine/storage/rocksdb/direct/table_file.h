#pragma once

// Reads RocksDB's table format 5, as far as our own tuning writes it. Anything else fails, as
// damage does, and the caller leaves the read to RocksDB.

#include <fmt/format.h>
#include <rocksdb/file_system.h>
#include <rocksdb/table_properties.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/storage/storage.h"

namespace regiondb::engine {

/// Any thread may use it.
class TableFile {
 public:
  /// Walks one block's keys, and each key's versions from the newest.
  class Block {
   public:
    Block(const TableFile& file, std::size_t number);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    /// False at the end.
    bool next();
    [[nodiscard]] std::string_view key() const { return {key_.data(), key_.size() - suffix_bytes}; }
    [[nodiscard]] bool is_erased() const { return key_[key_.size() - suffix_bytes] == 0; }
    [[nodiscard]] std::string_view value() const { return value_; }

   private:
    friend TableFile;
    /// Of a stored key: its kind, then its sequence.
    static constexpr std::size_t suffix_bytes = 8;
    struct Place {
      std::uint64_t offset;
      std::uint64_t bytes;
    };

    Block(const TableFile& file, Place place);
    /// Of a block of the file's index: those that it points to.
    std::vector<Place> places();

    fmt::basic_memory_buffer<char, 2 * row_block_bytes> stored_;
    fmt::basic_memory_buffer<char, 2 * row_block_bytes> expanded_;
    fmt::basic_memory_buffer<char, 128> key_;
    std::string_view rest_;
    std::string_view value_;
  };

  TableFile(rocksdb::FileSystem& files, const std::string& path, std::uint64_t bytes,
            const rocksdb::TableProperties& properties);

  [[nodiscard]] std::size_t blocks() const { return starts_.size() - 1; }
  /// From now on the system need not read ahead.
  void expect_random_reads() { file_->Hint(rocksdb::FSRandomAccessFile::kRandom); }

 private:
  std::string_view read(std::uint64_t offset, std::uint64_t bytes, char* room) const;
  [[nodiscard]] Block::Place place_of_index() const;
  void add_blocks(Block::Place index);

  std::unique_ptr<rocksdb::FSRandomAccessFile> file_;
  std::uint64_t bytes_;
  /// Of each block, and then the end of the last.
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace regiondb::engine

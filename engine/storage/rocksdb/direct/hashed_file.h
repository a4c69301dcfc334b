#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/storage/rocksdb/direct/cache_loan.h"
#include "engine/storage/rocksdb/direct/table_file.h"

namespace regiondb::engine {

/// A table file, with the block of each of its keys in a hash table. That one table does the work
/// of the file's Bloom filter and of its index. Any thread may use it.
class HashedFile {
 public:
  /// What hashing a file draws on.
  struct Means {
    std::shared_ptr<rocksdb::FileSystem> files;
    std::shared_ptr<rocksdb::Cache> cache;
    const std::atomic<bool>& stopped;
  };
  enum class Holds : std::uint8_t { nothing, erasure, value, unknown };

  /// Reads all of the file. Fails as `TableFile` does, or when stopped.
  HashedFile(const Means& means, const std::string& path, std::uint64_t bytes,
             const rocksdb::TableProperties& properties);

  static std::uint64_t memory_for(const rocksdb::TableProperties& properties);

  /// What it has for the key's newest version. `hash` is the key's `hash_bytes`.
  Holds find(std::string_view key, std::uint64_t hash, std::string& value) const;

 private:
  /// Zero if it is free. Else some bits of a key's hash, and under `block_mask_` its block's number
  /// from 1, or all ones for a large row.
  using Slot = std::uint32_t;

  void add(std::uint64_t hash, Slot block);
  [[nodiscard]] std::size_t first_place(std::uint64_t hash) const {
    return ((hash >> 32) * slots_.size()) >> 32;
  }
  [[nodiscard]] std::size_t after(std::size_t place) const {
    return place + 1 == slots_.size() ? 0 : place + 1;
  }
  [[nodiscard]] Slot tag_of(std::uint64_t hash) const {
    return static_cast<Slot>(hash) & ~block_mask_;
  }

  CacheLoan loan_;
  TableFile file_;
  Slot block_mask_;
  std::vector<Slot> slots_;
};

}  // namespace regiondb::engine

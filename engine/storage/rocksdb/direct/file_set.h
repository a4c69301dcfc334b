#pragma once

#include <rocksdb/db.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/storage/rocksdb/direct/hashed_file.h"

namespace regiondb::engine {

/// By their names. Null for one that only RocksDB reads.
using HashedFiles = std::map<std::string, std::shared_ptr<const HashedFile>>;

/// A family's files at one moment.
class FileSet {
 public:
  FileSet(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family);

  [[nodiscard]] std::size_t size() const { return files_.size(); }
  [[nodiscard]] bool has(const std::string& name) const;
  /// Of the files that are not among those.
  [[nodiscard]] std::uint64_t bytes_besides(const HashedFiles& known) const;

  /// The memory that `hash` would need for all of them. It may open each file.
  std::uint64_t read_properties(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family);
  /// After `read_properties`. Reuses the known ones, and returns all.
  HashedFiles hash(const HashedFile::Means& means, const HashedFiles& known);
  /// After `hash`. Whether the key has a value, if that can be told without RocksDB.
  std::optional<bool> find(std::string_view key, std::uint64_t hash, std::string& value) const;

 private:
  struct File {
    rocksdb::SstFileMetaData listed;
    std::shared_ptr<const rocksdb::TableProperties> properties{};
    std::shared_ptr<const HashedFile> hashed{};
  };

  /// Run by run, from the newest. Within a run their keys ascend.
  std::vector<File> files_;
  std::vector<std::size_t> run_sizes_;
};

}  // namespace regiondb::engine

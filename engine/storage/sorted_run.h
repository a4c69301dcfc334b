#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/storage/storage.h"

namespace rocksdb {
class SstFileWriter;
}

namespace regiondb::engine {

/// Ascending keys of one family, in temporary files for `Storage::ingest`.
/// One thread at a time may use it.
class SortedRun {
 public:
  SortedRun(Storage& storage, Family family);
  SortedRun(SortedRun&& other) noexcept;
  ~SortedRun();

  void add(std::string_view key, std::string_view value);
  /// Ends the current file. A file whose keys span others that are being written makes ingestion
  /// flush, and stall the writers.
  void cut();
  /// Reads back what was added, for a run that is not to be ingested after all.
  void replay(const std::function<void(std::string_view key, std::string_view value)>& visit);
  /// Reads the first and the last block of each file, and holds them in the cache for as long as
  /// the result lives. Ingestion reads them to learn a file's range, but RocksDB 7.8 does not look
  /// at how that went: if it fails, the file goes in with no range, and its keys are lost.
  [[nodiscard]] std::shared_ptr<const void> pin_ends() const;

  [[nodiscard]] Family family() const { return family_; }
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  /// Of the files that have been cut.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

 private:
  Database& database_;
  Family family_;
  std::unique_ptr<rocksdb::SstFileWriter> writer_;
  std::vector<std::string> files_;
  std::uint64_t bytes_ = 0;
};

}  // namespace regiondb::engine

#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/storage/storage.h"

namespace regiondb::engine {

/// Ascending keys of one family, for `Storage::ingest` or a `Handover`. A long run is written to
/// temporary files on a second thread, so a failure may show in a later call; the run is then of no
/// use. One thread at a time may use it.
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

  [[nodiscard]] Family family() const;
  /// It is all in memory, and not worth a file.
  [[nodiscard]] bool is_short() const;
  /// Call these four after `cut`. The bytes include those of files that have been taken.
  SortedRun take_first_file();
  [[nodiscard]] const std::vector<std::string>& files() const;
  /// One for each file.
  [[nodiscard]] const std::vector<KeyRange>& ranges() const;
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct Files;
  Storage& storage_;
  /// The second thread's while `writing_` is valid.
  std::unique_ptr<Files> files_;
  std::string records_;
  /// Last, because its destructor waits for the thread.
  std::future<void> writing_;
};

}  // namespace regiondb::engine

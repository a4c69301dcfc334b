#pragma once

#include <future>
#include <memory>
#include <string>
#include <vector>

#include "engine/storage/rocksdb/rocks_storage.h"
#include "engine/storage/sorted_run.h"

namespace regiondb::engine {

/// A run that becomes table files, on a second thread, unless it stays short.
class RocksRun final : public RunBody {
 public:
  RocksRun(RocksStorage& storage, Family family);
  ~RocksRun() override;

  void add(std::string_view key, std::string_view value) override;
  void replay(const Visit& visit) override;
  [[nodiscard]] bool has_files() const override;
  void cut() override;
  std::uint64_t ingest_files(const std::function<void()>& check) override;

  /// Reads the first and the last block of each file, and holds them in the cache for as long as
  /// the result lives. Ingestion reads them to learn a file's range, but RocksDB 7.8 does not look
  /// at how that went: if it fails, the file goes in with no range, and its keys are lost.
  [[nodiscard]] std::shared_ptr<const void> pin_ends() const;

  [[nodiscard]] Family family() const;
  /// Call these two after `cut`.
  [[nodiscard]] const std::vector<std::string>& files() const;
  /// One for each file.
  [[nodiscard]] const std::vector<KeyRange>& ranges() const;

 private:
  struct Files;
  RocksStorage& storage_;
  /// The second thread's while `writing_` is valid.
  std::unique_ptr<Files> files_;
  std::string records_;
  /// Last, because its destructor waits for the thread.
  std::future<void> writing_;
};

}  // namespace regiondb::engine

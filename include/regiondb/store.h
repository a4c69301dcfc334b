#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "regiondb/batch.h"
#include "regiondb/options.h"
#include "regiondb/reports.h"
#include "regiondb/result.h"
#include "regiondb/scan.h"
#include "regiondb/schema.h"
#include "regiondb/table.h"

namespace regiondb {

namespace region {
class Core;
}

/// Such as "1.0.0", and that of the RocksDB in use.
std::string version();
std::string rocksdb_version();

/// A handle to a directory of tables. Copies are cheap, and many threads may use them at once. The
/// store closes when the last Store, Table, Snapshot, Cursor, Batch, Loader and Session that came
/// from it is gone. One process has it open at a time.
class Store {
 public:
  /// Recovers from any crash. Fails, changing nothing, on a directory that holds something else, on
  /// a store in use, and on one in a newer format.
  static Result<Store> open(const std::filesystem::path& directory, StoreOptions options = {});

  [[nodiscard]] const StoreOptions& options() const;

  /// The table starts with a boundary at each of `split_points`.
  Result<Table> create_table(const TableSpec& spec,
                             const std::vector<Key>& split_points = {}) const;
  /// Fails with `not_found` if there is none.
  [[nodiscard]] Result<Table> table(std::string_view name) const;
  /// Oldest first.
  [[nodiscard]] std::vector<Table> tables() const;
  Result<void> drop_table(std::string_view name) const;

  /// After a failed log write, the store refuses writes until it is reopened; reads go on.
  Result<void> write(const Batch& batch, const WriteOptions& options = {}) const;
  [[nodiscard]] Snapshot snapshot() const;

  /// Compares, at one snapshot, every index with its rows, both ways. Problems are in the report;
  /// an error means that the check could not be finished.
  Result<VerifyReport> verify(const VerifyOptions& options = {}) const;
  [[nodiscard]] Statistics statistics() const;

  /// Makes every acknowledged write durable.
  Result<void> sync() const;
  /// Writes RocksDB's write buffers to files.
  Result<void> flush() const;
  /// Flushes, and rewrites all files without their dead data.
  Result<void> compact() const;
  /// Waits for ASYNC builds, automatic splits and merges, and the freeing of what was dropped.
  /// Fails if one of the last three has failed since the last call; a failed build shows in its
  /// index.
  Result<void> wait_for_background_work(const JobOptions& options = {}) const;
  /// Also waits for region filters and for RocksDB's flushes and compactions, as before measuring.
  Result<void> settle(const JobOptions& options = {}) const;

 private:
  friend region::Access;
  explicit Store(std::shared_ptr<region::Core> core) : core_(std::move(core)) {}
  std::shared_ptr<region::Core> core_;
};

}  // namespace regiondb

#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "regiondb/loader.h"
#include "regiondb/options.h"
#include "regiondb/reports.h"
#include "regiondb/result.h"
#include "regiondb/row.h"
#include "regiondb/scan.h"
#include "regiondb/schema.h"

namespace regiondb {

namespace region {
struct TableHandle;
}

/// What a Modifier wants done with the row that it was shown.
enum class Edit : std::uint8_t { keep, write, erase };

/// Called once (on a cluster, again if its commit is), on the writing thread, under the row's lock.
/// If the row does not exist it is shown with its key and defaults. It must leave the key alone. It
/// may read the store, but not write to it or alter it. An exception from it fails the batch: an
/// Exception with its own error, any other with `refused`.
using Modifier = std::function<Edit(Row& row, bool exists)>;

/// Sees each row that a batch changes, just before the commit; `before` is null for a new row and
/// `after` for a deleted one. An error or exception fails that batch alone. The batch can still
/// fail after it. It runs as a Modifier does, on many threads at once, and must not own a handle
/// to the store, which could then never close. It sees an expired row go when that is swept, which
/// it cannot refuse, or written over.
using Observer = std::function<Result<void>(const Row* before, const Row* after)>;

/// A handle to a table. Copies are cheap, keep the store open, and may be used by many threads at
/// once. Once the table is dropped, calls without an older snapshot fail with `not_found`.
/// A call that fails changes nothing, except that a write that fails with `io` may yet be found,
/// whole, when the store is reopened, or on a table with a feed, at once.
class Table {
 public:
  /// The latest. The reference outlasts a renaming.
  [[nodiscard]] const std::string& name() const;
  /// The same pointer for as long as the definition is unchanged.
  [[nodiscard]] Result<std::shared_ptr<const Schema>> schema(
      const std::optional<Snapshot>& snapshot = {}) const;

  // Reading.

  /// Empty if there is no such row.
  [[nodiscard]] Result<std::optional<Row>> get(const Key& key,
                                               const ReadOptions& options = {}) const;
  /// One answer for each key, all from one moment.
  [[nodiscard]] Result<std::vector<std::optional<Row>>> get_many(
      std::span<const Key> keys, const ReadOptions& options = {}) const;
  [[nodiscard]] Result<Cursor> scan(const Scan& scan = {}) const;
  /// The rows whose leading values in `index` equal `values`.
  [[nodiscard]] Result<Cursor> find(std::string index, Key values) const {
    return scan({.index = std::move(index), .ranges = {Range::equal(std::move(values))}});
  }
  [[nodiscard]] Result<ScanEstimate> estimate(const Scan& scan = {}) const;

  /// An endpoint: calls `visit` with the rows of each region, all at one snapshot, on as many
  /// threads as there are cores. It may read and write the store. The first exception from it, as
  /// from a Modifier, becomes the error.
  Result<void> for_each_region(const std::function<void(const RegionInfo&, Cursor&)>& visit,
                               const ReadOptions& options = {}) const;
  /// Folds what `visit` returns for each region into `total`, by `combine(total, part)`. That is
  /// called by one thread at a time, in no fixed order.
  template <typename T, typename Visit, typename Combine = std::plus<>>
  Result<T> reduce_regions(T total, Visit visit, Combine combine = {},
                           const ReadOptions& options = {}) const {
    std::mutex mutex;
    const auto fold = [&](const RegionInfo& region, Cursor& rows) {
      auto part = visit(region, rows);
      const std::scoped_lock lock(mutex);
      total = combine(std::move(total), std::move(part));
    };
    if (auto done = for_each_region(fold, options); !done.ok()) return done.error();
    return total;
  }

  // Writing. Each is a Batch of one.

  /// Fails with `constraint` if the key exists.
  Result<void> insert(const Fields& row, const WriteOptions& options = {}) const;
  /// Columns left out keep their values; NULL clears one.
  Result<void> upsert(const Fields& row, const WriteOptions& options = {}) const;
  /// Columns left out take their defaults, and dynamic ones go.
  Result<void> replace(const Fields& row, const WriteOptions& options = {}) const;
  /// A missing row is no error.
  Result<void> erase(const Key& key, const WriteOptions& options = {}) const;
  /// Reads, changes and writes one row, with no other write to it in between.
  Result<void> modify(const Key& key, const Modifier& modifier,
                      const WriteOptions& options = {}) const;
  /// Erases the rows in a range of the primary key, however many. It takes several steps, so a
  /// failure may leave some. Whole regions are truncated, unless the table has a global index, an
  /// observer or `keep_deleted`.
  Result<void> erase_range(const Range& range, const JobOptions& options = {}) const;
  /// Removes all rows and their earlier states in one step, at no cost for each. Regions and
  /// indexes stay, and observers are not called.
  Result<void> truncate(const JobOptions& options = {}) const;
  /// The same for the region that holds a point, which is as for `split_at`. Fails with `refused`
  /// if the table has a global index.
  Result<void> truncate_region_at(const Key& point, const JobOptions& options = {}) const;

  /// Starts an upsert of many rows that have these columns, key columns included.
  [[nodiscard]] Result<Loader> loader(const std::vector<std::string>& columns) const;

  /// Observers last until they are removed or the store closes. Removal waits for calls under way.
  Result<void> add_observer(std::string name, Observer observer) const;
  Result<void> remove_observer(std::string_view name) const;

  // Indexes and columns. Reads and writes go on meanwhile.

  /// A build that a crash or a close interrupts goes on in the background after the next open.
  Result<void> create_index(const IndexSpec& spec, const BuildOptions& options = {}) const;
  /// Discards the entries and builds them anew. Until then the index is not read, but a unique one
  /// stays enforced. A failure leaves it disabled.
  Result<void> rebuild_index(std::string_view index, const BuildOptions& options = {}) const;
  /// Moves an index between active and inactive, or disables it, which also cancels its build.
  Result<void> set_index_state(std::string_view index, IndexState state) const;
  Result<void> drop_index(std::string_view index) const;

  /// Rows already there read the column as its default.
  Result<void> add_column(const Column& column) const;
  /// All or none. The checks may use only these columns, and must allow their defaults.
  Result<void> add_columns(const std::vector<Column>& columns,
                           const std::vector<Check>& checks = {}) const;
  /// Also drops the checks that use the column, and the indexes whose key or condition does.
  /// Returns the names of those indexes.
  Result<std::vector<std::string>> drop_column(std::string_view column) const;
  /// All or none.
  Result<std::vector<std::string>> drop_columns(const std::vector<std::string>& columns) const;
  /// The key, indexes, checks and options follow.
  Result<void> rename_column(std::string_view column, const std::string& new_name) const;
  /// Handles stay good.
  Result<void> rename(const std::string& new_name) const;
  Result<void> set_max_region_bytes(std::uint64_t bytes) const;
  /// Rows already there do not enter the feed, so followers then need a new backup.
  Result<void> set_change_feed(bool on) const;
  /// Rows already there count as written now, if they had no TTL or one by a column. What has
  /// expired or is no longer kept stays gone, which may take a sweep first.
  Result<void> set_retention(const Retention& retention, const JobOptions& options = {}) const;
  /// The same for what `edit` makes of the latest one, with no other change of it in between.
  Result<void> edit_retention(const std::function<void(Retention&)>& edit,
                              const JobOptions& options = {}) const;

  // Regions. Reads and writes go on meanwhile; a table's rewrites take turns.

  /// In key order.
  [[nodiscard]] Result<std::vector<RegionInfo>> regions() const;
  /// Makes a boundary at a key, or at its leading parts. Fails if there is one.
  Result<void> split_at(const Key& point, const JobOptions& options = {}) const;
  /// Adds boundaries until there are `count` regions, as even in size as the old boundaries allow.
  /// Fails if there are too few rows for that. If interrupted, it keeps the boundaries made so far.
  Result<void> split_into(std::size_t count, const JobOptions& options = {}) const;
  /// Removes a boundary. Fails if there is none.
  Result<void> merge_at(const Key& point, const JobOptions& options = {}) const;

  // Inspection.

  /// In the order of `Schema::indexes`.
  [[nodiscard]] Result<std::vector<IndexStatistics>> index_statistics() const;
  /// Shows `visit` the table's keys in one column family, or in all, until it returns false.
  Result<void> stored_keys(const std::function<bool(const StoredKey&)>& visit,
                           std::string_view family = {}) const;

 private:
  friend region::Handles;
  explicit Table(std::shared_ptr<const region::TableHandle> handle) : handle_(std::move(handle)) {}
  std::shared_ptr<const region::TableHandle> handle_;
};

}  // namespace regiondb

#pragma once

#include <concepts>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "regiondb/batch.h"
#include "regiondb/feed.h"
#include "regiondb/options.h"
#include "regiondb/reports.h"
#include "regiondb/result.h"
#include "regiondb/scan.h"
#include "regiondb/schema.h"
#include "regiondb/table.h"
#include "regiondb/transaction.h"

namespace regiondb {

namespace engine {
class Scratch;
}
namespace region {
class Core;
}

/// Such as "1.0.0", and that of the RocksDB in use.
std::string version();
std::string rocksdb_version();

/// Whether `Store::open` takes it for a store on a cluster, such as "mongodb://host:27017/shop".
bool is_cluster_address(const std::filesystem::path& place);

/// A handle to a directory of tables. Copies are cheap, and many threads may use them at once. The
/// store closes at `close`, or when the last Store, Table, Snapshot, Cursor, Batch, Loader,
/// Transaction and Session that came from it is gone. One process has it open for writing at a
/// time, unless it is on a cluster.
class Store {
 public:
  /// Recovers from any crash. Fails, changing nothing, on a directory that holds something else, on
  /// a store in use, and on one in a newer format. In place of a directory it takes a cluster's
  /// address.
  static Result<Store> open(const std::filesystem::path& directory, StoreOptions options = {});

  /// Cancels long work, waits for the calls under way, rolls back open transactions and frees the
  /// directory. Reports a write that has failed since the open. From then on all handles fail with
  /// `refused`; closing again does nothing. No callback of this store may call it.
  Result<void> close() const;

  [[nodiscard]] const StoreOptions& options() const;

  /// The table starts with a boundary at each of `split_points`.
  Result<Table> create_table(const TableSpec& spec,
                             const std::vector<Key>& split_points = {}) const;
  /// Fails with `not_found` if there is none.
  [[nodiscard]] Result<Table> table(std::string_view name) const;
  /// Oldest first, and without internal ones.
  [[nodiscard]] std::vector<Table> tables() const;
  Result<void> drop_table(std::string_view name) const;

  /// After a failed log write, the store refuses writes until it is reopened; reads go on.
  Result<void> write(const Batch& batch, const WriteOptions& options = {}) const;
  [[nodiscard]] Snapshot snapshot() const;

  [[nodiscard]] Result<Transaction> begin(const TransactionOptions& options = {}) const;
  /// Runs `work` in a transaction, and commits that unless `work` has ended it. After a conflict it
  /// runs `work` again, so that should have no other effect. An exception from it rolls back and
  /// becomes the error, as from a Modifier. It returns nothing, or a `Result<void>`.
  template <std::invocable<Transaction&> Work>
  Result<void> transact(Work&& work, const TransactOptions& options = {}) const {
    return run_until_committed(
        [&](Transaction& transaction) {
          if constexpr (std::is_void_v<std::invoke_result_t<Work, Transaction&>>) {
            work(transaction);
          } else {
            const Result<void> outcome = work(transaction);
            outcome.value();
          }
        },
        options);
  }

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
  /// The same after a sweep of expired rows and of earlier states that are no longer kept. Returns
  /// how many rows it swept.
  Result<std::uint64_t> compact(const CompactOptions& options) const;
  /// Waits for ASYNC builds, a sweep, automatic splits and merges, and the freeing of what was
  /// dropped. Fails if one of the last four has failed since the last call; a failed build shows in
  /// its index.
  Result<void> wait_for_background_work(const JobOptions& options = {}) const;
  /// Also waits for region filters and for RocksDB's flushes and compactions, as before measuring.
  Result<void> settle(const JobOptions& options = {}) const;

  // Backup, the feed and followers.

  /// Makes a durable copy of the store at one moment, while all its work goes on, and returns the
  /// copy's position. `destination` must not exist, and appears only once the copy is whole.
  Result<FeedPosition> backup(const std::filesystem::path& destination) const;

  /// Just after the last batch in the feed, now or at a snapshot. Makes that batch durable.
  [[nodiscard]] Result<FeedPosition> feed_position(
      const std::optional<Snapshot>& snapshot = {}) const;
  /// The batches after a position; by default, all that are kept. Fails with `out_of_range` if some
  /// have been trimmed or the position is yet to come, and with `refused` on another history.
  [[nodiscard]] Result<FeedCursor> changes(const std::optional<FeedPosition>& after = {}) const;
  /// Drops the batches up to a position. Those after it can still be read.
  Result<void> trim_feed(const FeedPosition& position) const;

  /// Repeats on a backup the next batch of the store that it came from, whole and together with its
  /// position. False if it has that batch already. Either way the store is then a follower: its
  /// tables with a feed refuse all other changes to their rows and columns. A failure changes
  /// nothing: `precondition_failed` for a gap or for rows that differ from the leader's, and
  /// `refused` for another history or a store that is no backup.
  Result<bool> apply(const ChangeBatch& batch, const WriteOptions& options = {}) const;
  /// Lets a follower or a backup go its own way, in a new history. Any other store stays as it is.
  Result<void> promote() const;

 private:
  friend region::Handles;
  friend class Session;
  explicit Store(std::shared_ptr<region::Core> core) : core_(std::move(core)) {}
  Result<void> run_until_committed(const std::function<void(Transaction&)>& work,
                                   const TransactOptions& options) const;
  /// Where a Session is told to spill.
  [[nodiscard]] engine::Scratch& scratch() const;
  /// For a Session too.
  void append_to_trace(std::string_view text) const;

  std::shared_ptr<region::Core> core_;
};

}  // namespace regiondb

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "region/api/core.h"
#include "region/read/workspace.h"
#include "regiondb/store.h"

namespace regiondb::region {

/// What a Batch keeps of a step.
struct BatchStep {
  WriteKind kind = WriteKind::insert;
  std::shared_ptr<const TableHandle> table{};
  Fields fields{};
  Key key{};
  Modifier modifier{};
  std::optional<Expression> condition{};
};

/// What a Snapshot points to.
struct SnapshotHandle {
  explicit SnapshotHandle(std::shared_ptr<Core> core) : core(std::move(core)) {}

  std::shared_ptr<Core> core;
  Vantage vantage{};
  /// Empty if the store had been closed already.
  std::optional<Lifetime::Loan> loan{};
  /// Each use fails if the taking did.
  Result<void> taken{};
};

/// The one friend of the public handles: it makes them, and looks inside.
struct Handles {
  static Store store(std::shared_ptr<Core> core) { return Store(std::move(core)); }
  static const std::shared_ptr<Core>& core_of(const Store& store) { return store.core_; }

  static Table table(std::shared_ptr<Core> core, std::shared_ptr<TableLocks> locks) {
    return Table(std::make_shared<TableHandle>(TableHandle{std::move(core), std::move(locks)}));
  }
  static const std::shared_ptr<const TableHandle>& handle_of(const Table& table) {
    return table.handle_;
  }

  /// Of what `take` gives, unless the store has been closed.
  static Snapshot snapshot(const std::shared_ptr<Core>& core, const std::function<Vantage()>& take);
  static const SnapshotHandle& handle_of(const Snapshot& snapshot) { return *snapshot.handle_; }

  // These are for use during a call.

  /// With `region`, a scan of the rows keeps to the region at that position.
  static Cursor cursor(const TableHandle& table, Vantage vantage, const Scan& scan,
                       std::optional<std::size_t> region = {});
  static FeedCursor feed_cursor(std::shared_ptr<Core> core,
                                const std::optional<FeedPosition>& after);
  static Loader loader(const TableHandle& table, const std::vector<std::string>& columns);
  /// They borrow from the batch. Fails on a table of another store.
  static std::vector<Write> writes_of(const Batch& batch, const Core& core);
};

/// Fails unless the table is of that store.
void check_belongs(const TableHandle& table, const Core& core);
/// What `snapshot` shows, or else the latest state.
Vantage vantage_for(const TableHandle& table, const std::optional<Snapshot>& snapshot);

// As Table's functions.
/// Without a vantage, it reads the latest state.
std::optional<Row> get_row(const TableHandle& table, const Vantage* vantage, const Key& key,
                           const ReadOptions& options);
std::vector<std::optional<Row>> get_rows(const TableHandle& table, const Vantage& vantage,
                                         std::span<const Key> keys, const ReadOptions& options);

}  // namespace regiondb::region

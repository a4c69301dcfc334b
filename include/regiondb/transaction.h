#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "regiondb/batch.h"
#include "regiondb/result.h"
#include "regiondb/row.h"
#include "regiondb/scan.h"
#include "regiondb/table.h"

namespace regiondb {

class Store;

/// Reads and writes of any tables of one store that take effect as if nothing ran beside them. It
/// reads the store as it was at `Store::begin`, plus its own writes, which nobody else sees before
/// `commit`. It holds no lock, and rolls back when destroyed. A call that fails undoes only itself.
/// One thread at a time may use it and the cursors and snapshots that came from it.
class Transaction {
 public:
  Transaction(Transaction&& other) noexcept;
  Transaction& operator=(Transaction&& other) noexcept;
  ~Transaction();

  /// As Table's functions of these names; the options name no snapshot. A cursor does not see
  /// writes that follow its opening.
  [[nodiscard]] Result<std::optional<Row>> get(const Table& table, const Key& key,
                                               const ReadOptions& options = {});
  [[nodiscard]] Result<std::vector<std::optional<Row>>> get_many(const Table& table,
                                                                 std::span<const Key> keys,
                                                                 const ReadOptions& options = {});
  [[nodiscard]] Result<Cursor> scan(const Table& table, const Scan& scan = {});
  [[nodiscard]] Result<Cursor> find(const Table& table, std::string index, Key values) {
    return scan(table, {.index = std::move(index), .ranges = {Range::equal(std::move(values))}});
  }
  /// What it sees now, its writes so far included. A read at this is a read in the transaction,
  /// and still works once that has ended.
  [[nodiscard]] Result<Snapshot> snapshot();

  /// As Table's functions of these names. A modifier runs at once, and holds no lock.
  Result<void> insert(const Table& table, const Fields& row);
  Result<void> upsert(const Table& table, const Fields& row);
  Result<void> replace(const Table& table, const Fields& row);
  Result<void> erase(const Table& table, const Key& key);
  Result<void> modify(const Table& table, const Key& key, const Modifier& modifier);
  /// All of its steps or none. Unique indexes are checked on the outcome, so rows may swap values.
  Result<void> write(const Batch& batch);

  /// Stores the writes as one batch, and ends the transaction whatever the outcome. Fails with
  /// `conflict` if it wrote anything and something that it read has changed; observers then do not
  /// run. The steps of `last` join that batch and act as in `Store::write`, on the latest rows, so
  /// they cause no conflict of their own.
  Result<void> commit(const Batch& last = {});
  /// Ends it, unless it has ended already.
  void rollback();
  [[nodiscard]] bool is_open() const;

 private:
  friend Store;
  struct State;
  explicit Transaction(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace regiondb

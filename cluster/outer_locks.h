#pragma once

// A table's gate, across processes.
//
// Each region has *guards*: records that hold an epoch. A commit locks the guard of each row that
// it reads or writes, and fails if one holds a later epoch than the catalog that it works by. To
// close the gate is to take its lease and raise all guards to the next epoch, which waits for the
// commits under way and stops all others. To open it is to make that the table's epoch. So a writer
// with a stale catalog cannot commit, and one who finds a dead process's gate closes and opens it
// itself.

#include <atomic>
#include <memory>

#include "cluster/shared_catalog.h"

namespace regiondb::cluster {

/// A lock that is a lease.
class LeasedLock : public region::OuterLock {
 public:
  LeasedLock(SharedCatalog& catalog, std::uint64_t table_id)
      : catalog_(catalog), table_id_(table_id) {}

  void confirm() final { lease_->confirm(); }
  void write(Storage::Batch& batch) final { lease_->write(batch); }
  /// While it is locked.
  Lease& lease() { return *lease_; }

 protected:
  SharedCatalog& catalog_;
  const std::uint64_t table_id_;
  std::unique_ptr<Lease> lease_;
};

class OuterGate final : public LeasedLock {
 public:
  using LeasedLock::LeasedLock;
  void lock(const std::stop_token& stop) override;
  void unlock() noexcept override;

  // While it is closed.

  [[nodiscard]] std::uint64_t next_epoch() const { return sharing_.epoch + 1; }
  /// What writers are to record once it opens. It may fail to, and then stays as it was.
  JournalScope& journal() { return sharing_.journal; }

 private:
  Sharing sharing_;
};

/// Whoever takes the turn first undoes what an earlier holder left unfinished.
class OuterTurn final : public LeasedLock {
 public:
  using LeasedLock::LeasedLock;
  void lock(const std::stop_token& stop) override;
  void unlock() noexcept override;

  /// By this process. Any thread may ask.
  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  std::atomic<bool> is_held_;
  std::shared_ptr<const TableState> found_;
};

inline OuterGate& gate_of(const TableLocks& table) {
  return static_cast<OuterGate&>(*table.gate.outer);
}
inline OuterTurn& turn_of(const TableLocks& table) {
  return static_cast<OuterTurn&>(*table.turns.outer);
}

/// Ends the table's journal, and erases what its rewrite has filled. The gate must be open.
void undo_rewrite(SharedCatalog& catalog, std::uint64_t table_id, Lease& turn);

}  // namespace regiondb::cluster

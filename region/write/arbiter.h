#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "region/write/row_edits.h"
#include "region/write/unique.h"

namespace regiondb::region {

[[noreturn]] inline void fail_in_conflict(const TableState& table, std::string_view what) {
  engine::fail(ErrorCode::conflict,
               "the transaction is rolled back because of table {}: {}; run it again", table.name(),
               what);
}

/// On a cluster, keeps a commit apart from those of other processes. Any thread may use it.
class Arbiter {
 public:
  /// What a commit rests on.
  struct Terms {
    /// Those that it reads or writes. They may repeat.
    std::vector<TableLocks*> tables{};
    /// If the caller has not closed their gates, the arbiter sees to them.
    bool are_closed = false;
    /// A transaction's, whose reads must still hold. `check` fails if they cannot, by a catalog.
    const Vantage* reader = nullptr;
    std::function<void(const Tables&)> check{};
  };

  /// One try at a commit, whose calls come in this order.
  class Round {
   public:
    virtual ~Round() = default;
    [[nodiscard]] virtual std::shared_ptr<const Tables> tables() const = 0;
    /// Returns what to read the old rows from.
    virtual Storage::Snapshot lock_rows(std::span<const RowEdit> rows) = 0;
    /// Whether some process's rewrite wants the changes to these entries.
    [[nodiscard]] virtual bool follows(const TableState& table, const Region& region,
                                       const Index& index) const = 0;
    virtual void record(const TableState& table, const Region& region, const EntryChange& change,
                        Storage::Batch& batch) const = 0;
    virtual void lock_values(const UniqueClaims& claims) = 0;
    virtual void write(Storage::Batch& batch) = 0;
  };

  virtual ~Arbiter() = default;
  /// Calls `commit` inside the gates, again and again until no other process gets in its way.
  virtual void run(Terms terms, const std::function<void(Round&)>& commit) = 0;
};

}  // namespace regiondb::region

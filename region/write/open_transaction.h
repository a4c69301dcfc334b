#pragma once

// A transaction reads a snapshot, and keeps its writes to itself. To commit, it closes the gates of
// the tables that it used, checks that nothing that it read has been written since, and hands its
// rows to the Writer like any batch. So it is as if it had run whole at that moment, and the order
// of commits is the serial order.
//
// Its own entries serve only its own reads. The Writer computes the real ones from the rows and the
// catalog as they are then, which is why splits, merges and new indexes do not concern it.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "region/read/workspace.h"
#include "region/write/row_images.h"
#include "region/write/waiting_entries.h"
#include "region/write/writer.h"

namespace regiondb::region {

/// A transaction that may write. One thread at a time may use it.
class OpenTransaction {
 public:
  using TableList = std::vector<std::shared_ptr<TableLocks>>;

  /// With tables in `shut`, it keeps their gates closed from first to last, and so meets no
  /// conflict unless it uses another table. It must then stay on this thread.
  OpenTransaction(const StoreOptions& options, const Storage& storage, const Catalog& catalog,
                  Writer& writer, TableList shut = {});

  [[nodiscard]] const Vantage& vantage() const { return vantage_; }
  /// Those that it has read, written or shut.
  [[nodiscard]] TableList tables() const;

  /// Applies the steps to the workspace, all or none.
  void write(std::span<const Write> writes);
  /// From now on the workspace has the entries of all its rows. Call it before any scan.
  void complete_entries();
  /// Commits its writes, and after them `last` as an ordinary batch. Call it once.
  void commit(std::span<const Write> last, const WriteOptions& options);

 private:
  void stage(std::vector<RowEdit> rows);
  void note_written(const TableState& table);
  void check_all_were_shut() const;
  void check_definitions(const Tables& latest) const;
  void check_deadlines() const;
  void check_reads() const;

  const StoreOptions& options_;
  const Storage& storage_;
  const Catalog& catalog_;
  Writer& writer_;
  TableList shut_;
  ClosedGates gates_;
  std::optional<ConflictLog::Watch> watch_;
  Vantage vantage_;
  Workspace& workspace_;
  WaitingEntries waiting_;
  Few<const TableState*> written_;
  /// Kept from write to write, for its memory.
  RowImages images_;
  /// Only a part of some write is in the workspace.
  bool is_torn_ = false;
};

}  // namespace regiondb::region

#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/sort/sorter.h"
#include "engine/storage/sorted_run.h"
#include "region/jobs/workshop.h"
#include "region/write/conflict_log.h"

namespace regiondb::region {

/// Fills an empty table with sorted files. Rows and entries go in by one ingestion, so that no row
/// is ever visible without its entries. It holds the table's turn, so the regions stay as they are.
class BulkLoad {
 public:
  /// Null unless the table is empty, still laid out so, and has no feed, observer or unfinished
  /// index.
  static std::unique_ptr<BulkLoad> begin(const Workshop& shop, TableLocks& locks,
                                         const engine::TableLayout& layout, const Job& job);
  BulkLoad(const Workshop& shop, TableLocks& locks, const Job& job);

  /// Row keys ascend.
  void add(engine::Record row);
  /// False, with nothing stored, if the table has been written or altered meanwhile.
  bool ingest(ConflictLog& conflicts, const Job& job);
  /// For a load that must use batches after all. Gives up the turn.
  void replay(const std::function<void(engine::Record)>& visit);

 private:
  void add_entries(const Index& index, const Region& region, std::string_view primary_key);
  void write_entries(const Job& job);
  void account_for_ingestion();

  const Workshop& shop_;
  TableLocks& locks_;
  std::optional<Turns::Turn> turn_;
  std::shared_ptr<const TableState> table_;
  /// Rows, local entries and global entries.
  std::vector<engine::SortedRun> runs_;
  engine::Sorter entries_;

  std::uint64_t rows_ = 0;
  std::uint64_t entry_count_ = 0;
  std::vector<std::int64_t> region_bytes_;
  std::vector<std::uint64_t> index_bytes_;
  std::vector<Value> values_;
  index::Entries computed_;
  std::string stored_key_;
  std::string sort_key_;
  /// What the rows of a timed table record.
  std::optional<Timestamp> time_;
  std::string stamped_;
  /// The prefix of the last row.
  std::string extent_;
};

}  // namespace regiondb::region

#pragma once

#include <vector>

#include "region/jobs/rewrite/capture.h"
#include "region/write/row_edits.h"
#include "region/write/unique.h"

namespace regiondb::region {

/// Everything that follows from a batch's row changes. Use it inside the gates, with the rows
/// locked.
class WriteSet {
 public:
  explicit WriteSet(Core& core) : core_(core), batch_(core.storage) {}

  /// The row must outlive it.
  void add(const RowEdit& row);
  void commit(bool sync);

 private:
  struct Placed {
    const RowEdit* row;
    const Region* region;
    /// Null unless a rewrite of this row is under way.
    Capture* capture;
  };
  struct IndexWrites {
    IndexActivity* activity;
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;
  };

  void unpack(const RowEdit& row);
  void notify_observers(const RowEdit& row);
  void add_entries(const Placed& placed, const Index& index);
  void write_entry(const Placed& placed, const Index& index, const index::Entry& entry,
                   bool present);
  /// Returns its number in the feed, if it has one. It is then not yet synced.
  std::optional<std::uint64_t> write_batch(bool sync);
  void account_for_commit();

  Core& core_;
  Storage::Batch batch_;
  std::vector<Placed> rows_;
  std::vector<std::pair<Capture*, EntryChange>> captured_;
  std::vector<IndexWrites> index_writes_;
  UniqueClaims claims_;
  FeedRecord feed_record_;

  const TableState* unpacked_table_ = nullptr;
  Row before_;
  Row after_;
  index::Entries old_entries_;
  index::Entries new_entries_;
  std::string stored_key_;
};

}  // namespace regiondb::region

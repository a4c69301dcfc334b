#pragma once

#include <vector>

#include "region/base/meters.h"
#include "region/feed/record.h"
#include "region/write/arbiter.h"
#include "region/write/row_images.h"

namespace regiondb::region {

/// Everything that follows from a batch's row changes. Use it inside the gates, with the rows
/// locked.
class WriteSet {
 public:
  /// `round` is null except on a cluster.
  WriteSet(const Storage& storage, Storage::Read read, const Arbiter::Round* round,
           std::uint64_t max_batch_bytes, Timestamp now)
      : storage_(storage),
        read_(read),
        round_(round),
        max_batch_bytes_(max_batch_bytes),
        now_(now),
        batch_(storage) {}

  /// The row must outlive it.
  void add(const RowEdit& row);

  [[nodiscard]] bool empty() const { return batch_.empty(); }
  [[nodiscard]] std::size_t rows() const { return rows_.size(); }
  [[nodiscard]] bool needs_format_2() const { return needs_format_2_; }
  [[nodiscard]] const UniqueClaims& claims() const { return claims_; }
  [[nodiscard]] const FeedRecord& feed_record() const { return feed_record_; }
  Storage::Batch& batch() { return batch_; }

  /// These two follow once the batch is written.
  void tell_listeners() const noexcept;
  /// Returns whether it added to a region that writers fill faster than the policy splits it.
  bool account_for_commit(Meters& meters) const;

 private:
  struct Placed {
    const RowEdit* row;
    const Region* region;
    /// Null unless a rewrite of this row is under way.
    CommitListener* listener;
  };
  struct IndexWrites {
    IndexActivity* activity;
    std::uint64_t entries = 0;
    std::uint64_t bytes = 0;
  };

  void add_change(const RowEdit& row);
  void add_to_feed(const RowEdit& row);
  void notify_observers(const RowEdit& row);
  void add_entries(const Placed& placed, const Index& index);
  void write_entry(const Placed& placed, const Index& index, const index::Entry& entry,
                   bool present);

  const Storage& storage_;
  Storage::Read read_;
  const Arbiter::Round* round_;
  std::uint64_t max_batch_bytes_;
  Timestamp now_;
  bool needs_format_2_ = false;
  bool feed_has_time_ = false;
  Storage::Batch batch_;
  Few<Placed> rows_;
  std::vector<std::pair<CommitListener*, EntryChange>> followed_;
  Few<IndexWrites> index_writes_;
  UniqueClaims claims_;
  FeedRecord feed_record_;

  RowImages images_;
  std::string stored_key_;
};

}  // namespace regiondb::region

#pragma once

#include "region/write/row_edits.h"

namespace regiondb::region {

/// One edited row at a time, unpacked as it was and as it becomes, with its entries in any index.
class RowImages {
 public:
  /// The row must last until the next call. A damaged old row shows as its key and defaults, and
  /// has no entries, so that it can be replaced or erased. A repair then clears those that it had.
  void load(const RowEdit& row);

  /// Null where there is no row.
  [[nodiscard]] const Row* before() const { return row_->before ? &before_ : nullptr; }
  [[nodiscard]] const Row* after() const { return row_->after ? &after_ : nullptr; }
  [[nodiscard]] bool was_damaged() const { return was_damaged_; }

  /// True only if its entries in the index stay as they are, which then need not be computed.
  [[nodiscard]] bool keeps_entries(const Index& index) const;
  /// Each lasts until it is called again, and fails as `IndexLayout::compute` does.
  const index::Entries& old_entries(const index::IndexLayout& index);
  const index::Entries& new_entries(const index::IndexLayout& index);

 private:
  const RowEdit* row_ = nullptr;
  const TableState* table_ = nullptr;
  bool was_damaged_ = false;
  Row before_;
  Row after_;
  /// The positions at which the two differ, if there are both.
  Few<std::size_t> changed_;
  index::Entries old_entries_;
  index::Entries new_entries_;
};

}  // namespace regiondb::region

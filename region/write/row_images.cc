#include "region/write/row_images.h"

#include <utility>

namespace regiondb::region {

void RowImages::load(const RowEdit& row) {
  const engine::TableLayout& layout = *row.table->layout;
  row_ = &row;
  if (std::exchange(table_, row.table) != row.table) before_ = after_ = Row(layout.columns());
  if (row.after) layout.unpack_whole(row.primary_key(), *row.after, after_);
  was_damaged_ = false;
  try {
    if (row.before) layout.unpack_whole(row.primary_key(), *row.before, before_);
  } catch (const Exception& failure) {
    if (failure.error().code != ErrorCode::corruption) throw;
    was_damaged_ = true;
    layout.unpack_whole(row.primary_key(), "", before_);
  }
}

const index::Entries& RowImages::old_entries(const index::IndexLayout& index) {
  old_entries_.clear();
  if (row_->before && !was_damaged_)
    index.compute(before_.values(), before_.time(), row_->primary_key(), old_entries_);
  return old_entries_;
}

const index::Entries& RowImages::new_entries(const index::IndexLayout& index) {
  new_entries_.clear();
  if (row_->after) index.compute(after_.values(), after_.time(), row_->primary_key(), new_entries_);
  return new_entries_;
}

}  // namespace regiondb::region

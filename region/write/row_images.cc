#include "region/write/row_images.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace regiondb::region {
namespace {

/// An entry can tell -0.0 from 0.0.
bool is_same_value(const Value& a, const Value& b) {
  return a == b &&
         (!a.is<double>() || std::signbit(a.as<double>()) == std::signbit(b.as<double>()));
}

}  // namespace

void RowImages::load(const RowEdit& row) {
  const engine::TableLayout& layout = *row.table->layout;
  row_ = &row;
  // Memory may run out here, and a transaction then goes on with these images.
  if (std::exchange(table_, nullptr) != row.table) before_ = after_ = Row(layout.columns());
  table_ = row.table;
  if (row.after) layout.unpack_whole(row.primary_key(), *row.after, after_);
  was_damaged_ = false;
  try {
    if (row.before) layout.unpack_whole(row.primary_key(), *row.before, before_);
  } catch (const Exception& failure) {
    if (failure.error().code != ErrorCode::corruption) throw;
    was_damaged_ = true;
    layout.unpack_whole(row.primary_key(), "", before_);
  }
  changed_.clear();
  if (!row.before || !row.after) return;
  for (std::size_t position = 0; position < after_.values().size(); ++position) {
    if (!is_same_value(before_.values()[position], after_.values()[position]))
      changed_.push_back(position);
  }
}

bool RowImages::keeps_entries(const Index& index) const {
  // Under a TTL, entries and unique claims go by the time as well. An unfinished index may refuse
  // the row even as it was.
  if (!row_->before || !row_->after || was_damaged_ || !index.complete ||
      table_->layout->expiry().is_on())
    return false;
  return std::ranges::none_of(changed_, [&](std::size_t position) {
    return index.layout->covers(position) || index.layout->is_defined_by(position);
  });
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

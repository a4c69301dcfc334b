#include "region/read/state_scan.h"

#include <numeric>
#include <utility>

namespace regiondb::region {

StateScan::StateScan(const Storage& storage, const Vantage& vantage, LayeredScan& rows,
                     bool reverse, std::optional<Timestamp> as_of)
    : storage_(storage),
      vantage_(vantage),
      table_(rows.stored().lanes().table()),
      layout_(*table_.layout),
      reverse_(reverse),
      as_of_(as_of),
      rows_(rows),
      heads_(storage, rows.stored().read(), rows.stored().lanes().of_heads(),
             reverse ? Order::reverse : Order::forward),
      has_row_(rows_.next()),
      has_head_(heads_.next()) {
  if (!vantage.workspace) return;
  committed_.emplace(storage, heads_.read(), rows.stored().lanes(),
                     reverse ? Order::reverse : Order::forward);
  has_committed_ = committed_->next();
}

bool StateScan::next() {
  while (left_.empty()) {
    if (!take_next_key()) return false;
    if (as_of_) narrow_to(*as_of_);
  }
  state_ = state_at(reverse_ ? --left_.next : left_.first++);
  return true;
}

bool StateScan::take_next_key() {
  std::optional<std::string_view> first;
  const auto consider = [&](std::string_view key) {
    if (!first || (key < *first) != reverse_) first = key;
  };
  if (has_row_) consider(rows_.key());
  if (has_head_) consider(heads_.key());
  if (has_committed_) consider(committed_->key());
  if (!first) return false;
  primary_key_ = *first;
  layout_.make_row_key(primary_key_, row_key_);

  const auto take = [&](auto& scan, bool& has_key) {
    std::optional<std::string> value;
    if (!has_key || scan.key() != primary_key_) return value;
    value = scan.value();
    has_key = scan.next();
    return value;
  };
  const std::optional<std::string> head = take(heads_, has_head_);
  std::optional<std::string> row = take(rows_, has_row_);
  if (committed_) row = take(*committed_, has_committed_);
  list_states(head ? HistoryHead::decode(*head) : HistoryHead(), std::move(row),
              rows_.own_row(table_, primary_key_));
  return true;
}

bool StateScan::is_live(std::string_view packed) {
  return vantage_.shows(table_, layout_.deadline_of(primary_key_, packed));
}

void StateScan::list_states(HistoryHead head, std::optional<std::string> committed,
                            const Overlay::Content* own) {
  recent_.clear();
  first_recent_ = head.next;
  left_ = history().kept(head, committed.has_value(), vantage_.view.time_for(table_));
  if (committed && is_live(*committed)) {
    recent_.push_back({.packed = std::move(*committed)});
  } else if (committed) {
    left_.clear();
  }
  if (own != nullptr && !recent_.empty()) {
    recent_.back().end = *own ? layout_.time_of(**own).value() : vantage_.workspace->last_write;
  }
  if (own != nullptr && *own) recent_.push_back({.packed = **own});
  left_.next += recent_.size();
  left_.keep_last(layout_.retention().versions);
  if (own != nullptr && !(*own ? is_live(**own) : layout_.retention().keep_deleted)) left_.clear();
}

void StateScan::narrow_to(Timestamp time) {
  for (std::uint64_t end = left_.next; left_.first < end;) {
    const std::uint64_t middle = std::midpoint(left_.first, end);
    if (state_at(middle).end <= time) {
      left_.first = middle + 1;
    } else {
      end = middle;
    }
  }
  const bool held = !left_.empty() && layout_.time_of(state_at(left_.first).packed) <= time;
  left_.next = left_.first + (held ? 1 : 0);
}

RowState StateScan::state_at(std::uint64_t number) const {
  return number < first_recent_ ? history().state(number) : recent_[number - first_recent_];
}

}  // namespace regiondb::region

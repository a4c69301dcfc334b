#include "region/write/waiting_entries.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "regiondb/limits.h"

namespace regiondb::region {

// What fits in this room passes neither limit.
WaitingEntries::WaitingEntries(std::uint64_t most_bytes)
    : room_(std::min<std::uint64_t>(most_bytes, limits::key_bytes)) {}

bool WaitingEntries::make_room_for(std::span<const RowEdit> rows) {
  for (const RowEdit& row : rows) {
    // An upsert keeps these unread, and they may be damaged.
    if (!dynamic_part(row.after).empty()) return false;
    const std::uint64_t row_bytes = row.row_key.size() + (row.before ? row.before->size() : 0) +
                                    (row.after ? row.after->size() : 0);
    std::uint64_t bytes = row_bytes;
    for (const Index& index : row.table->indexes) {
      if (!index.layout->is_plain()) return false;
      bytes += 2 * index.layout->most_entry_bytes(row_bytes);
    }
    if (bytes > room_) return false;
    room_ -= bytes;
  }
  return true;
}

void WaitingEntries::add(std::vector<RowEdit> rows) {
  if (rows_.empty()) return rows_.swap(rows);
  std::ranges::move(rows, std::back_inserter(rows_));
}

void WaitingEntries::end() {
  room_ = 0;
  rows_.clear();
}

}  // namespace regiondb::region

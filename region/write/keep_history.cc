#include "region/write/keep_history.h"

#include "engine/storage/iterator.h"
#include "region/catalog/history_keys.h"
#include "region/read/history.h"

namespace regiondb::region {
namespace {

/// A damaged history is erased, so that its row can still be written and swept.
std::pair<HistoryHead, HistoryHead> stored_and_kept(const Storage& storage, Storage::Read read,
                                                    const RowEdit& row, Timestamp now,
                                                    Storage::Batch& batch) try {
  const History history(storage, read, *row.table->layout, row.row_key);
  const HistoryHead stored = history.head();
  return {stored, history.kept(stored, row.before.has_value(), now)};
} catch (const Exception& failure) {
  if (failure.error().code != ErrorCode::corruption) throw;
  batch.erase(Family::rows, head_key(row.row_key));
  const KeyRange states = under(state_prefix, KeyRange::of_prefix(Family::rows, row.row_key));
  for (engine::Iterator state(storage, read, states); state.valid(); state.step())
    batch.erase(Family::rows, state.key());
  return {};
}

}  // namespace

void keep_history(const Storage& storage, Storage::Read read, const RowEdit& row, bool was_damaged,
                  Timestamp now, Storage::Batch& batch) {
  const engine::TableLayout& table = *row.table->layout;
  auto [stored, kept] = stored_and_kept(storage, read, row, now, batch);
  if (row.written) {
    const bool starts_anew = row.had_expired || row.kind == WriteKind::discard;
    if (starts_anew) kept.clear();
    if (row.before && !starts_anew && !was_damaged) ++kept.next;
    kept.keep_last(most_earlier_states(table.retention(), row.after.has_value()));
  }
  if (kept == stored) return;

  for (std::uint64_t number = stored.first; number < std::min(kept.first, stored.next); ++number) {
    batch.erase(Family::rows, state_key(row.row_key, number));
  }
  if (kept.empty()) {
    if (!stored.empty()) batch.erase(Family::rows, head_key(row.row_key));
    return;
  }
  batch.put(Family::rows, head_key(row.row_key), kept.encode());
  if (kept.next > stored.next) {
    batch.put(Family::rows, state_key(row.row_key, stored.next),
              RowState{now, row.before.value()}.encode());
  }
}

}  // namespace regiondb::region

// The write path: enter the gates, lock the rows, read the old rows in one batched get, apply the
// steps, compute old and new entries, and write those that differ with the rows in ONE batch.
//
// The catalog is loaded inside the gates. A switch closes the gate, so the prefixes and indexes
// that a writer picks are still the right ones when it commits.

#include "region/write/write.h"

#include <algorithm>
#include <shared_mutex>
#include <thread>

#include "region/write/row_edits.h"
#include "region/write/write_set.h"

namespace regiondb::region {
namespace {

std::vector<std::shared_lock<Gate>> enter_gates(std::span<const Write> writes) {
  std::vector<TableLocks*> tables;
  for (const Write& write : writes) {
    if (std::ranges::find(tables, write.table) == tables.end()) tables.push_back(write.table);
  }
  std::ranges::sort(tables, {}, &TableLocks::id);
  for (const TableLocks* const table : tables) std::this_thread::sleep_for(table->throttle.load());
  std::vector<std::shared_lock<Gate>> inside;
  inside.reserve(tables.size());
  for (TableLocks* const table : tables) inside.emplace_back(table->gate);
  return inside;
}

}  // namespace

void commit(Core& core, std::span<const Write> writes, const WriteOptions& options) {
  const Clock::time_point start = Clock::now();
  {
    const auto inside = enter_gates(writes);
    const std::shared_ptr<const Tables> tables = core.catalog.tables();
    RowEdits edits(*tables, writes);
    const Stripes::Held rows_locked(core.row_locks, edits.row_hashes());
    edits.read_old_rows(core.storage, core.options.max_batch_bytes);
    edits.apply(core.options.max_batch_bytes);

    WriteSet set(core);
    for (const RowEdit& row : edits.rows()) {
      if (row.changes_anything()) set.add(row);
    }
    set.commit(options.sync.value_or(core.options.sync));
  }
  core.background.wake_after_write();
  core.meters.writes.record_since(start);
}

}  // namespace regiondb::region

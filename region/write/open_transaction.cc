#include "region/write/open_transaction.h"

#include <algorithm>
#include <utility>

#include "region/write/staged.h"

namespace regiondb::region {
namespace {

std::vector<TableLocks*> locks_of(const OpenTransaction::TableList& tables) {
  std::vector<TableLocks*> locks;
  locks.reserve(tables.size());
  for (const auto& table : tables) locks.push_back(table.get());
  return locks;
}

}  // namespace

OpenTransaction::OpenTransaction(const StoreOptions& options, const Storage& storage,
                                 const Catalog& catalog, Writer& writer, TableList shut)
    : options_(options),
      storage_(storage),
      catalog_(catalog),
      writer_(writer),
      shut_(std::move(shut)),
      gates_(locks_of(shut_)),
      vantage_{.workspace = std::make_shared<Workspace>(options)},
      workspace_(*vantage_.workspace),
      waiting_(options.max_batch_bytes) {
  if (!shut_.empty()) {
    workspace_.reads.stop_noting_keys();
  } else if (!storage.is_shared()) {
    watch_.emplace(writer.conflicts());
  }
  vantage_.view = catalog.view();
}

OpenTransaction::TableList OpenTransaction::tables() const {
  TableList tables = shut_;
  for (const auto& [id, source] : workspace_.reads.sources()) {
    if (source.index == nullptr) tables.push_back(source.table->locks);
  }
  for (const TableState* const table : written_) tables.push_back(table->locks);
  return tables;
}

void OpenTransaction::write(std::span<const Write> writes) {
  check_writable(options_);
  RowEdits edits(*vantage_.view.tables, catalog_.identities(), writes);
  edits.read_old_rows(storage_, vantage_.view.read(), workspace_, options_.max_batch_bytes);
  // The commit gives its rows their final times.
  if (edits.is_timed()) workspace_.last_write = catalog_.clock().tick();
  const Result<void> applied = engine::guarded(
      [&] { edits.apply(options_.max_batch_bytes, {workspace_.last_write, vantage_.view.time}); });
  for (const RowEdit& row : edits.rows()) {
    const bool was_seen =
        row.reads_before || (row.reads_dynamic && !dynamic_part(row.before).empty());
    if (was_seen && !row.reads_before) workspace_.reads.add_key(*row.table, row.primary_key());
    if (was_seen && !row.had_expired) workspace_.reads.add_deadline(*row.table, row.old_deadline);
  }
  applied.value();

  std::vector<RowEdit> rows = std::move(edits).take_rows();
  // The erasing of a missing row counts, as the row may be there by the commit.
  std::erase_if(rows, [](const RowEdit& row) { return !row.written || !row.can_exist(); });
  stage(std::move(rows));
}

void OpenTransaction::stage(std::vector<RowEdit> rows) {
  const bool entries_wait = waiting_.make_room_for(rows);
  if (!entries_wait) complete_entries();
  Staged staged;
  for (const RowEdit& row : rows) {
    note_written(*row.table);
    staged.add_row(row);
    if (!entries_wait) staged.add_entries(row, vantage_.view.time, images_);
    if (workspace_.writes.bytes() + staged.bytes() > options_.max_batch_bytes) {
      engine::fail(ErrorCode::limit_exceeded,
                   "the transaction would write more than max_batch_bytes ({}); commit more often",
                   options_.max_batch_bytes);
    }
  }
  staged.claims().check(storage_, vantage_);
  const bool was_torn = std::exchange(is_torn_, true);
  staged.move_to(workspace_.writes);
  if (entries_wait) waiting_.add(std::move(rows));
  is_torn_ = was_torn;
}

void OpenTransaction::complete_entries() {
  Staged staged;
  for (const RowEdit& row : waiting_.rows()) staged.add_entries(row, vantage_.view.time, images_);
  const bool was_torn = std::exchange(is_torn_, true);
  waiting_.end();
  staged.move_to(workspace_.writes);
  is_torn_ = was_torn;
}

void OpenTransaction::note_written(const TableState& table) {
  if (std::ranges::find(written_, &table) == written_.end()) written_.push_back(&table);
}

void OpenTransaction::commit(std::span<const Write> last, const WriteOptions& options) {
  if (is_torn_)
    engine::fail(ErrorCode::limit_exceeded, "memory ran out amid one of the transaction's writes");
  std::vector<Write> writes;
  for (const TableState* const table : written_) {
    workspace_.writes.for_each(table->layout->id(), [&](std::string_view key, const auto& row) {
      writes.push_back({.kind = WriteKind::put,
                        .table = table->locks.get(),
                        .primary_key = key,
                        .packed = &row});
    });
  }
  if (writes.empty() && last.empty()) return;
  for (const TableLocks* const table : tables_of(last))
    note_written(vantage_.view.tables->at(*table));
  if (!writes.empty()) {
    writes.insert(writes.end(), last.begin(), last.end());
    last = writes;
  }

  workspace_.reads.seal();
  if (shut_.empty() && storage_.is_shared()) {
    const auto check = [this](const Tables& latest) {
      check_definitions(latest);
      check_deadlines();
    };
    return writer_.write({.tables = locks_of(tables()), .reader = &vantage_, .check = check}, last);
  }
  // A local, so that a conflict opens them at once and on this thread.
  ClosedGates gates = shut_.empty() ? ClosedGates(locks_of(tables())) : std::move(gates_);
  if (!shut_.empty()) check_all_were_shut();
  check_definitions(*catalog_.tables());
  if (watch_) check_reads();
  // So that a transaction that is alone logs nothing.
  watch_.reset();
  writer_.write(std::move(gates), last, options);
}

void OpenTransaction::check_all_were_shut() const {
  for (const auto& table : tables()) {
    if (std::ranges::count(shut_, table) == 0)
      fail_in_conflict(vantage_.view.tables->at(*table), "it was not held against other writers");
  }
}

void OpenTransaction::check_definitions(const Tables& latest) const {
  const auto check = [&](const TableState& table, const Index* index) {
    const TableState* const now = latest.find(table.layout->id());
    if (now == nullptr) fail_in_conflict(table, "it has been dropped");
    if (now->layout->column_ids() != table.layout->column_ids()) {
      fail_in_conflict(table, "its columns have changed");
    }
    if (now->layout->epochs().changed != table.layout->epochs().changed) {
      fail_in_conflict(table, "its TTL or its versions have changed");
    }
    if (index == nullptr) return;
    // Only then has each commit logged its entries.
    const Index* const kept = now->find_index(index->id());
    if (kept == nullptr || !kept->complete) {
      fail_in_conflict(
          table, "its index " + index->layout->name() + " has been dropped, disabled or rebuilt");
    }
  };
  for (const auto& [id, source] : workspace_.reads.sources()) check(*source.table, source.index);
  for (const TableState* const table : written_) check(*table, nullptr);
}

void OpenTransaction::check_deadlines() const {
  for (const auto& [id, source] : workspace_.reads.sources()) {
    if (source.first_deadline != engine::never && source.first_deadline <= catalog_.clock().now()) {
      fail_in_conflict(*source.table, "a row that was read has expired");
    }
  }
}

void OpenTransaction::check_reads() const {
  const ReadSet& reads = workspace_.reads;
  if (reads.sources().empty()) return;
  check_deadlines();
  const bool is_whole = watch_->replay([&](std::uint64_t source, std::string_view key) {
    if (const TableState* const table = reads.touched_by(source, key)) {
      fail_in_conflict(*table, "another writer has changed rows that were read");
    }
  });
  if (is_whole) return;
  fail_in_conflict(*reads.sources().begin()->second.table,
                   fmt::format("its reads can no longer be checked, as the writes since are more "
                               "than conflict_log_bytes ({})",
                               options_.conflict_log_bytes));
}

}  // namespace regiondb::region

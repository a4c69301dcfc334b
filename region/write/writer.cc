// The write path: enter the gates, lock the rows, read the old rows in one batched get, apply the
// steps, compute old and new entries, and write those that differ with the rows in ONE batch.
//
// The catalog is loaded inside the gates. A switch closes the gate, so the prefixes and indexes
// that a writer picks are still the right ones when it commits.

#include "region/write/writer.h"

#include <thread>

#include "region/write/write_set.h"

namespace regiondb::region {

std::size_t Writer::write(std::span<const Write> writes, const WriteOptions& options,
                          const Mandate& mandate, std::optional<Timestamp> leaders_time) {
  const Clock::time_point start = Clock::now();
  Committed committed;
  if (arbiter_ != nullptr) {
    committed = commit_in_rounds({tables_of(writes)}, writes);
  } else {
    const EnteredGates inside(tables_of(writes));
    committed =
        commit(writes, options.sync.value_or(options_.sync), nullptr, mandate, leaders_time);
  }
  finish(committed, start);
  return committed.rows;
}

void Writer::write(ClosedGates gates, std::span<const Write> writes, const WriteOptions& options) {
  const Clock::time_point start = Clock::now();
  const Committed committed = commit_behind(gates, writes);
  gates = {};
  if (options.sync.value_or(options_.sync)) {
    committed.sequence ? feed_.make_durable(*committed.sequence) : storage_.sync();
  }
  finish(committed, start);
}

void Writer::write(const Arbiter::Terms& terms, std::span<const Write> writes) {
  const Clock::time_point start = Clock::now();
  finish(commit_in_rounds(terms, writes), start);
}

Writer::Committed Writer::commit_behind(const ClosedGates& gates, std::span<const Write> writes) {
  return arbiter_ != nullptr ? commit_in_rounds({gates.tables(), /*are_closed=*/true}, writes)
                             : commit(writes, /*sync=*/false, nullptr);
}

Writer::Committed Writer::commit_in_rounds(const Arbiter::Terms& terms,
                                           std::span<const Write> writes) {
  Committed committed;
  arbiter_->run(terms,
                [&](Arbiter::Round& round) { committed = commit(writes, /*sync=*/true, &round); });
  return committed;
}

void Writer::finish(const Committed& committed, Clock::time_point start) {
  upkeep_.after_write();
  if (committed.outruns_splits) {
    // The policy has one thread, and many writers would leave it too little of the processors.
    constexpr Clock::duration longest_pause = std::chrono::milliseconds(20);
    std::this_thread::sleep_for(std::min(4 * (Clock::now() - start), longest_pause));
  }
  meters_.writes.record_since(start);
}

Writer::Committed Writer::commit(std::span<const Write> writes, bool sync, Arbiter::Round* round,
                                 const Mandate& mandate, std::optional<Timestamp> leaders_time) {
  check_writable(options_);
  Vantage latest{{round != nullptr ? round->tables() : catalog_.tables()}};
  RowEdits edits(*latest.view.tables, catalog_.identities(), writes);
  const Stripes::Held rows_locked(row_locks_, edits.row_hashes());
  if (round != nullptr) latest.view.snapshot = round->lock_rows(edits.rows());
  edits.read_old_rows(storage_, latest.view.read(), options_.max_batch_bytes);
  // Another process's clock may be ahead of ours.
  if (round != nullptr && edits.is_timed()) catalog_.clock().advance_to(edits.last_written());
  // With the rows locked, so that each write to a row is later than the one before.
  Timestamp now = leaders_time.value_or(Timestamp());
  if (!leaders_time && edits.is_timed()) now = catalog_.clock().tick();
  edits.apply(options_.max_batch_bytes, {now, now, mandate.has_value()});

  WriteSet set(storage_, latest.view.read(), round, options_.max_batch_bytes, now);
  for (const RowEdit& row : edits.rows()) set.add(row);
  if (set.empty()) {
    // What it found may be an unsynced write, and the caller now relies on that.
    if (sync) round != nullptr ? round->write(set.batch()) : storage_.sync();
    return {};
  }
  std::optional<Stripes::Held> values_locked;
  if (!set.claims().empty()) {
    values_locked.emplace(value_locks_, set.claims().value_hashes());
    if (round != nullptr) round->lock_values(set.claims());
    latest.view.time = now;
    set.claims().check(storage_, latest);
  }

  const auto write = [&](bool synced) {
    round != nullptr ? round->write(set.batch()) : storage_.write(set.batch(), synced);
    // At once: the batch stands whatever fails after it.
    set.tell_listeners();
    conflicts_.add_rows(edits.rows());
  };
  if (leaders_time && edits.is_timed()) catalog_.clock().advance_to(now);
  if (set.needs_format_2()) catalog_.clock().prepare_write();
  steps_.reach(Step::committing);
  std::optional<std::uint64_t> sequence;
  if (set.feed_record().empty()) {
    write(sync);
  } else {
    sequence = feed_.append(set.feed_record(), mandate, set.batch(), [&] { write(false); });
  }
  steps_.reach(Step::committed);
  const bool outruns_splits = set.account_for_commit(meters_);
  // Last, because the rows are there to be read even if this fails.
  if (sequence && sync) feed_.make_durable(*sequence);
  return {sequence, outruns_splits, set.rows()};
}

}  // namespace regiondb::region

#include "query/context.h"

namespace regiondb::query {

Timestamp Context::now() {
  if (now_) return *now_;
  if (const auto& clock = store().options().clock) return now_.emplace(clock());
  return now_.emplace(std::chrono::floor<Timestamp::duration>(std::chrono::system_clock::now()));
}

bool Context::is_bound() const {
  const SessionOptions& options = session_->options;
  return own_transaction_ != nullptr || options.transaction != nullptr || options.snapshot ||
         session_->begun;
}

void Context::note_read(const TableRead& read) {
  counters.regions_sought += read.counters.regions_sought;
  counters.regions_skipped += read.counters.regions_skipped;
  counters.entries_read += read.counters.entries_read;
  counters.rows_read += read.counters.rows_read;
  if (session_->options.on_read) session_->options.on_read(read);
}

Transaction* Context::use_transaction() {
  if (own_transaction_ != nullptr) return own_transaction_;
  std::optional<Begun>& begun = session_->begun;
  if (!begun) return session_->options.transaction;
  begun->is_used = true;
  return &begun->transaction;
}

const std::optional<Snapshot>& Context::snapshot() {
  if (snapshot_) return snapshot_;
  if (Transaction* const transaction = use_transaction())
    return snapshot_ = transaction->snapshot().value();
  return snapshot_ = session_->options.snapshot ? session_->options.snapshot : store().snapshot();
}

void Context::write(const Batch& batch) {
  if (session_->options.snapshot) {
    engine::fail(ErrorCode::refused, "a session at a snapshot cannot write");
  }
  // So that the transaction need not keep the rows as this statement saw them.
  release_snapshot();
  Transaction* const transaction = use_transaction();
  if (transaction == nullptr) return store().write(batch).value();
  (transaction == own_transaction_ ? transaction->commit(batch) : transaction->write(batch))
      .value();
}

void Context::run_serializably(const std::function<void()>& statement) {
  const auto attempt = [&](Transaction& transaction) {
    own_transaction_ = &transaction;
    release_snapshot();
    counters = {};
    check_cancelled();
    statement();
  };
  const Result<void> outcome = store().transact(attempt, {.may_block_writers = true});
  own_transaction_ = nullptr;
  outcome.value();
}

}  // namespace regiondb::query

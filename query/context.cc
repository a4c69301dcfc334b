#include "query/context.h"

#include <algorithm>

namespace regiondb::query {

Context::Context(std::shared_ptr<SessionState> session)
    : schema(session->schema), session_(std::move(session)), stop_(session_->stop_token()) {
  // A limit of centuries would overflow the clock.
  const auto limit =
      std::min<std::chrono::milliseconds>(session_->options.time_limit, std::chrono::years(100));
  if (limit.count() > 0) deadline_ = std::chrono::steady_clock::now() + limit;
}

void Context::fail_if_cancelled() const {
  if (stop_.stop_requested()) engine::fail(ErrorCode::cancelled, "the statement was cancelled");
  if (std::chrono::steady_clock::now() > deadline_) {
    engine::fail(ErrorCode::cancelled, "the statement ran past its time limit of {} ms",
                 session_->options.time_limit.count());
  }
}

void Context::own_parameters(std::size_t count) {
  if (parameters.data() != owned_.data()) owned_.assign(parameters.begin(), parameters.end());
  owned_.resize(std::max(owned_.size(), count));
  parameters = owned_;
}

std::size_t Context::free_bytes() const {
  const std::size_t budget = store().options().sort_bytes / 2;
  return budget - std::min(budget, held_bytes);
}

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

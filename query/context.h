#pragma once

#include <optional>
#include <span>
#include <stop_token>

#include "engine/expression/evaluate.h"
#include "engine/mutex.h"
#include "engine/sort/scratch.h"
#include "regiondb/session.h"

namespace regiondb::query {

struct SessionState {
  SessionState(Store store, engine::Scratch& scratch, SessionOptions options)
      : store(std::move(store)), scratch(scratch), options(std::move(options)) {}

  /// For a statement that starts now.
  std::stop_token stop_token() {
    const engine::Lock lock(mutex_);
    return stop_.get_token();
  }
  void cancel() {
    const engine::Lock lock(mutex_);
    stop_.request_stop();
    stop_ = {};
  }

  const Store store;
  engine::Scratch& scratch;
  const SessionOptions options;

 private:
  engine::Mutex mutex_;
  std::stop_source stop_ GUARDED_BY(mutex_);
};

/// What belongs to one run of one statement.
class Context {
 public:
  explicit Context(std::shared_ptr<SessionState> session)
      : session_(std::move(session)), stop_(session_->stop_token()) {}

  [[nodiscard]] const Store& store() const { return session_->store; }
  /// Where the statement spills.
  [[nodiscard]] engine::Scratch& scratch() const { return session_->scratch; }
  [[nodiscard]] const std::optional<std::string>& tenant() const {
    return session_->options.tenant;
  }
  [[nodiscard]] JobOptions job() const { return {stop_, session_->options.progress}; }
  void check_cancelled() const {
    if (stop_.stop_requested()) engine::fail(ErrorCode::cancelled, "the statement was cancelled");
  }
  [[nodiscard]] engine::Inputs inputs(std::span<const Value> row = {}) const {
    return {row, parameters};
  }

  /// All that the statement reads comes from this one, which is taken when first asked for.
  const std::optional<Snapshot>& snapshot() {
    if (!snapshot_) snapshot_ = store().snapshot();
    return snapshot_;
  }
  void release_snapshot() { snapshot_.reset(); }

  std::span<const Value> parameters;
  /// Of the reads that have ended.
  ScanCounters counters;

 private:
  std::shared_ptr<SessionState> session_;
  std::stop_token stop_;
  std::optional<Snapshot> snapshot_;
};

}  // namespace regiondb::query

#pragma once

#include <optional>
#include <stop_token>
#include <utility>

#include "engine/mutex.h"
#include "engine/sort/scratch.h"
#include "query/recorder.h"
#include "query/schema/sequence_cache.h"
#include "regiondb/session.h"

namespace regiondb::query {

/// A transaction that BEGIN has opened.
struct Begun {
  Transaction transaction;
  TransactionOptions options;
  /// Some statement has read or written in it.
  bool is_used = false;
};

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
  SequenceCache sequences{store};
  std::optional<Begun> begun;
  /// What USE has chosen; empty for none.
  std::string schema;
  /// Empty unless the store keeps a trace.
  std::optional<Recorder> recorder;

 private:
  engine::Mutex mutex_;
  std::stop_source stop_ GUARDED_BY(mutex_);
};

}  // namespace regiondb::query

#pragma once

#include "cli/backend/backend.h"
#include "cli/output/progress_bar.h"
#include "cli/sql/formats.h"

namespace regiondb::cli {

/// Runs statements in one session, and prints what comes of each.
class Runner {
 public:
  Runner(Backend& store, SessionOptions options, Format format, bool keep_going);

  /// Runs the whole statements that `script` holds, and flushes each answer. False if it stopped at
  /// an error.
  bool run(Script& script);
  [[nodiscard]] bool in_transaction() const { return store_.in_transaction(); }
  /// For the end of the input: rolls back an open transaction, and says so. False if there was one.
  bool finish();
  [[nodiscard]] bool any_failed() const { return any_failed_; }
  /// Any thread may call it.
  void cancel() { store_.cancel(); }

 private:
  bool run_statement(const Script::Piece& piece);
  void report(const Error& error);

  /// The bar of the statement under way.
  std::optional<ProgressBar> bar_;
  Backend& store_;
  Format format_;
  bool keep_going_;
  bool any_failed_ = false;
};

}  // namespace regiondb::cli

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>

#include "engine/expression/evaluate.h"
#include "query/session_state.h"

namespace regiondb::query {

/// What belongs to one run of one statement.
class Context final : public engine::Host {
 public:
  explicit Context(std::shared_ptr<SessionState> session)
      : schema(session->schema), session_(std::move(session)), stop_(session_->stop_token()) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() override = default;

  [[nodiscard]] const Store& store() const { return session_->store; }
  /// Where the statement spills.
  [[nodiscard]] engine::Scratch& scratch() const { return session_->scratch; }
  [[nodiscard]] const std::optional<std::string>& tenant() const {
    return session_->options.tenant;
  }
  [[nodiscard]] JobOptions job() const { return {stop_, session_->options.progress}; }
  Timestamp now() override;
  void check_cancelled() const override {
    if (stop_.stop_requested()) engine::fail(ErrorCode::cancelled, "the statement was cancelled");
  }
  [[nodiscard]] engine::Inputs inputs(std::span<const Value> row = {}) const {
    return {row, parameters, host_};
  }
  /// That from which `inputs` came.
  static Context& of(const engine::Inputs& inputs) { return dynamic_cast<Context&>(*inputs.host); }

  /// All that the statement reads comes from this one, which is taken when first asked for.
  const std::optional<Snapshot>& snapshot();
  /// The same if the statement is bound to a transaction or to a snapshot, and otherwise none.
  const std::optional<Snapshot>& snapshot_if_bound() {
    return is_bound() ? snapshot() : no_snapshot;
  }
  void release_snapshot() { snapshot_.reset(); }

  /// The statement's one write.
  void write(const Batch& batch);

  [[nodiscard]] SessionState& session() const { return *session_; }
  [[nodiscard]] bool is_bound() const;

  /// Adds to `counters`, and tells the session's listener.
  void note_read(const TableRead& read);
  /// For a write outside any transaction that depends on what it reads: runs `statement` in one of
  /// its own, as often as it takes.
  void run_serializably(const std::function<void()>& statement);

  /// Where a name without a schema is sought first: the session's, or while a view is bound, the
  /// view's. Empty for none.
  std::string schema;
  std::span<const Value> parameters;
  /// Of the reads that have ended.
  ScanCounters counters;

 private:
  static inline const std::optional<Snapshot> no_snapshot;

  /// The one that it runs in, which then counts as used, or null.
  Transaction* use_transaction();

  std::shared_ptr<SessionState> session_;
  std::stop_token stop_;
  engine::Host* host_ = this;
  std::optional<Timestamp> now_;
  std::optional<Snapshot> snapshot_;
  Transaction* own_transaction_ = nullptr;
};

}  // namespace regiondb::query

#pragma once

#include <any>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <unordered_map>
#include <vector>

#include "engine/expression/evaluate.h"
#include "query/session_state.h"

namespace regiondb::query {

/// What belongs to one run of one statement.
class Context final : public engine::Host {
 public:
  explicit Context(std::shared_ptr<SessionState> session);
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
  /// Also fails past the time limit.
  void check_cancelled() const override {
    if (stop_.stop_requested() || deadline_) fail_if_cancelled();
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
  void release_snapshot() {
    snapshot_.reset();
    forget();
  }

  /// Takes a copy of the parameters, with variables after them up to that count. A variable holds a
  /// value of an outer row, which to an inner query is a parameter like any other.
  void own_parameters(std::size_t count);
  Value& variable(std::size_t slot) { return owned_[slot]; }

  /// What a part of the plan keeps for the rest of the run; empty at first.
  template <typename State>
  std::shared_ptr<State>& kept_by(const void* owner) {
    std::any& kept = kept_[owner];
    return kept.has_value() ? std::any_cast<std::shared_ptr<State>&>(kept)
                            : kept.emplace<std::shared_ptr<State>>();
  }
  void forget() {
    if (!kept_.empty()) kept_.clear();
  }
  /// What all that is kept may take of memory together, and has not yet taken.
  [[nodiscard]] std::size_t free_bytes() const;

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
  std::size_t held_bytes = 0;

 private:
  static inline const std::optional<Snapshot> no_snapshot;

  void fail_if_cancelled() const;
  /// The one that it runs in, which then counts as used, or null.
  Transaction* use_transaction();

  std::shared_ptr<SessionState> session_;
  std::stop_token stop_;
  engine::Host* host_ = this;
  std::optional<Timestamp> now_;
  std::optional<Snapshot> snapshot_;
  Transaction* own_transaction_ = nullptr;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::vector<Value> owned_;
  std::unordered_map<const void*, std::any> kept_;
};

}  // namespace regiondb::query

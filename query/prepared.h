#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "query/execution.h"

namespace regiondb::query {

/// A parsed statement and its latest plan, which is used again for as long as its tables keep their
/// schemas and its parameters their types.
class Prepared {
 public:
  Prepared(std::shared_ptr<SessionState> session, std::string_view sql)
      : session_(std::move(session)), statement_(parse(sql)), sql_(session_->recorder ? sql : "") {}

  [[nodiscard]] const std::shared_ptr<SessionState>& session() const { return session_; }
  [[nodiscard]] Statement::Kind kind() const;
  [[nodiscard]] std::size_t parameter_count() const { return statement_.parameter_count; }
  [[nodiscard]] Statement::Description describe(std::vector<Type> types) const;
  void run(Execution& execution, const std::vector<Value>& parameters);
  std::uint64_t run_many(ParameterSets sets);

 private:
  /// The leading sets that the kept plan can write as one batch.
  ParameterSets batchable(ParameterSets sets, Context& context) const;
  void run_until_current(Execution& execution, const std::vector<Value>& parameters);
  void run_once(Execution& execution);
  /// Whether it is a write that is known, unplanned, to depend on rows that it does not lock.
  [[nodiscard]] bool writes_what_it_reads() const;
  /// False if they differ from those that the plan was made for.
  bool note_types(std::span<const Value> parameters);
  [[nodiscard]] bool is_current(Context& context) const;
  std::shared_ptr<Plan> make_plan(Planning& planning) const;
  std::shared_ptr<Plan> plan_and_keep(Context& context);

  std::shared_ptr<SessionState> session_;
  ParsedStatement statement_;
  /// Kept only to be recorded.
  std::string sql_;
  std::shared_ptr<Plan> plan_;
  bool is_planned_each_run_ = false;
  bool rests_on_estimates_ = false;
  std::vector<Type> parameter_types_;
  std::vector<std::shared_ptr<const Relation>> relations_;
};

}  // namespace regiondb::query

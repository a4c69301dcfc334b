#include "regiondb/session.h"

#include "query/prepared.h"

namespace regiondb {

Result<const Row*> query::Execution::next() {
  if (error_) return *error_;
  if (!outcome.rows) return nullptr;
  Result<const Row*> row = engine::guarded([&] {
    context.check_cancelled();
    return outcome.rows->next();
  });
  if (!row.ok()) error_ = row.error();
  if (!row.ok() || row.value() == nullptr) {
    outcome.rows.reset();
    if (plan) plan->note_work(context.counters);
    context.release_snapshot();
  }
  return row;
}

Reply::Reply(std::unique_ptr<query::Execution> execution) : execution_(std::move(execution)) {}
Reply::Reply(Reply&& other) noexcept = default;
Reply& Reply::operator=(Reply&& other) noexcept = default;
Reply::~Reply() = default;

std::span<const Column> Reply::columns() const {
  const query::Columns& columns = execution_->outcome.columns;
  return columns ? *columns : std::span<const Column>();
}

Result<const Row*> Reply::next() { return execution_->next(); }

std::uint64_t Reply::changed() const { return execution_->outcome.changed; }

std::span<const std::string> Reply::notices() const { return execution_->outcome.notices; }

Statement::Statement(std::shared_ptr<query::Prepared> prepared) : prepared_(std::move(prepared)) {}

Result<Reply> Statement::execute(const std::vector<Value>& parameters) {
  return engine::guarded([&] {
    auto execution = std::make_unique<query::Execution>(prepared_->session());
    prepared_->run(*execution, parameters);
    return Reply(std::move(execution));
  });
}

Statement::Kind Statement::kind() const { return prepared_->kind(); }

std::size_t Statement::parameter_count() const { return prepared_->parameter_count(); }

Result<Statement::Description> Statement::describe(std::vector<Type> known) const {
  return engine::guarded([&] { return prepared_->describe(std::move(known)); });
}

Result<std::uint64_t> Statement::execute_many(std::span<const std::vector<Value>> parameter_sets) {
  return engine::guarded([&] { return prepared_->run_many(parameter_sets); });
}

Session::Session(Store store, SessionOptions options) {
  engine::Scratch& scratch = store.scratch();
  state_ = std::make_shared<query::SessionState>(std::move(store), scratch, std::move(options));
  const Store& own = state_->store;
  if (own.options().trace.empty()) return;
  state_->recorder.emplace(own, state_->options,
                           [&own](std::string_view text) { own.append_to_trace(text); });
}

Result<Statement> Session::prepare(std::string_view sql) {
  return engine::guarded([&] { return Statement(std::make_shared<query::Prepared>(state_, sql)); });
}

Result<Reply> Session::execute(std::string_view sql, const std::vector<Value>& parameters) {
  return engine::guarded([&] {
    // Made first, so that a statement can be cancelled while it is parsed.
    auto execution = std::make_unique<query::Execution>(state_);
    query::Prepared(state_, sql).run(*execution, parameters);
    return Reply(std::move(execution));
  });
}

bool Session::in_transaction() const { return state_->begun.has_value(); }

void Session::cancel() { state_->cancel(); }

}  // namespace regiondb
